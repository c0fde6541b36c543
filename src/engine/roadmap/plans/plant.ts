import {type Node, newNode} from '../tree/node.ts'
import type {Tree} from '../tree/tree.ts'
import type {Proposal} from './proposal.ts'

/**
 * The nodes that a proposal becomes beside those of `tree`: the root, then each phase and its steps. They keep their
 * ids, unless one is taken. Then all get the root's as a prefix, as in `r2.s1`.
 */
export function plant(proposal: Proposal, tree: Tree): Node[] {
  const {phases, evidence, ...plan} = proposal
  const ids = new Set(phases.flatMap((phase) => [phase, ...phase.steps]).map(({id}) => id.toLowerCase()))
  let number = tree.roots.length + 1
  while (ids.has(`r${number}`) || tree.find(`r${number}`)) number++
  const root = `r${number}`
  const prefix = [...ids].some((id) => tree.find(id)) ? `${root}.` : ''
  const idOf = (id: string): string => prefix + id
  const refs = new Map(evidence.map(({id, ref}) => [id.toLowerCase(), ref]))

  return [
    newNode({...plan, id: root, level: 'root', evidence: [...refs.values()]}),
    ...phases.flatMap(({id, title, exit, criteria, dependsOn, steps}, index) => [
      newNode({
        ...{id: idOf(id), level: 'phase', parent: root, goal: title, exit, criteria},
        dependsOn: (dependsOn ?? phases.slice(Math.max(index - 1, 0), index).map((before) => before.id)).map(idOf),
      }),
      ...steps.map((step) =>
        newNode({
          ...step,
          ...{id: idOf(step.id), level: 'step', parent: idOf(id), dependsOn: step.dependsOn.map(idOf)},
          evidence: step.evidence.flatMap((each) => refs.get(each.toLowerCase()) ?? []),
        }),
      ),
    ]),
  ]
}
