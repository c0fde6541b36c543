/** How many of the measured cells passed. */
export interface Tally {
  readonly passed: number
  readonly measured: number
}

const Z_95 = 1.959964

/** The 95% Wilson score interval. Unlike the textbook one, it does not shrink to a point at 3 of 3. */
export function wilsonInterval({passed, measured}: Tally): [low: number, high: number] {
  const centre = passed + Z_95 ** 2 / 2
  const margin = Z_95 * Math.sqrt((passed * (measured - passed)) / measured + Z_95 ** 2 / 4)
  const scale = measured + Z_95 ** 2
  return [passed === 0 ? 0 : (centre - margin) / scale, passed === measured ? 1 : (centre + margin) / scale]
}

/** Fisher's exact test, two-sided: how often two arms with the same true rate would split at least this unevenly. */
export function fisherP(a: Tally, b: Tally): number {
  const logFactorials = [0]
  for (let n = 1; n <= a.measured + b.measured; n++) logFactorials.push((logFactorials[n - 1] ?? 0) + Math.log(n))
  const logOf = (n: number): number => logFactorials[n] ?? 0
  const logChoose = (n: number, k: number): number => logOf(n) - logOf(k) - logOf(n - k)
  const passed = a.passed + b.passed
  const chanceOf = (inA: number): number =>
    Math.exp(
      logChoose(a.measured, inA) + logChoose(b.measured, passed - inA) - logChoose(a.measured + b.measured, passed),
    )

  // A split that is exactly as likely must not be lost to rounding.
  const seen = chanceOf(a.passed) * (1 + 1e-7)
  let p = 0
  for (let inA = Math.max(0, passed - b.measured); inA <= Math.min(passed, a.measured); inA++) {
    if (chanceOf(inA) <= seen) p += chanceOf(inA)
  }
  return Math.min(p, 1)
}

/** Holm's correction: among many comparisons, one looks telling by luck alone. */
export function holmAdjusted(ps: readonly number[]): number[] {
  const adjusted = [...ps]
  let highest = 0
  for (const [rank, [at, p]] of [...ps.entries()].sort(([, a], [, b]) => a - b).entries()) {
    highest = Math.max(highest, Math.min(1, p * (ps.length - rank)))
    adjusted[at] = highest
  }
  return adjusted
}
