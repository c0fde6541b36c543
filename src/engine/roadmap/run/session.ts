// What the parts of one `roadmap run` share.
import type {Budget} from '../../agents/budget.ts'
import type {Settings} from '../../config/settings.ts'
import type {ExitCode} from '../../errors.ts'
import type {Repo} from '../../git/repo.ts'
import type {Watcher} from '../../plan/session/session.ts'
import {block, leaveRun} from '../tree/edits.ts'
import {type Node, type Stop, termsOf} from '../tree/node.ts'
import type {Tree} from '../tree/tree.ts'
import {writeTree} from '../tree/write.ts'

export interface Session extends Watcher {
  readonly repo: Repo
  readonly settings: Settings
  readonly budget: Budget
  readonly builders?: readonly string[] | undefined
  readonly referee?: string | undefined
  readonly planner?: string | undefined
  readonly candidates?: number | undefined
  readonly commit?: boolean | undefined
}

/** What came of acting on one node. */
export interface Deed {
  readonly node: string
  readonly result: 'landed' | 'already-met' | 'closed' | 'blocked' | 'recalibrated' | 'superseded' | 'held'
  readonly reason: string
  readonly runId?: string | undefined
  /** Of a node that is held: it had no fair try, and is tried again by the next run. */
  readonly exit?: ExitCode
  /** What holds this node would hold any other too. */
  readonly holdsAll?: boolean
}

/**
 * Records a result, unless a person has changed what was asked for in the meantime. Then the result is about
 * something else, and the node is looked at afresh. A learning or a link is no such change.
 */
export async function record(
  session: Session,
  seen: Node,
  deed: Omit<Deed, 'node'>,
  change: (node: Node, tree: Tree) => void,
): Promise<Deed> {
  const {result} = await writeTree(session.repo, {by: 'run', action: deed.result}, (tree) => {
    if (!isUnchanged(tree, seen)) return false
    change(tree.get(seen.id), tree)
    return true
  })
  return result ? {node: seen.id, ...deed} : superseded(seen)
}

export function recordStop(session: Session, seen: Node, stop: Stop, {keepsRun = false} = {}): Promise<Deed> {
  return record(session, seen, {result: 'blocked', reason: stop.reason, runId: seen.run}, (node) => {
    block(node, stop)
    if (!keepsRun) leaveRun(node)
  })
}

export function isUnchanged(tree: Tree, seen: Node): boolean {
  const node = tree.find(seen.id)
  if (node === undefined || tree.childrenOf(node).some(({status}) => status !== 'done' && status !== 'dropped'))
    return false
  const stateOf = (each: Node): string =>
    JSON.stringify([
      termsOf(each),
      each.exit,
      each.dependsOn,
      each.status,
      each.run,
      each.mustBuild,
      each.proposedCriteria,
    ])
  return stateOf(node) === stateOf(seen)
}

export function superseded({id, run}: Node): Deed {
  return {node: id, result: 'superseded', reason: 'it was changed while werk worked on it', runId: run}
}
