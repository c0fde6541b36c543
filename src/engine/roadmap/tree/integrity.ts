// What must hold of any tree, however it was written.
import {inDependencyOrder} from '../../graph.ts'
import {someOf} from '../../words.ts'
import type {Node} from './node.ts'
import type {Tree} from './tree.ts'

const PARENT_LEVEL = {root: undefined, phase: 'root', step: 'phase'} as const

export interface Flaw {
  readonly node: Node
  readonly key: keyof Node
  readonly message: string
}

export function flawsOf(tree: Tree): Flaw[] {
  const flaws = tree.nodes.flatMap((node) => [...flawsOfNode(tree, node)])
  // Only a tree whose parents are right can be walked.
  const cycle = flaws.length === 0 ? cycleIn(tree) : undefined
  if (cycle === undefined) return flaws
  const ids = cycle.map(({id}) => id)
  const message = `these would wait for each other: ${ids.length > 12 ? someOf(ids, 12) : [...ids, ids[0]].join(' → ')}`
  return cycle
    .filter(({dependsOn}) => dependsOn.length > 0)
    .slice(0, 1)
    .map((node) => ({node, key: 'dependsOn', message}))
}

function* flawsOfNode(tree: Tree, node: Node): Generator<Flaw> {
  const flaw = (key: keyof Node, message: string): Flaw => ({node, key, message})
  const {id, level, parent} = node
  if (tree.find(id) !== node) yield flaw('id', `the id "${id}" is used twice`)
  const wanted = PARENT_LEVEL[level]
  if (wanted === undefined ? parent !== undefined : tree.find(parent)?.level !== wanted)
    yield flaw('parent', wanted ? `the parent of a ${level} must be a ${wanted} of this tree` : 'a root has no parent')
  for (const other of node.dependsOn) {
    const dependency = tree.find(other)
    if (dependency === undefined) yield flaw('dependsOn', `there is no "${other}"`)
    else if (dependency.level === 'root') yield flaw('dependsOn', `"${other}" is a root. Name one of its phases`)
  }
  if (level === 'phase' && node.exit === undefined) yield flaw('exit', 'a phase needs an exit')
  if (level === 'step' && node.criteria.length === 0) yield flaw('criteria', 'a step needs criteria')
}

/** A node waits for its dependencies, for those of its phase, and for its children. */
function cycleIn(tree: Tree): Node[] | undefined {
  const awaitedBy = (node: Node): Node[] => [...tree.dependenciesOf(node), ...tree.childrenOf(node)].reverse()
  return inDependencyOrder(tree.roots, awaitedBy).cycle
}
