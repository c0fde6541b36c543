import {sha256} from './hash.ts'

const PLAIN_NAME = /^\w[\w.-]{0,63}$/

/** Free text as the name of a file in a folder: itself if it is plain, and otherwise a likeness that no other has. */
export function fileNameOf(text: string): string {
  if (PLAIN_NAME.test(text)) return text
  const words = text.slice(0, 200).match(/\w+/g) ?? []
  return [words.join('-').slice(0, 48), sha256(text).slice(0, 8)].filter(Boolean).join('-')
}
