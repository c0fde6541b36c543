/** The indexes of the partitions that are read twice. For one seed they are those that the plugin picks. */
export function sampleOf(
  partitions: number,
  {samplePct, seed}: {readonly samplePct: number; readonly seed: number},
): number[] {
  const random = mulberry32(seed)
  const order = Array.from({length: partitions}, (_, index) => index)
  for (let last = partitions - 1; last > 0; last--) {
    const other = Math.floor(random() * (last + 1))
    ;[order[last], order[other]] = [order[other] ?? 0, order[last] ?? 0]
  }
  return order.slice(0, Math.max(1, Math.ceil((partitions * samplePct) / 100))).sort((a, b) => a - b)
}

function mulberry32(seed: number): () => number {
  let state = seed
  return () => {
    state = (state + 0x6d2b79f5) | 0
    let mixed = Math.imul(state ^ (state >>> 15), state | 1)
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61)
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32
  }
}
