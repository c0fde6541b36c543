import type {Repo} from '../../git/repo.ts'
import {activityOf} from '../next/activity.ts'
import {type Option, optionsFor} from '../next/options.ts'
import {standingOf} from '../next/standing.ts'
import {documentOf} from '../plans/document.ts'
import {findPlan} from '../plans/plans.ts'
import type {Node} from '../tree/node.ts'

export type Shown =
  | {readonly name: string; readonly nodes: readonly Node[]; readonly markdown: string}
  | {
      readonly node: Node
      readonly reason: string
      /** With those that it inherits. */
      readonly learnings: readonly string[]
      readonly options: readonly Option[]
    }

/** A whole plan as a document, or all that is known of one phase or step. */
export function show(repo: Repo, typed: string | undefined): Shown {
  const plan = findPlan(repo, typed)
  const {name, tree, node} = plan
  if (node.level === 'root') return {name, nodes: tree.below(node), markdown: documentOf(plan)}
  const standing = standingOf(tree, node, activityOf(repo, tree))
  const options = standing.state === 'needs-you' ? optionsFor(tree, node, standing.need) : []
  return {node, reason: standing.reason, learnings: tree.learningsOf(node), options}
}
