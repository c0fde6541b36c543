// The ledger's vocabulary.

/** In ascending order. */
export const RADII = ['local+reversible', 'hard-to-reverse', 'shared-state-visible'] as const
export type Radius = (typeof RADII)[number]

/** In the order in which they are fixed. */
export const GAP_KINDS = ['wire', 'bug', 'feature'] as const
export type GapKind = (typeof GAP_KINDS)[number]

export const STRATEGIES = ['a', 'b', 'c', 'd', 'e', 'f', 'g'] as const
export type Strategy = (typeof STRATEGIES)[number]

export const VERDICTS = ['green', 'red', 'unknown'] as const
export type Verdict = (typeof VERDICTS)[number]

export const CONFIDENCES = ['befund-backed', 'heuristic', 'single-package'] as const
export type Confidence = (typeof CONFIDENCES)[number]

/** At this many reopenings a wire is no longer tried again. */
export const REOPEN_LIMIT = 3

/** The version of the keys that werk adds to the plugin's format. */
export const LEDGER_FORMAT = 1

export function oneOf<T extends string>(words: readonly T[], typed: string | undefined): T | undefined {
  const word = typed?.toLowerCase()
  return words.find((each) => each === word)
}

export function isWider(radius: Radius, than: Radius): boolean {
  return RADII.indexOf(radius) > RADII.indexOf(than)
}

export function wireId(from: string, to: string): string {
  return `${from}->${to}`
}

/** Reads `a -> b` and `a → b` as `a->b`. */
export function normalizeWire(typed: string): string {
  return typed
    .split(/->|→/)
    .map((stage) => stage.trim())
    .join('->')
}

/** As the ledger writes times: UTC, to the second. */
export function timestamp(time = Date.now()): string {
  return new Date(time).toISOString().replace(/\.\d+Z$/, 'Z')
}

export function isDate(text: string): boolean {
  const time = /^\d{4}-\d\d-\d\d$/.test(text) ? Date.parse(text) : Number.NaN
  return !Number.isNaN(time) && timestamp(time).startsWith(text)
}

/** A key by which `e9` sorts before `e10`, and `x` before `x-2`. */
export function naturalKey(name: string): string {
  return name.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(20, '0'))
}
