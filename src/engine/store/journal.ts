import {appendFileSync, closeSync, fstatSync, ftruncateSync, mkdirSync, openSync, readFileSync, readSync} from 'node:fs'
import {dirname} from 'node:path'
import {hasCode, WerkError} from '../errors.ts'

const NEWLINE = 0x0a

/** Appends one entry to a JSON Lines file, after dropping a last line that a crash left torn. */
export function appendToJournal(path: string, entry: object): void {
  mkdirSync(dirname(path), {recursive: true})
  const file = openSync(path, 'a+')
  try {
    const {size} = fstatSync(file)
    const last = Buffer.alloc(1, NEWLINE)
    if (size > 0) readSync(file, last, 0, 1, size - 1)
    if (last[0] !== NEWLINE) ftruncateSync(file, readFileSync(path).lastIndexOf(NEWLINE) + 1)
    appendFileSync(file, `${JSON.stringify(entry)}\n`)
  } finally {
    closeSync(file)
  }
}

/** The entries of a JSON Lines file. Blank lines and a torn last line are passed over. */
export function readJournal(path: string): unknown[] {
  let lines: string[]
  try {
    lines = readFileSync(path, 'utf8').split('\n')
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return []
    throw error
  }
  return lines.flatMap((line, index) => {
    try {
      return line.trim() === '' ? [] : [JSON.parse(line) as unknown]
    } catch (cause) {
      if (index === lines.length - 1) return []
      const hint = 'Restore the file, or delete that line.'
      throw new WerkError(`${path}:${index + 1} is not JSON`, {code: 'damaged-record', hint, cause})
    }
  })
}
