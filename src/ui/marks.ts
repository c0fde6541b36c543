import {paint, type Tone} from './text.ts'

/** A state as a glyph and a word. Colour only repeats them. */
export interface Mark {
  readonly glyph: string
  readonly word: string
  readonly tone: Tone
}

export const good = (word: string): Mark => ({glyph: '✓', word, tone: 'green'})
export const bad = (word: string): Mark => ({glyph: '✗', word, tone: 'red'})
export const unsure = (word: string): Mark => ({glyph: '?', word, tone: 'yellow'})
export const absent = (word: string): Mark => ({glyph: '–', word, tone: 'dim'})
export const chosen = (word: string): Mark => ({glyph: '★', word, tone: 'green'})

export function show({glyph, word, tone}: Mark): string {
  return paint(tone, `${glyph} ${word}`)
}
