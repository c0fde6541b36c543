import * as z from 'zod'

/** One comparison of a computed value with its reference. */
export interface Measurement {
  /** Infinite where either is not a finite number, or their shapes differ. */
  readonly error: number
  /** The size of the reference, which a relative error is taken against. */
  readonly scale: number | undefined
  readonly step: number | undefined
  readonly line: string
}

const KEYS = /"(?:actual|error)"\s*:/
const lineSchema = z.union([
  z.object({expected: z.json(), actual: z.json(), step: z.number().positive().optional()}),
  z.object({error: z.number().nullable(), step: z.number().positive().optional()}),
])

/** The lines `{"expected": …, "actual": …}` and `{"error": …}` of some output, or the first that is malformed. */
export function measurementsIn(output: string): Measurement[] | {readonly malformed: string} {
  const measurements: Measurement[] = []
  for (const line of output.split('\n').map((each) => each.trim())) {
    if (!(line.startsWith('{') && KEYS.test(line)) && !/\{\s*["']?expected["']?\s*:/.test(line)) continue
    const {data} = lineSchema.safeParse(parseLeniently(line))
    if (data === undefined) return {malformed: line}
    const pairs = 'error' in data ? [[undefined, data.error] as const] : pairsOf(data.expected, data.actual)
    for (const [expected, actual] of pairs) {
      const error = Math.abs(numberOf(actual) - numberOf(expected === undefined ? 0 : expected))
      const scale = expected === undefined ? undefined : Math.abs(numberOf(expected))
      measurements.push({error: Number.isNaN(error) ? Number.POSITIVE_INFINITY : error, scale, step: data.step, line})
    }
  }
  return measurements
}

/** Python writes NaN and Infinity where JavaScript writes null. */
function parseLeniently(line: string): unknown {
  try {
    return JSON.parse(line.replace(/-?\b(?:NaN|Infinity)\b/g, 'null'))
  } catch {
    return undefined
  }
}

function pairsOf(expected: unknown, actual: unknown): (readonly [unknown, unknown])[] {
  if (!Array.isArray(expected) || !Array.isArray(actual) || expected.length !== actual.length)
    return [[expected, actual]]
  return expected.flatMap((each, at) => pairsOf(each, actual[at]))
}

function numberOf(value: unknown): number {
  return typeof value === 'number' ? value : Number.NaN
}
