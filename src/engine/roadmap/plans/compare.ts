import {badUsage} from '../../errors.ts'
import type {Repo} from '../../git/repo.ts'
import {type Node, titleOf} from '../tree/node.ts'
import {findPlan, type Plan} from './plans.ts'

const COMPARED = [
  ...[
    'title',
    'goal',
    'problem',
    'kind',
    'exit',
    'criteria',
    'estimate',
    'scope',
    'protect',
    'changesTests',
    'options',
  ],
  ...['decisions', 'risks', 'questions', 'leavesAlone', 'evidence'],
] as const satisfies readonly (keyof Node)[]

export interface Difference {
  readonly id: string
  readonly title: string
  readonly change: 'added' | 'removed' | 'changed'
  readonly fields: readonly {readonly field: string; readonly from: unknown; readonly to: unknown}[]
}

export interface Comparison {
  readonly from: string
  readonly to: string
  readonly differences: readonly Difference[]
}

/** Given one root, or none, it compares the proposal that was accepted with what that has become. */
export function comparePlans(repo: Repo, first: string | undefined, second: string | undefined): Comparison {
  const one = findPlan(repo, first)
  if (second !== undefined) return compare(one, findPlan(repo, second))
  const ref = one.tree.rootOf(one.node).links.find(({kind}) => kind === 'proposal')?.ref
  if (ref !== undefined) return compare(findPlan(repo, ref), one)
  const hint = `Name a second plan, or a root: werk roadmap diff ${first ?? 'PROPOSAL'} r1`
  throw badUsage(`There is nothing to compare ${one.name} with`, hint)
}

/** Phases and steps are matched by id. One that was dropped counts as removed. */
export function compare(from: Plan, to: Plan): Comparison {
  const [before, after] = [outlineOf(from), outlineOf(to)]
  const shared = (ids: unknown): unknown =>
    Array.isArray(ids) ? ids.filter((id) => before.has(id) && after.has(id)) : ids
  const differences = [...new Set([...after.keys(), ...before.keys()])].flatMap((id): Difference[] => {
    const [was, is] = [before.get(id), after.get(id)]
    const title = (is ?? was)?.title ?? ''
    if (was === undefined || is === undefined) return [{id, title, change: is ? 'added' : 'removed', fields: []}]
    const [old, now] = [was, is].map(({fields}): Record<string, unknown> => ({...fields, order: shared(fields.order)}))
    const fields = Object.keys(is.fields)
      .map((field) => ({field, from: old?.[field] ?? null, to: now?.[field] ?? null}))
      .filter((each) => JSON.stringify(each.from) !== JSON.stringify(each.to))
    return fields.length > 0 ? [{id, title, change: 'changed', fields}] : []
  })
  return {from: from.name, to: to.name, differences}
}

/** By id, less the prefix that a second root gives. */
function outlineOf({tree, node}: Plan): Map<string, {title: string; fields: Record<string, unknown>}> {
  const root = tree.rootOf(node)
  const local = (id: string): string => (id === root.id ? '(plan)' : id.replace(`${root.id}.`, ''))
  const kept = tree.below(root).filter((each) => each === root || each.status !== 'dropped')
  return new Map(
    kept.map((each) => {
      const fields = {
        ...Object.fromEntries(COMPARED.map((key) => [key, each[key]])),
        parent: each.parent && local(each.parent),
        dependsOn: each.dependsOn.map(local),
        order: tree.childrenOf(each).map(({id}) => local(id)),
      }
      return [local(each.id), {title: titleOf(each), fields}]
    }),
  )
}
