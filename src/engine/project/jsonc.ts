import {
  findNodeAtLocation,
  type JSONPath,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
  visit,
} from 'jsonc-parser'

const LENIENT = {allowTrailingComma: true}

export type JsoncResult = {readonly value: unknown} | {readonly error: string; readonly offset: number}

/** Parses JSON as people type it, with comments and trailing commas. */
export function parseJsonc(text: string): JsoncResult {
  const errors: ParseError[] = []
  let value: unknown
  try {
    value = parse(text, errors, LENIENT)
  } catch (error) {
    if (error instanceof RangeError) return {error: 'it nests too deeply', offset: 0}
    throw error
  }
  const [first] = errors
  if (first === undefined) return {value}
  const what = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&')
  const near = /^[^\r\n]{1,30}/.exec(text.slice(first.offset))?.[0]
  // A no-break space or a curly quote looks like the real thing.
  const code = near?.codePointAt(0) ?? 0
  const odd = code > 0x7e ? ` U+${code.toString(16).toUpperCase().padStart(4, '0')}` : ''
  return {error: `${what.toLowerCase()}${odd} at ${near ?? 'the end'}`, offset: first.offset}
}

/** Finds where a value was typed, or else the nearest one around it. */
export function jsoncLocator(text: string): (path: JSONPath) => number {
  const tree = parseTree(text, [], LENIENT)
  const locate = (path: JSONPath): number =>
    tree === undefined ? 0 : (findNodeAtLocation(tree, [...path])?.offset ?? locate(path.slice(0, -1)))
  return locate
}

/** The keys that an object has twice. JSON keeps only the last. */
export function repeatedKeys(text: string): {key: string; offset: number}[] {
  const repeated: {key: string; offset: number}[] = []
  const objects: Set<string>[] = []
  const onObjectProperty = (key: string, offset: number): void => {
    if (objects.at(-1)?.has(key)) repeated.push({key, offset})
    objects.at(-1)?.add(key)
  }
  visit(
    text,
    {onObjectBegin: () => objects.push(new Set()) > 0, onObjectEnd: () => objects.pop(), onObjectProperty},
    LENIENT,
  )
  return repeated
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split(/\r\n?|\n/).length
}
