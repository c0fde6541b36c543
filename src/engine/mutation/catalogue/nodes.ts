// Ways to read a syntax tree that hold for every grammar.
import type {Node} from 'web-tree-sitter'
import type {Edit, Kind} from '../mutant.ts'

const CALLS = new Set(['call_expression', 'call', 'method_invocation', 'macro_invocation'])
const STRING = /^(?:(?:(?:interpreted|raw)_)?string(?:_literal)?|template_string|concatenated_string)$/

/** The edit that puts `text` in place of a node. There is none if the node is missing, or reads so already. */
export function replace(node: Node | null | undefined, kind: Kind, text: string): Edit[] {
  if (!node || node.text === text) return []
  return [{kind, line: lineOf(node), start: node.startIndex, end: node.endIndex, text}]
}

/** The edit that replaces the first match of `pattern` within a node. */
export function replaceWithin(node: Node, pattern: RegExp, kind: Kind, text: string): Edit[] {
  const match = pattern.exec(node.text)
  if (match === null || match[0] === text) return []
  const start = node.startIndex + match.index
  return [{kind, line: lineOf(node), start, end: start + match[0].length, text}]
}

export function asLastResort(edits: readonly Edit[]): Edit[] {
  return edits.map((edit) => ({...edit, isLastResort: true}))
}

export function lineOf(node: Node): number {
  return node.startPosition.row + 1
}

export function field(node: Node | null | undefined, name: string): Node | undefined {
  return node?.childForFieldName(name) ?? undefined
}

/** The named children, less comments. */
export function partsOf(node: Node | null | undefined): Node[] {
  return node?.namedChildren.filter((child) => !isComment(child)) ?? []
}

export function isComment(node: Node): boolean {
  return node.type.endsWith('comment')
}

export function isString(node: Node | undefined): boolean {
  return node !== undefined && STRING.test(node.type)
}

export function withoutParentheses(node: Node): Node {
  const [inner] = node.type === 'parenthesized_expression' ? partsOf(node) : []
  return inner === undefined ? node : withoutParentheses(inner)
}

/** The nearest node around this one whose type matches. */
export function enclosing(node: Node, type: RegExp): Node | undefined {
  const {parent} = node
  if (parent === null) return undefined
  return type.test(parent.type) ? parent : enclosing(parent, type)
}

export interface Operation {
  readonly left: Node
  readonly operator: Node
  readonly right: Node
}

/** Reads `a + b`, `a and b` or `a += b`. A chain such as Python's `a < b < c` is none. */
export function operationOf(node: Node): Operation | undefined {
  if (!/binary|boolean_operator|comparison_operator|assignment/.test(node.type)) return undefined
  const [left, operator, right, more] = node.children.filter((child) => !isComment(child))
  return left && operator && right && !more ? {left, operator, right} : undefined
}

export interface Call {
  /** All that stands before the arguments, such as `this.log.info`. */
  readonly callee: string
  /** Its last name. */
  readonly name: Node
  /** What stands before that name, if it is a method. */
  readonly receiver: Node | undefined
  readonly args: readonly Node[]
}

export function callOf(node: Node | undefined): Call | undefined {
  if (node === undefined || !CALLS.has(node.type)) return undefined
  const list = field(node, 'arguments') ?? node.lastNamedChild
  // Java has the receiver and the name on the call itself.
  const target = field(node, 'function') ?? field(node, 'macro') ?? node
  const name = ['property', 'attribute', 'field', 'name'].map((each) => field(target, each)).find(Boolean) ?? target
  const receiver = ['object', 'operand', 'value'].map((each) => field(target, each)).find(Boolean)
  const callee = node.text.slice(0, (list?.startIndex ?? node.endIndex) - node.startIndex)
  return {callee, name, receiver, args: partsOf(list)}
}
