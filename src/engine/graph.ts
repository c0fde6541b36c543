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
