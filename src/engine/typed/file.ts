// What all files that people type have in common: how one is read, and how a mistake in it is reported.
import {lstatSync} from 'node:fs'
import {WerkError} from '../errors.ts'
import {readText} from '../store/files.ts'
import {statOf} from '../store/links.ts'

/** Of JSON, YAML and Markdown. Their parsers recurse, so it is checked before they go deeper. */
export const MOST_NESTING = 64
export const TOO_DEEP = `it nests more than ${MOST_NESTING} levels deep`
/** Each may be wrong in several ways, and a schema collects them all. */
const MOST_ITEMS = 20_000
export const MOST_MISTAKES_SHOWN = 10

const CONFLICT_MARKER = /^(?:<{7}|>{7}|\|{7})(?: |$)/m

export interface TypedFile {
  /** As messages call it. */
  readonly name: string
  readonly text: string
  /** Of the error for a mistake in it. */
  readonly code: string
  readonly hint: string
}

export interface Mistake {
  readonly offset: number
  readonly message: string
}

/** What is wrong with the value at `path`. */
export interface Flaw {
  readonly path: readonly PropertyKey[]
  readonly message: string
}

/**
 * Reads a file that werk looks for by its name. Undefined only if nothing at all is in its place: a broken link
 * must not switch settings off, and a pipe would never end.
 */
export function readTyped(path: string, maxMegabytes = 1, decode?: (bytes: Buffer) => string): string | undefined {
  const stats = statOf(path) ?? statOf(path, lstatSync)
  if (stats === undefined || stats.isFile()) return readText(path, {maxMegabytes, decode})
  const what = stats.isSymbolicLink() ? 'a link that leads nowhere' : stats.isDirectory() ? 'a folder' : 'not a file'
  throw new WerkError(`${path} is ${what}`, {code: 'unreadable', hint: 'Put the file there, or remove it.'})
}

/** Reads a file that a person named in a command. It may be a pipe, as in `<(…)`. */
export function readNamed(path: string, maxMegabytes: number): string {
  const isPipe = statOf(path)?.isFIFO() || statOf(path)?.isSocket()
  const text = isPipe ? readText(path, {maxMegabytes}) : readTyped(path, maxMegabytes)
  if (text !== undefined) return text
  throw new WerkError(`There is no file ${path}`, {code: 'no-file', hint: 'Check the path.'})
}

/** Names the first few mistakes, each with its line. */
export function refusal(file: TypedFile, mistakes: readonly Mistake[]): WerkError {
  const [first = file.name, ...rest] = mistakes
    .slice(0, MOST_MISTAKES_SHOWN)
    .map(({offset, message}) => `${placeIn(file, offset)}: ${shortened(message)}`)
  return new WerkError(first, {code: file.code, reason: rest.join('\n') || undefined, hint: file.hint})
}

/** Holds the limits at a place that lies `depth` levels deep, in a list that has `items` so far. */
export function refuseExcess(file: TypedFile, offset: number, depth: number, items: number): void {
  if (depth > MOST_NESTING) throw refusal(file, [{offset, message: TOO_DEEP}])
  if (items > MOST_ITEMS) throw refusal(file, [{offset, message: `a list has more than ${MOST_ITEMS} items`}])
}

/** Refuses what nobody typed. A parser's own words for it name no cause, and it may even be valid. */
export function refuseDamage(file: TypedFile, end = file.text.length): void {
  const text = file.text.slice(0, end)
  const damage = [
    {offset: text.search(CONFLICT_MARKER), message: 'a merge conflict marker: keep one side, and remove the markers'},
    {offset: text.indexOf('\0'), message: 'a NUL character, as in UTF-16 text: save the file as UTF-8'},
  ].filter(({offset}) => offset >= 0)
  if (damage.length > 0) throw refusal(file, damage)
}

/** `file:line` */
export function placeIn({name, text}: Pick<TypedFile, 'name' | 'text'>, offset: number): string {
  return `${name}:${lineAt(text, offset)}`
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split(/\r\n?|\n/).length
}

/** A message may quote a value of any length, and says what to do at its end. */
function shortened(message: string): string {
  return message.length <= 600 ? message : `${message.slice(0, 200)}…${message.slice(-300)}`.toWellFormed()
}
