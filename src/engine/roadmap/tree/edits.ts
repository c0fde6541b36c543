// The changes of state that a person, a run and a recalibration share. Each works on the tree inside `writeTree`.
import {EXIT, WerkError} from '../../errors.ts'
import {maskSecrets} from '../../secrets.ts'
import {clip} from '../../words.ts'
import {isClosed, type Link, LONGEST_PROSE, type Node, type Stop} from './node.ts'
import type {Tree} from './tree.ts'

export interface Closing {
  readonly status: 'done' | 'dropped'
  readonly by: NonNullable<Node['closed']>['by']
  readonly outcome: string | undefined
  /** The git tree that was measured. */
  readonly measured?: string | undefined
}

/** Dropping a phase or a root drops what is open below it. */
export function close(tree: Tree, node: Node, {status, by, outcome, measured}: Closing): void {
  requireOpen(node)
  const open = tree.below(node).filter((each) => !isClosed(each))
  const [, child] = open
  if (status === 'done' && child !== undefined)
    throw refused(`${node.id} cannot close while ${child.id} is open`, `Close or drop ${child.id} first.`)
  for (const each of open) {
    startAfresh(each)
    each.proposedCriteria = undefined
    each.status = status
    each.outcome = outcome && clip(outcome, LONGEST_PROSE)
    each.closed = {at: new Date().toISOString(), by, tree: measured}
  }
}

export function block(node: Node, stop: Stop): void {
  node.status = 'blocked'
  node.stop = {...stop, reason: clip(maskSecrets(stop.reason), LONGEST_PROSE)}
  if (stop.kind === 'failed') node.timesBlocked = (node.timesBlocked ?? 0) + 1
}

/** Makes it active, with no stop and no run. Its runs stay linked. */
export function startAfresh(node: Node): void {
  Object.assign(node, {status: 'active', stop: undefined, run: undefined, mustBuild: undefined})
  Object.assign(node, {outcome: undefined, closed: undefined})
}

/** New work below a phase or root that was closed or stopped opens it again. */
export function openAbove(tree: Tree, node: Node): void {
  for (const ancestor of tree.lineOf(node).slice(0, -1)) {
    if (
      isClosed(ancestor) ||
      (ancestor.status === 'blocked' && tree.childrenOf(ancestor).every((each) => isClosed(each) || each === node))
    )
      startAfresh(ancestor)
  }
}

export function link(node: Node, added: Link): void {
  if (!node.links.some(({kind, ref}) => kind === added.kind && ref === added.ref)) node.links.push(added)
}

export function learn(node: Node, learning: string): void {
  if (!node.learnings.includes(learning)) node.learnings.push(learning)
}

export function requireOpen(node: Node): void {
  if (isClosed(node))
    throw refused(
      `${node.id} is ${node.status} already`,
      `To work on it again, run: werk roadmap update reopen ${node.id}`,
    )
}

/** The first id of the form `s1`, `s2`, … that is free. */
export function freeId(tree: Tree, prefix: string): string {
  let number = 1
  while (tree.find(`${prefix}${number}`) !== undefined) number++
  return `${prefix}${number}`
}

export function refused(message: string, hint: string): WerkError {
  return new WerkError(message, {code: 'refused', hint, exit: EXIT.refused})
}
