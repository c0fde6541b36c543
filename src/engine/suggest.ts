import {closest, distance} from 'fastest-levenshtein'

/** The known word that `typed` is probably a slip for. */
export function didYouMean(typed: string, known: readonly string[]): string | undefined {
  if (known.length === 0) return undefined
  const guess = closest(typed.toLowerCase(), known)
  return distance(typed.toLowerCase(), guess) <= Math.max(2, Math.floor(typed.length / 4)) ? guess : undefined
}

/** The same as a hint. */
export function suggestion(typed: string, known: readonly string[]): string | undefined {
  const guess = didYouMean(typed, known)
  return guess && `Did you mean: ${guess}`
}
