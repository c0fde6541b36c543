// JSON as people type it. The hook reads it before every tool call, so the lenient parser is loaded only when needed.
import {tryJson} from '../values.ts'
import {braceExcess} from './braces.ts'
import {
  type Flaw,
  type Mistake,
  MOST_MISTAKES_SHOWN,
  refusal,
  refuseDamage,
  refuseExcess,
  type TypedFile,
} from './file.ts'

const MOST_VALUES = 200_000
/** JSON has no comments, so people write remarks as keys. */
export const REMARK = /^(?:[_$#/]|(?:comment|description|note|remark|title)s?$)/i

// Strings and comments are tokens too, so that a bracket or a fence inside one is not taken for one.
const STRING = /"[^"\\\r\n]*(?:\\.[^"\\\r\n]*)*"?/.source
const TOKEN = new RegExp(String.raw`(${STRING})(\s*:)?|//(?:(?!\`\`\`).)*|/\*[^]*?(?:\*/|$)|\`\`\`|~~~|[[\]{},]`, 'g')
const PASTED_SPACE = new RegExp(`${STRING}|(\u00a0)`, 'g')

export interface TypedJson {
  readonly value: unknown
  /** Where the JSON ends in the file. */
  readonly end: number
  /** The first `most` flaws, each at the offset of its value, or else of the nearest one around it. */
  locate<Each extends Flaw>(flaws: readonly Each[], most?: number): (Each & Mistake)[]
}

export interface JsonOptions {
  /** Where the JSON starts, in a Markdown file. It then ends at the next fence. */
  readonly start?: number
  readonly mostValues?: number
}

/** Comments, trailing commas and no-break spaces are passed over. A key that is given twice is refused. */
export function parseTypedJson(file: TypedFile, options: JsonOptions = {}): TypedJson {
  refuseDamage(file)
  const {end, lostKeys} = survey(file, options)
  const {start = 0} = options
  const typed = file.text.slice(start, end)
  const json = typed.includes('\u00a0') ? typed.replace(PASTED_SPACE, (all, space) => (space ? ' ' : all)) : typed
  const strict = tryJson(json)
  const parsed = strict === undefined ? jsonc().parseJsonc(json) : {value: strict}
  if ('error' in parsed)
    throw refusal(file, [{offset: start + parsed.offset, message: `the JSON is broken: ${parsed.error}`}])
  if (lostKeys.length > 0) throw refusal(file, lostKeys)
  const locate: TypedJson['locate'] = (flaws, most = MOST_MISTAKES_SHOWN) => {
    if (flaws.length === 0) return []
    const offsetOf = jsonc().jsoncLocator(json)
    return flaws.slice(0, most).map((flaw) => ({...flaw, offset: start + offsetOf(flaw.path)}))
  }
  const excess = braceExcess(json, parsed.value)
  if (excess.length > 0) throw refusal(file, locate(excess))
  return {value: parsed.value, end, locate}
}

/** One pass before any parser's. It holds the limits, and finds the keys that a parser would drop without a word. */
function survey(file: TypedFile, {start, mostValues = MOST_VALUES}: JsonOptions): {end: number; lostKeys: Mistake[]} {
  const lostKeys: Mistake[] = []
  const open: {keys: Set<string> | undefined; items: number}[] = []
  let values = 0
  TOKEN.lastIndex = start ?? 0
  for (let match = TOKEN.exec(file.text); match !== null; match = TOKEN.exec(file.text)) {
    const {0: token, 1: quoted, 2: colon, index: offset} = match
    const inner = open.at(-1)
    if (quoted !== undefined && colon !== undefined) {
      const key = quoted.includes('\\') ? String(tryJson(quoted)) : quoted.slice(1, -1)
      if (key === '__proto__') lostKeys.push({offset, message: '"__proto__" cannot be a key'})
      else if (inner?.keys?.has(key) && !REMARK.test(key)) lostKeys.push({offset, message: `"${key}" is given twice`})
      inner?.keys?.add(key)
    } else if (token === '{' || token === '[' || token === ',') {
      if (token !== ',') open.push({keys: token === '{' ? new Set() : undefined, items: 1})
      else if (inner && !inner.keys) inner.items += 1
      refuseExcess(file, offset, open.length, inner?.items ?? 0)
      if (++values > mostValues) throw refusal(file, [{offset, message: `it has more than ${mostValues} values`}])
    } else if (token === '}' || token === ']') open.pop()
    else if (start !== undefined && (token === '```' || token === '~~~')) return {end: offset, lostKeys}
  }
  return {end: file.text.length, lostKeys}
}

function jsonc(): typeof import('./jsonc.ts') {
  return require('./jsonc.ts')
}
