// In order of preference. A fence that no JSON follows may be prose about fences, so it comes last.
const OPENINGS = [
  /(?:```|~~~)[ \t]*json\w*(?:[^\r\n]*[\r\n])?(?=\s*[{[/])/i,
  /(?:```|~~~)\w*(?=\s*\{)/,
  /^(?=\s*\{)/,
  /(?:```|~~~)[ \t]*json.*/i,
]
// Strings and comments are tokens too, so that a bracket or a fence inside one is not taken for one.
const TOKEN = /"(?:[^"\\\r\n]|\\.)*"|\/\/[^\r\n`]*|```|~~~|[[\]{}]/g

export const MAX_NESTING = 32

export interface JsonBlock {
  readonly start: number
  readonly end: number
  /** The JSON nests too deeply at `end`. Parsers recurse, so this is found out before they run. */
  readonly isTooDeep: boolean
}

/** Where the JSON of a declaration is. A fence that is never closed runs to the end. */
export function findJsonBlock(markdown: string): JsonBlock | undefined {
  const opening = OPENINGS.find((pattern) => pattern.test(markdown))?.exec(markdown)
  if (!opening) return undefined
  const start = opening.index + opening[0].length
  let depth = 0
  TOKEN.lastIndex = start
  for (let match = TOKEN.exec(markdown); match !== null; match = TOKEN.exec(markdown)) {
    const token = match[0]
    if (token === '{' || token === '[') depth += 1
    else if (token === '}' || token === ']') depth -= 1
    const isTooDeep = depth > MAX_NESTING
    if (isTooDeep || token === '```' || token === '~~~') return {start, end: match.index, isTooDeep}
  }
  return {start, end: markdown.length, isTooDeep: false}
}
