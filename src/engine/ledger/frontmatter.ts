// The plugin's frontmatter looks like YAML but is not: `title: a: b` is fine in it, and a YAML parser would refuse it.
import {type Mistake, refusal, refuseDamage, type TypedFile} from '../typed/file.ts'
import {tryJson} from '../values.ts'

export type Value = string | number | boolean | readonly string[] | Readonly<Record<string, unknown>>

export interface Frontmatter {
  /** Keys are in lower case, with `_` for `-`. A value is still as it was typed; a block list is its items. */
  readonly fields: ReadonlyMap<string, string | readonly string[]>
  readonly body: string
  /** Where a key is given again, with another value. */
  readonly contradictions: readonly Mistake[]
}

interface Block {
  readonly start: number
  readonly end: number
  readonly body: number
}

// Blank lines and a title may stand above it. A block that is never closed runs to the end, so that it still gates.
const OPENING = /^\ufeff?\s*(?:#[^\n]*\n\s*)?---[ \t]*\r?\n/
export const DOC_TYPE = /^[ \t]*type[ \t]*:[ \t]*["']?(?:stage|gap|evidence)\b/im
const CLOSING = /^(?:---|\.\.\.)[ \t]*(?:\r?\n|$)/m
const FIELD = /^["']?([A-Za-z_][\w -]{0,80}?)["']?[ \t]*:(.*)/
const ITEM = /^\s*-\s(.*)|^[ \t]+([^\s#][^:]*)$/
const BLOCK_OF_TEXT = /^[|>][+-]?$/
const QUOTED = /^"(?:[^"\\]|\\.)*"(?=\s*(?:#|$))|^'(?:[^']|'')*'(?=\s*(?:#|$))|^[“„‘][^“”‘’]*[”“’](?=\s*(?:#|$))/
const INLINE_ITEM = /("(?:[^"\\]|\\.)*"|'[^']*'|[^,\s][^,]*)/g
const NOTHING = /^(?:null|none|~|)$/i

/** Lone carriage returns end lines, and a no-break space that was pasted in is a space. */
export function tidied(text: string): string {
  return text.replace(/\r(?!\n)/g, '\n').replaceAll('\u00a0', ' ')
}

/** Undefined if the text has none. With more above it, or no opening line, it is known by its `telltale` field. */
export function parseFrontmatter(text: string, telltale: RegExp | null = DOC_TYPE): Frontmatter | undefined {
  const block = blockOf(text, telltale)
  return block && fieldsIn(text, block)
}

/**
 * Refuses a file whose fields can be read in two ways. Its body may hold anything, such as a command's output, but not
 * the only `decisive` field, without which the file would gate nothing.
 */
export function refuseAmbiguity(file: TypedFile, frontmatter: Frontmatter | undefined, decisive: RegExp | null): void {
  const body = file.text.length - (frontmatter?.body.length ?? 0)
  refuseDamage(file, body)
  if (frontmatter?.contradictions.length) throw refusal(file, frontmatter.contradictions)
  const offset = decisive === null ? -1 : file.text.search(decisive)
  if (offset >= body && !/^(?:```|~~~)/m.test(file.text.slice(body, offset)))
    throw refusal(file, [{offset, message: 'this stands below the frontmatter, which ends at the second ---'}])
}

function fieldsIn(text: string, block: Block): Frontmatter {
  const fields = new Map<string, string | string[]>()
  const indents = new Map<string, number>()
  const contradictions: Mistake[] = []
  let list: string[] | undefined
  let folded: {key: string; indent: number} | undefined
  let next = block.start
  for (const line of text.slice(block.start, block.end).split('\n')) {
    const offset = next
    next += line.length + 1
    const indent = line.search(/\S/)
    if (indent === -1) continue
    if (folded !== undefined && indent > folded.indent) {
      fields.set(folded.key, `${fields.get(folded.key)} ${line.trim()}`)
      continue
    }
    const item = list && ITEM.exec(line)
    if (item) {
      list?.push(item[1] ?? item[2] ?? '')
      continue
    }
    const field = FIELD.exec(list === undefined ? line.slice(indent) : line)
    if (field === null) continue
    const [key, value] = [keyOf(field[1] ?? ''), field[2]?.trim() ?? '']
    // A deeper line is part of some value, and no rival to a field.
    if (indent > (indents.get(key) ?? indent)) continue
    if (indent === 0 && indents.get(key) === 0 && textOf(fields.get(key)) !== textOf(value))
      contradictions.push({offset, message: `"${key}" is given twice`})
    list = value === '' ? [] : undefined
    folded = BLOCK_OF_TEXT.test(value) ? {key, indent} : undefined
    fields.set(key, list ?? (folded ? '' : value))
    indents.set(key, indent)
  }
  return {fields, body: text.slice(block.body), contradictions}
}

/** One value as text, without its quotes or a trailing comment. Prose keeps its `#`, as in "fixes #12". */
export function textOf(value: string | readonly string[] | undefined, {isProse = false} = {}): string | undefined {
  const typed = (typeof value === 'string' ? value : value?.[0])?.trim()
  if (typed === undefined) return undefined
  const quoted = QUOTED.exec(typed)?.[0]
  if (quoted?.startsWith("'")) return quoted.slice(1, -1).replaceAll("''", "'") || undefined
  if (quoted !== undefined) return String(tryJson(quoted) ?? quoted.slice(1, -1)) || undefined
  const comment = isProse ? -1 : typed.search(/(?:^|\s)#/)
  const bare = comment === -1 ? typed : typed.slice(0, comment).trimEnd()
  return NOTHING.test(bare) ? undefined : bare
}

/** A block list, an inline list, or one value. */
export function itemsOf(value: string | readonly string[] | undefined): string[] {
  if (value === undefined) return []
  if (typeof value !== 'string') return value.flatMap((item) => textOf(item) ?? [])
  const inline = /^\[(.*)\]\s*(?:#.*)?$/.exec(value)?.[1]
  return itemsOf(inline === undefined ? [value] : [...inline.matchAll(INLINE_ITEM)].map(([, item = '']) => item))
}

export function formatDoc(fields: Readonly<Record<string, Value | undefined>>, body: string): string {
  const lines = Object.entries(fields).flatMap(([key, value]) => linesOf(key, value))
  return ['---', ...lines, '---', '', body.trim(), ''].join('\n')
}

/** Sets some keys, and removes those set to undefined. Every other line stays as it is, with its line end. */
export function withFields(text: string, changes: Readonly<Record<string, Value | undefined>>): string {
  const block = blockOf(text, DOC_TYPE)
  if (block === undefined) return formatDoc(changes, text)
  const newline = text.slice(0, block.end).includes('\r\n') ? '\r\n' : '\n'
  const unwritten = new Set(Object.keys(changes))
  const written = (key: string): string[] => (unwritten.delete(key) ? linesOf(key, changes[key]) : [])
  let isReplaced = false
  const lines = text
    .slice(block.start, block.end)
    .replace(/\r?\n$/, '')
    .split(/\r?\n/)
    .flatMap((line) => {
      const typed = FIELD.exec(line)?.[1]
      if (typed === undefined) return isReplaced && /^\s|^-\s/.test(line) ? [] : [line]
      isReplaced = Object.hasOwn(changes, keyOf(typed))
      return isReplaced ? written(keyOf(typed)) : [line]
    })
  const head = [...lines, ...[...unwritten].flatMap(written), ''].join(newline)
  return text.slice(0, block.start) + head + text.slice(block.end)
}

function blockOf(text: string, telltale: RegExp | null): Block | undefined {
  const start = OPENING.exec(text)?.[0].length
  const inside = start ?? (telltale ? text.search(telltale) : -1)
  if (inside === -1) return undefined
  const closing = CLOSING.exec(text.slice(inside))
  const end = closing === null ? text.length : inside + closing.index
  return {start: start ?? 0, end, body: end + (closing?.[0].length ?? 0)}
}

export function keyOf(typed: string): string {
  return typed.toLowerCase().replace(/[- ]/g, '_')
}

function linesOf(key: string, value: Value | undefined): string[] {
  if (value === undefined) return []
  if (Array.isArray(value)) return value.length === 0 ? [] : [`${key}:`, ...value.map((item) => `  - ${scalar(item)}`)]
  return [`${key}: ${typeof value === 'string' ? scalar(value) : oneLineJson(value)}`]
}

/** Quoted unless the plugin and a YAML parser would both read it back as this very text. */
function scalar(text: string): string {
  const isPlain = /^[A-Za-z][\w+./>@ -]*$/.test(text) && !/ $|^(?:true|false|null|none|yes|no|on|off)$/i.test(text)
  return isPlain ? text : oneLineJson(text)
}

function oneLineJson(value: unknown): string {
  return JSON.stringify(value).replace(/[\u0085\u2028\u2029]/g, ' ')
}
