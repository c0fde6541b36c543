import {MOST_CANDIDATES} from '../../config/limits.ts'

// For when no agent has read the repository. Each pulls a builder another way on any change.
const GENERAL_ANGLES = [
  'the smallest change that works',
  'follow the nearest existing pattern',
  'edge cases first',
  'fix it at the root cause',
  'a small new unit with one job',
  'reuse what the project already has',
  'make wrong states impossible',
  'plain data and pure functions',
  'work back from the callers',
  'simplify first, then change',
  'lean on the standard library',
  'the fewest moving parts at run time',
  'keep every interface as it is',
  'explicit failure handling',
  'a table instead of branches',
  'the easiest code to review',
]

/** `amount` angles: the wanted ones first, then general ones. None is among `used`, so no brief is ever sent twice. */
export function freshAngles(amount: number, wanted: readonly string[], used: readonly string[] = []): string[] {
  const all = new Set([...wanted.map((angle) => angle.trim()).filter(Boolean), ...GENERAL_ANGLES])
  return [...all.difference(new Set(used))].slice(0, Math.min(amount, MOST_CANDIDATES - used.length))
}
