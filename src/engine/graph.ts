interface Linked {
  readonly id: string
  readonly depends_on: readonly string[]
}

export interface Graph<Node> {
  /** Each node after all that it depends on. Those in or behind a cycle are left out. */
  readonly sorted: readonly Node[]
  /** Whether `node` depends on `ancestor`, directly or not. */
  descends(node: Linked, ancestor: Linked): boolean
}

/** The ids must be unique, and every dependency must be among them. */
export function graphOf<Node extends Linked>(nodes: readonly Node[]): Graph<Node> {
  const places = new Map(nodes.map(({id}, place) => [id, place]))
  const waiting = nodes.map(({depends_on}) => new Set(depends_on).size)
  const followers = nodes.map((): number[] => [])
  for (const [place, {depends_on}] of nodes.entries())
    for (const id of new Set(depends_on)) followers[places.get(id) ?? -1]?.push(place)

  // One bit for each ancestor.
  const ancestry = nodes.map(() => new Uint32Array(Math.ceil(nodes.length / 32)))
  const ready = [...waiting.keys()].filter((place) => waiting[place] === 0)
  for (const place of ready) {
    for (const follower of followers[place] ?? []) {
      const bits = ancestry[follower] ?? new Uint32Array()
      ancestry[place]?.forEach((word, at) => {
        bits[at] = (bits[at] ?? 0) | word | (at === place >> 5 ? 1 << place : 0)
      })
      waiting[follower] = (waiting[follower] ?? 0) - 1
      if (waiting[follower] === 0) ready.push(follower)
    }
  }
  return {
    sorted: ready.flatMap((place) => nodes[place] ?? []),
    descends: (node, ancestor) => {
      const place = places.get(ancestor.id) ?? -1
      return ((ancestry[places.get(node.id) ?? -1]?.[place >> 5] ?? 0) & (1 << place)) !== 0
    },
  }
}

/** `starts`, and all that they lead to. */
export function reachableFrom<T>(starts: Iterable<T>, nextOf: (each: T) => Iterable<T> | undefined): Set<T> {
  const reached = new Set(starts)
  for (const each of reached) for (const next of nextOf(each) ?? []) reached.add(next)
  return reached
}

interface Ordering<T> {
  /** Each after all that it needs, but for `backLinks`. */
  readonly order: T[]
  /** The needs that had to be passed over, since each closes a cycle. */
  readonly backLinks: [from: T, to: T][]
  /** The first of those cycles. */
  readonly cycle: T[] | undefined
}

/** Walks depth first, and without recursion: a chain may be longer than the call stack is deep. */
export function inDependencyOrder<T>(starts: Iterable<T>, needsOf: (each: T) => Iterable<T> | undefined): Ordering<T> {
  const [order, path] = [new Set<T>(), new Set<T>()]
  const backLinks: [T, T][] = []
  let cycle: T[] | undefined
  const stack: {node: T; needs: T[]}[] = []
  const enter = (node: T): void => {
    if (order.has(node)) return
    path.add(node)
    stack.push({node, needs: [...(needsOf(node) ?? [])].reverse()})
  }
  for (const start of starts) {
    enter(start)
    for (let top = stack.at(-1); top !== undefined; top = stack.at(-1)) {
      const next = top.needs.pop()
      if (next === undefined) {
        stack.pop()
        path.delete(top.node)
        order.add(top.node)
      } else if (path.has(next)) {
        backLinks.push([top.node, next])
        cycle ??= [...path].slice([...path].indexOf(next))
      } else enter(next)
    }
  }
  return {order: [...order], backLinks, cycle}
}
