import {WerkError} from '../../errors.ts'
import {didYouMean} from '../../suggest.ts'
import {isClosed, type Node} from './node.ts'

/** Roots, their phases and their steps. Siblings are in the order of `nodes`. */
export class Tree {
  #nodes: Node[] = []
  #byId = new Map<string, Node>()
  #children = new Map<string | undefined, Node[]>()

  constructor(nodes: Node[]) {
    this.#index(nodes)
  }

  get nodes(): readonly Node[] {
    return this.#nodes
  }

  get roots(): readonly Node[] {
    return this.#children.get(undefined) ?? []
  }

  find(id: string | undefined): Node | undefined {
    return id === undefined ? undefined : this.#byId.get(id.toLowerCase())
  }

  get(id: string): Node {
    const node = this.find(id)
    if (node !== undefined) return node
    const guess = didYouMean(id, [...this.#byId.keys()])
    const hint = guess ? `Did you mean: ${this.find(guess)?.id}` : 'To see the ids, run: werk roadmap board --all'
    throw new WerkError(`The roadmap has no node "${id}"`, {code: 'no-node', hint})
  }

  childrenOf({id}: Node): readonly Node[] {
    return this.#children.get(id.toLowerCase()) ?? []
  }

  /** From its root down to the node itself. */
  lineOf(node: Node): Node[] {
    const parent = this.find(node.parent)
    const line = parent === undefined ? [] : this.lineOf(parent)
    line.push(node)
    return line
  }

  rootOf(node: Node): Node {
    return this.lineOf(node)[0] ?? node
  }

  /** The node and all below it, each before its children. */
  below(node: Node): Node[] {
    return [node, ...this.childrenOf(node).flatMap((child) => this.below(child))]
  }

  inOrder(): Node[] {
    return this.roots.flatMap((root) => this.below(root))
  }

  /** What it depends on, itself or through its phase. */
  dependenciesOf(node: Node): Node[] {
    const dependencies: Node[] = []
    for (const {dependsOn} of this.lineOf(node)) {
      for (const id of dependsOn) {
        const dependency = this.find(id)
        if (dependency !== undefined) dependencies.push(dependency)
      }
    }
    return dependencies
  }

  awaitedBy(node: Node): Node[] {
    return this.dependenciesOf(node).filter((each) => !isClosed(each))
  }

  /** Its own learnings, after those of its ancestors. */
  learningsOf(node: Node): string[] {
    return this.lineOf(node).flatMap(({learnings}) => learnings)
  }

  /** Adds or moves nodes: before `sibling`, or else last. */
  place(nodes: readonly Node[], sibling?: Node): void {
    const placed = new Set(nodes)
    const others = this.#nodes.filter((each) => !placed.has(each))
    const at = sibling === undefined ? others.length : others.indexOf(sibling)
    this.#index([...others.slice(0, at), ...nodes, ...others.slice(at)])
  }

  #index(nodes: Node[]): void {
    this.#nodes = nodes
    this.#byId = new Map(nodes.map((node) => [node.id.toLowerCase(), node]))
    this.#children = Map.groupBy(nodes, ({parent}) => parent?.toLowerCase())
  }
}
