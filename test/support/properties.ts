import fc from 'fast-check'

/** Checks a property with a fixed seed, so that a failure is the same on every machine. */
export function holds(property, numRuns = 300) {
  return fc.assert(property, {seed: 42, numRuns})
}
