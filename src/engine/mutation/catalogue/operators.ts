import type {Node} from 'web-tree-sitter'
import type {Edit} from '../mutant.ts'
import {isInCondition} from './conditions.ts'
import {isString, operationOf, partsOf, replace, withoutParentheses} from './nodes.ts'

const BOUNDARIES = pairs('< <=', '> >=', '-lt -le', '-gt -ge')
const LOGIC = pairs('== !=', '=== !==', '&& ||', 'and or', 'in not_in', 'is is_not')
const ARITHMETIC = new Map([...pairs('+ -', '* /', '+= -=', '*= /='), ['%', '*'], ['//', '*']])

/** Moves a comparison by one, or exchanges an operator for its opposite. */
export function swapOperator(node: Node): Edit[] {
  const operation = operationOf(node)
  if (operation === undefined) return []
  const {operator, right} = operation
  const swapped = (table: ReadonlyMap<string, string>, kind: Edit['kind']): Edit[] =>
    replace(operator, kind, table.get(operator.text) ?? operator.text)

  if (BOUNDARIES.has(operator.text)) return swapped(BOUNDARIES, 'boundary')
  if (LOGIC.has(operator.text)) return isInCondition(node) ? [] : swapped(LOGIC, 'operator')
  // `a+-b` must not become `a--b`.
  if (isText(node) || isLoopStep(node) || /^[+-]/.test(right.text)) return []
  return swapped(ARITHMETIC, 'operator')
}

/** In `"Dear " + name`, blanks the value. */
export function blankConcatenated(node: Node): Edit[] {
  const operation = operationOf(node)
  if (operation?.operator.text !== '+' || !isText(node)) return []
  return [operation.left, operation.right].flatMap((side) => (isText(side) ? [] : replace(side, 'template', '""')))
}

/** Drops a `!` or a `not`. */
export function dropNegation(node: Node): Edit[] {
  const [operand] = partsOf(node)
  const isSingle = /^(?:!(?!!)|not\b)/.test(node.text) && node.parent?.type !== node.type
  return operand && isSingle && !isInCondition(node) ? replace(node, 'operator', operand.text) : []
}

function isText(node: Node): boolean {
  const inner = withoutParentheses(node)
  const operation = operationOf(inner)
  if (operation === undefined || !/^(?:\+=?|[*%])$/.test(operation.operator.text)) return isString(inner)
  return isText(operation.left) || isText(operation.right)
}

/** Turning a `for` loop's step round only makes it endless, which tells nothing about the tests. */
function isLoopStep(node: Node): boolean {
  return node.type.includes('assignment') && /^for_/.test(node.parent?.type ?? '')
}

/** A table that goes both ways. An underscore stands for a space. */
function pairs(...rows: readonly string[]): ReadonlyMap<string, string> {
  return new Map(
    rows.flatMap((row) => {
      const [one = '', other = ''] = row.split(' ').map((word) => word.replace('_', ' '))
      return [[one, other] as const, [other, one] as const]
    }),
  )
}
