// A node in words: what, where, when and how. The table that is approved and the runbook both show this.

import {graphOf} from '../../graph.ts'
import {type Design, type Job, jobOf, type Node, stepsOf} from './design.ts'

export interface Outline {
  readonly id: string
  readonly job: Job
  readonly wave: number | null
  readonly what: string
  readonly where: string
  readonly when: string
  readonly how: string
  /** All that werk runs for it. */
  readonly commands: readonly string[]
}

/** In an order that they can run in. `nameOf` says who plays a node. */
export function outlinesOf(design: Design, nameOf: (node: Node) => string): Outline[] {
  return graphOf(design.nodes).sorted.map((node) => {
    const {id, goal, wave = null, depends_on, when} = node
    const condition = when && `, if ${when.node}.${when.field} is ${JSON.stringify(when.equals)}`
    return {
      ...{id, job: jobOf(node), wave, what: goal, where: whereOf(node)},
      when: (depends_on.length > 0 ? `after ${depends_on.join(', ')}` : 'at the start') + (condition ?? ''),
      how: howOf(node, nameOf),
      commands: stepsOf(node).map(({command}) => command),
    }
  })
}

function whereOf(node: Node): string {
  const job = jobOf(node)
  if (job === 'write' || (job === 'script' && node.writeScope?.length)) return `writes ${node.writeScope?.join(', ')}`
  if (job === 'merge') return 'in a clean slot, and in one with your local files'
  if (job === 'human' || job === 'preflight') return 'runs nothing'
  if (job === 'read') return 'only reads'
  const places = {primary: 'in a slot with your local files', worktree: 'in a clean slot', scratch: 'in an export'}
  return places[node.where ?? 'worktree']
}

function howOf(node: Node, nameOf: (node: Node) => string): string {
  const {swarm = 1, effort, tools, skills, script, skip} = node
  const agent = (): string[] => [
    swarm > 1 ? `a contest of ${swarm} by ${nameOf(node)}` : nameOf(node),
    ...(effort ? [`${effort} effort`] : []),
    ...(tools ? [`tools ${tools.join(' ') || 'none'}`] : []),
    ...(skills?.length ? [`skills ${skills.join(' ')}`] : []),
  ]
  const ways: Record<Job, () => string> = {
    human: () => 'waits for "werk plan approve"',
    preflight: () => "werk's own preflight",
    merge: () => "werk's own merge, then the gates",
    smoke: () => (skip === undefined ? 'a smoke test' : `skipped: ${skip}`),
    script: () => (script?.author ? `a step that ${nameOf(node)} writes: ${script.author.purpose}` : 'a script'),
    write: () => [...agent(), ...(node.acceptance?.length ? [] : ['no acceptance of its own'])].join(', '),
    read: () => agent().join(', '),
  }
  return ways[jobOf(node)]()
}
