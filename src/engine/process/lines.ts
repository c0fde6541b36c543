import {StringDecoder} from 'node:string_decoder'

const LONGEST_LINE = 16 * 1024 * 1024

/** Turns chunks of output into calls of `onLine`. A line past any sensible length is cut. */
export function eachLine(onLine: (line: string) => void): (chunk: Buffer) => void {
  const decoder = new StringDecoder()
  let unfinished = ''
  return (chunk) => {
    const [first = '', ...others] = decoder.write(chunk).split('\n')
    if (unfinished.length < LONGEST_LINE) unfinished += first
    for (const next of others) {
      onLine(unfinished)
      unfinished = next
    }
  }
}
