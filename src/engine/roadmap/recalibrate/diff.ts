// A planner's changes to a plan, and what they do to the tree.
import * as z from 'zod'
import {clip} from '../../words.ts'
import {idSchema, prose, stepCriteria, stepSchema} from '../plans/proposal.ts'
import {close, leaveRun, openAbove, refused, requireOpen, startAfresh} from '../tree/edits.ts'
import {checksOf, type Node, newNode, testsToChange} from '../tree/node.ts'
import type {Tree} from '../tree/tree.ts'

const why = prose.optional()
const changeSchema = z.discriminatedUnion('op', [
  z.object({op: z.literal('add'), phase: idSchema, step: stepSchema, before: idSchema.optional(), why}),
  z.object({op: z.literal('drop'), node: idSchema, why}),
  z.object({op: z.literal('reorder'), phase: idSchema, order: z.array(idSchema).min(1), why}),
  z.object({op: z.literal('rewrite'), node: idSchema, criteria: stepCriteria, why}),
])
export type Change = z.output<typeof changeSchema>

export const diffSchema = z.object({
  summary: prose,
  changes: z.array(changeSchema).max(200).default([]),
  learnings: z.array(prose).max(20).default([]),
  options: z
    .array(z.object({label: prose, changes: z.array(changeSchema).min(1).max(50)}))
    .max(5)
    .default([]),
})
export type Diff = z.output<typeof diffSchema>

export interface Terms {
  readonly root: string
  /** A person has read the changes, so nothing has to wait for approval. */
  readonly isApproved: boolean
  readonly isInFlight: (node: Node) => boolean
}

/** Throws at the first change that cannot be made. Inside `writeTree`, that undoes the others. */
export function applyChanges(tree: Tree, changes: readonly Change[], terms: Terms): void {
  const {root, isApproved, isInFlight} = terms
  const target = (id: string, ...levels: Node['level'][]): Node => {
    const node = tree.get(id)
    if (tree.rootOf(node).id !== root || !levels.includes(node.level))
      throw refused(`${id} is not a ${levels.join(' or ')} of ${root}`, 'Ask the planner again.')
    if (isInFlight(node)) throw refused(`${id} is in flight, and is left alone`, 'Try again when its run has ended.')
    return node
  }

  for (const change of changes) {
    if (change.op === 'add') {
      const {step} = change
      if (tree.find(step.id)) throw refused(`The id ${step.id} is taken`, 'Ask the planner again.')
      const parent = target(change.phase, 'phase')
      if (parent.status === 'dropped') requireOpen(parent)
      const node = newNode({...step, level: 'step', parent: parent.id, status: isApproved ? 'active' : 'proposed'})
      tree.place([node], change.before === undefined ? undefined : stepOf(tree, parent, change.before))
      openAbove(tree, node)
    } else if (change.op === 'drop') {
      const step = target(change.node, 'step')
      // What depends on it would go ahead without the answer.
      if (!isApproved && step.status !== 'proposed' && (step.kind !== 'execute' || step.stop?.kind === 'judge'))
        throw refused(`Only a person closes ${step.id}, so advise that in the summary`, 'Ask the planner again.')
      close(tree, step, {status: 'dropped', by: 'planner', outcome: change.why})
    } else if (change.op === 'reorder') {
      const phase = target(change.phase, 'phase')
      const named = new Set(change.order.map((id) => stepOf(tree, phase, id)))
      // The named steps change places among themselves, and the others keep theirs.
      const queue = [...named]
      tree.place(tree.childrenOf(phase).map((each) => (named.has(each) ? (queue.shift() ?? each) : each)))
    } else rewrite(target(change.node, 'step', 'phase'), change.criteria, isApproved)
  }
}

/** Taking a check or a criterion away needs approval as adding a command does: it could close what was never built. */
function rewrite(node: Node, criteria: Node['criteria'], isApproved: boolean): void {
  requireOpen(node)
  const measureOf = (each: Pick<Node, 'criteria'>): string =>
    JSON.stringify([checksOf(each).sort(), each.criteria.length])
  if (isApproved) {
    Object.assign(node, {criteria, proposedCriteria: undefined})
    if (node.status !== 'proposed') startAfresh(node)
  } else if (node.status === 'proposed' || measureOf({criteria}) === measureOf(node)) {
    node.criteria = criteria
    // A run that failed was for the old words, so taking it further would be paid for in vain.
    leaveRun(node)
    if (node.stop !== undefined) node.stop.next = undefined
  } else node.proposedCriteria = criteria
}

function stepOf(tree: Tree, phase: Node, id: string): Node {
  const step = tree.get(id)
  if (tree.find(step.parent) === phase) return step
  throw refused(`${id} is not a step of ${phase.id}`, 'Ask the planner again.')
}

/** The revision of each node that these changes rest on. A phase's counts the order of its steps. */
export function revisionsFor(tree: Tree, changes: readonly Change[]): Record<string, number> {
  const nodes = changes.flatMap((change) => tree.find('node' in change ? change.node : change.phase) ?? [])
  return Object.fromEntries(nodes.map(({id, revision}) => [id, revision]))
}

/** One change, with every command that it brings. */
export function describeChange(change: Change): string {
  const criteria = change.op === 'add' ? change.step.criteria : change.op === 'rewrite' ? change.criteria : []
  const lines = criteria.map(({criterion, check}) => `  ${clip(criterion, 300)}${check ? `: $ ${check}` : ''}`)
  if (change.op === 'add' && change.step.changesTests.length > 0) lines.push(`  ${testsToChange(change.step)}`)
  return [headlineOf(change) + (change.why ? ` (${clip(change.why, 300)})` : ''), ...lines].join('\n')
}

function headlineOf(change: Change): string {
  if (change.op === 'add') return `add ${change.step.id} to ${change.phase}: ${clip(change.step.goal, 300)}`
  if (change.op === 'reorder') return `reorder ${change.phase}: ${change.order.join(', ')}`
  return change.op === 'drop' ? `drop ${change.node}` : `rewrite the criteria of ${change.node}`
}
