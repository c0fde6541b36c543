import {clip} from '../../words.ts'
import {isClosed, type Node, titleOf} from '../tree/node.ts'
import type {Tree} from '../tree/tree.ts'
import type {Activity} from './activity.ts'
import {type Option, optionsFor} from './options.ts'
import {standingOf, triggerOf} from './standing.ts'

const LONGEST_TITLE = 200

export type NodeSummary = Pick<Node, 'id' | 'level' | 'kind' | 'status' | 'revision'> & {readonly title: string}

export interface Next {
  readonly decision: 'continue' | 'wait' | 'recalibrate' | 'decide' | 'finished'
  readonly reason: string
  readonly node?: NodeSummary
  readonly options?: readonly Option[]
}

/** What should happen now. `setAside` are nodes that could not have a fair try a moment ago. */
export function decideNext(tree: Tree, activity: Activity, setAside: ReadonlySet<string> = new Set()): Next {
  const about = (decision: Next['decision'], node: Node, reason: string): Next => ({
    decision,
    reason: `${node.id}: ${reason}`,
    node: summaryOf(node),
  })
  const working = tree.find(activity.working)
  if (working !== undefined) return about('wait', working, 'a "werk roadmap run" is working on it')

  const all = tree.inOrder().map((node) => ({node, standing: standingOf(tree, node, activity)}))
  // Nothing more is built on a plan whose assumptions have just been tested.
  const due = all.find(
    ({node, standing}) =>
      triggerOf(node) && ['closed', 'needs-you'].includes(standing.state) && !isClosed(tree.rootOf(node)),
  )?.node
  if (due !== undefined)
    return about('recalibrate', due, isClosed(due) ? 'the phase has closed' : 'it is blocked for the second time')

  const ready = all.filter(({node, standing}) => standing.state === 'ready' && !setAside.has(node.id))
  const first = ready.find(({node}) => node.run !== undefined) ?? ready[0]
  if (first !== undefined) return about('continue', first.node, first.standing.reason)
  for (const {node, standing} of all) {
    if (standing.state === 'needs-you')
      return {...about('decide', node, standing.reason), options: optionsFor(tree, node, standing.need)}
  }
  const flying = all.find(({standing}) => standing.state === 'in-flight')
  if (flying !== undefined) return about('wait', flying.node, `it is in flight, in ${flying.standing.reason}`)
  const held = all.find(({standing}) => standing.state === 'ready')
  if (held !== undefined) return about('wait', held.node, 'it cannot go on for now')
  return {decision: 'finished', reason: 'every phase is closed'}
}

export function summaryOf(node: Node): NodeSummary {
  const {id, level, kind, status, revision} = node
  return {id, level, kind, status, revision, title: clip(titleOf(node), LONGEST_TITLE)}
}
