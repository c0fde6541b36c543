// Where one node stands. `next` and the board both rest on this, so they cannot disagree.
import {someOf} from '../../words.ts'
import {checksOf, isClosed, type Node} from '../tree/node.ts'
import type {Tree} from '../tree/tree.ts'
import {type Activity, isInFlight} from './activity.ts'

/** What a person is needed for. */
export type Need = 'approval' | 'stopped' | 'decision' | 'by-hand' | 'exit' | 'stranded'

export type Standing = {readonly reason: string} & (
  | {readonly state: 'closed' | 'in-flight' | 'ready' | 'later'}
  /** A root, or a phase with open steps: the work is below it. */
  | {readonly state: 'parent'}
  | {readonly state: 'needs-you'; readonly need: Need}
)

export type Trigger = Node['recalibratedFor'][number]

export function standingOf(tree: Tree, node: Node, activity: Activity): Standing {
  const needs = (need: Need, reason: string): Standing => ({state: 'needs-you', need, reason})
  if (isClosed(node)) return {state: 'closed', reason: node.outcome ?? node.status}
  if (isInFlight(node, activity)) return {state: 'in-flight', reason: node.run ? `run ${node.run}` : 'werk is at it'}
  const above = tree.lineOf(node).slice(0, -1)
  const closed = above.find(isClosed)
  if (closed !== undefined) return needs('stranded', `it is open, but ${closed.id} is ${closed.status}`)
  if (node.status === 'proposed') return needs('approval', 'a planner added it, and it waits for approval')
  if (node.proposedCriteria !== undefined)
    return needs('approval', 'a planner changed its checks, which wait for approval')
  const isRescued = activity.rescued.has(node.id)
  if (node.status === 'blocked' && !isRescued) return needs('stopped', node.stop?.reason ?? 'it is blocked')
  if (node.level === 'root' || !tree.childrenOf(node).every(isClosed)) return {state: 'parent', reason: ''}

  const awaited = [...above.filter(({status}) => status !== 'active'), ...tree.awaitedBy(node)]
  if (awaited.length > 0) return {state: 'later', reason: `after ${someOf(awaited.map(({id}) => id))}`}
  if (isRescued) return {state: 'ready', reason: `run ${node.run} has a winner now`}
  const isMeasurable = checksOf(node).length > 0
  if (node.level === 'phase') {
    if (isMeasurable) return {state: 'ready', reason: 'its steps are closed, and its exit is to be measured'}
    return needs('exit', `no command measures its exit: ${node.exit}`)
  }
  if (node.kind === 'decide') return needs('decision', 'it is your decision')
  if (node.kind === 'investigate') return needs('by-hand', 'it is something to find out')
  if (!isMeasurable) return needs('by-hand', 'no command can tell when it is done')
  return {state: 'ready', reason: node.run ? `run ${node.run} has begun` : 'it is ready to be built'}
}

/** Why this node calls for a recalibration that it has not had. */
export function triggerOf(node: Node): Trigger | undefined {
  const {level, status, stop, timesBlocked = 0, recalibratedFor} = node
  if (level === 'phase' && status === 'done') return recalibratedFor.includes('closed') ? undefined : 'closed'
  const isBlockedTwice = status === 'blocked' && stop?.kind === 'failed' && timesBlocked >= 2
  return isBlockedTwice && !recalibratedFor.includes('blocked') ? 'blocked' : undefined
}
