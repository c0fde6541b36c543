import * as z from 'zod'
import {maskSecrets} from '../../../secrets.ts'
import type {TreeFiles} from '../tree-files.ts'

// Anything shorter, such as "if", is in every file.
const SHORTEST_QUOTE = 6

export const citationSchema = z.object({file: z.string(), quote: z.string()})
export type Citation = z.infer<typeof citationSchema>

/** Looks a quote up in the tree, and returns it as `file:line`. White space may differ. */
export async function locate(files: TreeFiles, {file, quote}: Citation): Promise<string | undefined> {
  const path = file.replace(/^\.\/|:\d+(?:-\d+)?$/g, '')
  const wanted = squeeze(quote)
  const text = (await files.read([path])).get(path)
  if (text === undefined || wanted.length < SHORTEST_QUOTE) return undefined
  // A reader has seen the files as they are, and the diff masked.
  for (const version of [text, maskSecrets(text)]) {
    const lines = version.split('\n').map(squeeze)
    let left = lines.join('').indexOf(wanted)
    if (left === -1) continue
    const line = lines.findIndex(({length}) => {
      left -= length
      return left < 0
    })
    return `${path}:${line + 1}`
  }
  return undefined
}

function squeeze(text: string): string {
  return text.replace(/\s/g, '')
}
