// In order of preference. A fence that no JSON follows may be prose about fences, so it comes last.
const OPENINGS = [
  /(?:```|~~~)[ \t]*json\w*(?:[^\r\n]*[\r\n])?(?=\s*[{[/])/i,
  /(?:```|~~~)\w*(?=\s*\{)/,
  /^(?=\s*\{)/,
  /(?:```|~~~)[ \t]*json.*/i,
]
const STRING = /"(?:[^"\\\r\n]|\\.)*"/.source
const STRING_OR_FENCE = new RegExp(`${STRING}|\`\`\`|~~~`, 'g')
const STRING_OR_BRACKET = new RegExp(`${STRING}|[[\\]{}]`, 'g')

/** Where the JSON of a declaration is. A fence that is never closed runs to the end. */
export function findJsonBlock(markdown: string): {readonly start: number; readonly end: number} | undefined {
  const opening = OPENINGS.values()
    .map((pattern) => pattern.exec(markdown))
    .find((match) => match !== null)
  if (opening === undefined) return undefined
  const start = opening.index + opening[0].length
  const tokens = markdown.slice(start).matchAll(STRING_OR_FENCE)
  const closing = tokens.find(([token]) => !token.startsWith('"'))
  return {start, end: closing === undefined ? markdown.length : start + closing.index}
}

/** The offset at which JSON first nests deeper than `most`. Parsers recurse, so this is asked before they run. */
export function tooDeepAt(json: string, most: number): number | undefined {
  let depth = 0
  for (const {0: token, index} of json.matchAll(STRING_OR_BRACKET)) {
    if (token === '}' || token === ']') depth -= 1
    else if (token.length === 1 && ++depth > most) return index
  }
  return undefined
}
