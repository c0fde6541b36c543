import type {Repo} from '../../git/repo.ts'
import {clip} from '../../words.ts'
import {activityOf, isInFlight} from '../next/activity.ts'
import {decideNext, type Next, type NodeSummary, summaryOf} from '../next/next.ts'
import {type Standing, standingOf} from '../next/standing.ts'
import type {Node} from '../tree/node.ts'
import {readTree} from '../tree/read.ts'

const LONGEST_REASON = 300

export interface Card extends NodeSummary {
  readonly parent: string | undefined
  readonly activity: 'in-flight' | 'idle'
  readonly reason: string
}

export interface Board {
  /** Each with its steps that are done, out of those that are not dropped. */
  readonly roots: readonly (NodeSummary & Pick<Card, 'activity'> & {readonly done: number; readonly steps: number})[]
  readonly needsYou: readonly Card[]
  readonly inFlight: readonly Card[]
  /** What is ready comes before what waits for another node. */
  readonly upNext: readonly Card[]
  /** Newest first, with what was dropped. */
  readonly done: readonly Card[]
  readonly next: Next
}

export function readBoard(repo: Repo, tree = readTree(repo)): Board {
  const activity = activityOf(repo, tree)
  const activityBelow = (node: Node): Card['activity'] =>
    tree.below(node).some((each) => isInFlight(each, activity)) ? 'in-flight' : 'idle'
  const all = tree.inOrder().map((node) => ({node, standing: standingOf(tree, node, activity)}))
  const cardsOf = (state: Standing['state'], among = all): Card[] =>
    among
      .filter(({standing}) => standing.state === state)
      .map(({node, standing}) => ({
        ...summaryOf(node),
        parent: node.parent,
        activity: activityBelow(node),
        reason: clip(standing.reason, LONGEST_REASON),
      }))
  const closedAt = ({node}: {node: Node}): number => Date.parse(node.closed?.at ?? '') || 0

  return {
    roots: tree.roots.map((root) => {
      const steps = tree.below(root).filter(({level, status}) => level === 'step' && status !== 'dropped')
      const done = steps.filter(({status}) => status === 'done').length
      return {...summaryOf(root), activity: activityBelow(root), done, steps: steps.length}
    }),
    needsYou: cardsOf('needs-you'),
    inFlight: cardsOf('in-flight'),
    upNext: [...cardsOf('ready'), ...cardsOf('later')],
    done: cardsOf(
      'closed',
      all.toSorted((a, b) => closedAt(b) - closedAt(a)),
    ),
    next: decideNext(tree, activity),
  }
}
