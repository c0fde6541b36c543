import {findNodeAtLocation, type JSONPath, type ParseError, parse, parseTree, printParseErrorCode} from 'jsonc-parser'

const LENIENT = {allowTrailingComma: true}

export type JsoncResult = {readonly value: unknown} | {readonly error: string; readonly offset: number}

/** Parses JSON as people type it, with comments and trailing commas. */
export function parseJsonc(text: string): JsoncResult {
  const errors: ParseError[] = []
  const value: unknown = parse(text, errors, LENIENT)
  const [first] = errors
  if (first === undefined) return {value}
  const what = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&')
  const near = /^[^\r\n]{1,30}/.exec(text.slice(first.offset))?.[0]
  return {error: `${what.toLowerCase()} at ${near ?? 'the end'}`, offset: first.offset}
}

/** Finds where a value was typed, or else the nearest one around it. */
export function jsoncLocator(text: string): (path: JSONPath) => number {
  const tree = parseTree(text, [], LENIENT)
  const locate = (path: JSONPath): number =>
    tree === undefined ? 0 : (findNodeAtLocation(tree, [...path])?.offset ?? locate(path.slice(0, -1)))
  return locate
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split(/\r\n?|\n/).length
}
