import {findNodeAtLocation, type ParseErrorCode, parse, parseTree, printParseErrorCode, visit} from 'jsonc-parser'

const LENIENT = {allowTrailingComma: true}

export type JsoncResult = {readonly value: unknown} | {readonly error: string; readonly offset: number}

/** Parses JSON with comments and trailing commas. For one of werk's own formats, use `parseTypedJson`. */
export function parseJsonc(text: string): JsoncResult {
  // `parse` would go on after an error, and collect one for each token that follows.
  const onError = (error: ParseErrorCode, offset: number): never => {
    throw new SyntaxError(describe(text, error, offset), {cause: offset})
  }
  try {
    visit(text, {onError}, LENIENT)
    return {value: parse(text, [], LENIENT)}
  } catch (error) {
    if (error instanceof SyntaxError) return {error: error.message, offset: Number(error.cause)}
    if (error instanceof RangeError) return {error: 'it nests too deeply', offset: 0}
    throw error
  }
}

/**
 * Finds where a value was typed, or else the nearest one around it.
 * @public Its user loads it with `require`, which knip cannot follow.
 */
export function jsoncLocator(text: string): (path: readonly PropertyKey[]) => number {
  const tree = parseTree(text, [], LENIENT)
  const locate = (path: (string | number)[]): number =>
    tree === undefined ? 0 : (findNodeAtLocation(tree, [...path])?.offset ?? locate(path.slice(0, -1)))
  return (path) => locate(path.filter((step) => typeof step !== 'symbol'))
}

function describe(text: string, error: ParseErrorCode, offset: number): string {
  if (text.trim() === '') return 'it is empty'
  const near = /^[^\r\n]{1,30}/.exec(text.slice(offset))?.[0]
  if (near !== undefined && /^[“”„‘’']/.test(near)) return `only " quotes a text, at ${near}`
  if (near?.startsWith('```')) return 'a Markdown fence (```) is not JSON'
  const what = printParseErrorCode(error).replace(/\B[A-Z]/g, ' $&')
  // An unusual character may look like the real thing.
  const code = near?.codePointAt(0) ?? 0
  const odd = code > 0x7e ? ` U+${code.toString(16).toUpperCase().padStart(4, '0')}` : ''
  return `${what.toLowerCase()}${odd} at ${near ?? 'the end'}`
}
