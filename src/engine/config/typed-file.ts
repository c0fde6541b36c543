import {type Document, isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument} from 'yaml'
import * as z from 'zod'
import {messageOf, WerkError} from '../errors.ts'
import {didYouMean} from '../suggest.ts'
import {CONFLICT_MARKER, CONFLICT_WORDS} from './conflicts.ts'

const MOST_ALIASES = 100
const MOST_PROBLEMS_SHOWN = 10

/** An object whose keys may be typed in any letter case, with or without `-` and `_`. Any other key is an error. */
export function typedObject<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodType<z.output<z.ZodObject<Shape>>, unknown> {
  const keys = Object.keys(shape)
  const strict = z.strictObject(shape, {
    error: (issue) => {
      if (issue.code !== 'unrecognized_keys') return undefined
      const [typed = ''] = issue.keys
      const guess = didYouMean(typed, keys)
      const quoting = typed.includes(' ') ? '. If it is text with a colon, put it in quotes' : ''
      return `unknown key "${typed}"; ${guess ? `did you mean "${guess}"?` : `the keys here are ${keys.join(', ')}${quoting}`}`
    },
  })
  return z.preprocess((value, context) => {
    if (value === null || value === undefined) return {}
    if (typeof value !== 'object' || Array.isArray(value)) return value
    const known = new Map<string, unknown>()
    for (const [typed, member] of Object.entries(value)) {
      const key = keys.find((each) => fold(each) === fold(typed)) ?? typed
      if (known.has(key)) context.addIssue({code: 'custom', path: [typed], message: `"${key}" is given twice`})
      known.set(key, member ?? undefined)
    }
    return Object.fromEntries(known)
  }, strict)
}

/** Parses YAML that a person typed. Each problem is reported with its line. */
export function parseTypedYaml<T>(text: string, file: string, schema: z.ZodType<T>, hint: string): T {
  const lineCounter = new LineCounter()
  const fail = (problems: readonly {offset: number; message: string}[]): never => {
    const lines = problems.map(({offset, message}) => `${file}:${lineCounter.linePos(offset).line || 1}: ${message}`)
    const reason = lines.slice(1, MOST_PROBLEMS_SHOWN).join('\n') || undefined
    throw new WerkError(lines[0] ?? file, {code: 'invalid-config', reason, hint})
  }

  // In a block of text, or as a key, it would even be valid YAML.
  const marker = text.search(CONFLICT_MARKER)
  const document = parseDocument(text.replace(/\r(?!\n)/g, '\n'), {lineCounter, prettyErrors: false, merge: true})
  if (marker >= 0) fail([{offset: marker, message: CONFLICT_WORDS}])
  const errors = document.errors.map(({pos, message}) => ({offset: pos[0], message}))
  if (errors.length > 0) fail([...pastedIn(text), ...errors])
  let value: unknown
  try {
    keepVariablesAsTyped(document)
    value = document.toJS({maxAliasCount: MOST_ALIASES})
  } catch (error) {
    fail([{offset: 0, message: messageOf(error)}])
  }

  const parsed = schema.safeParse(value)
  if (parsed.success) return parsed.data
  // A misspelt key comes first, since it explains the one that is missing.
  const isUnknownKey = ({code}: z.core.$ZodIssue): number => Number(code === 'unrecognized_keys')
  return fail(
    parsed.error.issues
      .toSorted((a, b) => isUnknownKey(b) - isUnknownKey(a))
      .map((issue) => ({
        offset: offsetOf(document, issue.code === 'unrecognized_keys' ? [...issue.path, ...issue.keys] : issue.path),
        message: [
          z.core.toDotPath(issue.path),
          issue.message.replace(/^Invalid input: /, '').replace(/^expected \w+, received undefined$/, 'is missing'),
        ]
          .filter(Boolean)
          .join(': '),
      })),
  )
}

/** What comes along when YAML is copied from a page. The parser's own words for these name no cause. */
function pastedIn(text: string): {offset: number; message: string}[] {
  return [
    {offset: text.search(/^\s*\/[/*]/m), message: 'a comment has to start with #, or be left out'},
    {offset: text.search(/^```/m), message: 'a Markdown fence (```) is not YAML'},
    {offset: text.search(/(?:^ *|[:-])\u00a0/m), message: 'a no-break space stands where YAML needs a plain one'},
  ].filter(({offset}) => offset >= 0)
}

/** The value of a variable is text. YAML would read `1.10` as 1.1, and `007` as 7. */
function keepVariablesAsTyped(document: Document): void {
  const variables = isMap(document.contents) && document.contents.items.find(({key}) => fold(String(key)) === 'env')
  if (!variables || !isMap(variables.value)) return
  for (const pair of variables.value.items) {
    const node = isAlias(pair.value) ? pair.value.resolve(document)?.clone() : pair.value
    if (isScalar(node)) pair.value = Object.assign(node, {value: node.source ?? node.value})
  }
}

function fold(key: string): string {
  return key.toLowerCase().replace(/[-_ ]/g, '')
}

/** Where the deepest key of `path` that the document has was typed. */
function offsetOf(document: Document, path: readonly PropertyKey[]): number {
  let node: unknown = document.contents
  let offset = 0
  for (const step of path) {
    const item = isSeq(node) ? node.items[Number(step)] : undefined
    if (isNode(item)) {
      offset = item.range?.[0] ?? offset
      node = item
      continue
    }
    if (!isMap(node)) break
    const pair = node.items.find(({key}) => isScalar(key) && fold(String(key.value)) === fold(String(step)))
    if (!isNode(pair?.key)) break
    offset = pair.key.range?.[0] ?? offset
    node = pair.value
  }
  return offset
}
