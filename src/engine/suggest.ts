import {closest, distance} from 'fastest-levenshtein'

const LONGEST_WORD = 200

/** The known word that `typed` is probably a slip for. */
export function didYouMean(typed: string, known: readonly string[]): string | undefined {
  if (known.length === 0 || typed.length > LONGEST_WORD) return undefined
  const guess = closest(typed.toLowerCase(), known)
  return distance(typed.toLowerCase(), guess) <= Math.max(2, Math.floor(typed.length / 4)) ? guess : undefined
}

/** The same as a hint. */
export function suggestion(typed: string, known: readonly string[]): string | undefined {
  const guess = didYouMean(typed, known)
  return guess && `Did you mean: ${guess}`
}

/** The id that was typed, or else the only one that ends so. With none typed it is the first. */
export function idMeant(typed: string | undefined, ids: readonly string[]): string | undefined {
  if (typed === undefined) return ids[0]
  if (ids.includes(typed)) return typed
  const ending = ids.filter((id) => id.endsWith(`-${typed}`))
  return ending.length === 1 ? ending[0] : undefined
}
