import type {Node} from 'web-tree-sitter'
import type {Mutator} from '../language.ts'
import type {Edit} from '../mutant.ts'
import {field, operationOf, partsOf, replace, withoutParentheses} from './nodes.ts'

/** Writes a condition that always has `value`, in place of the text of another. */
export type Force = (value: boolean, condition: string) => string

const BRANCHES = /^(?:if_(?:statement|expression|clause)|elif_clause|ternary_expression|conditional_expression)$/
// What an operand is forced to so that it drops out of the operation.
const NEUTRAL: Readonly<Record<string, boolean>> = {'&&': true, and: true, '||': false, or: false}
// A test that catches `<` moved to `<=` also catches it forced to true, so only the first mutant is made.
const IMPLIED_BY_BOUNDARY: Readonly<Record<string, boolean>> = {'<': true, '>': true, '<=': false, '>=': false}
// Forcing one of these would leave the name that it binds undefined.
const BINDINGS = ['let_condition', 'named_expression']

/** Takes a branch always, and never. Of `a && b`, each operand is dropped in turn. */
export function forceCondition(force: Force): Mutator {
  const forced = (node: Node, values: readonly boolean[]): Edit[] => {
    const inner = withoutParentheses(node)
    const operation = operationOf(inner)
    const operator = operation?.operator.type ?? ''
    const neutral = NEUTRAL[operator]
    const whole = values
      .filter((value) => value !== neutral && value !== IMPLIED_BY_BOUNDARY[operator])
      .flatMap((value) => replace(inner, 'condition', force(value, inner.text)))
    if (operation === undefined || neutral === undefined) return whole
    return [...whole, ...forced(operation.left, [neutral]), ...forced(operation.right, [neutral])]
  }
  return (branch) => {
    const condition = conditionOf(branch)
    if (condition === undefined || condition.descendantsOfType(BINDINGS).length > 0) return []
    return forced(condition, [true, false]).map((edit) => (branch.type === 'if_clause' ? asFilter(edit) : edit))
  }
}

/** Whether a node is a branch's condition, or one of the operands that `forceCondition` reaches in it. */
export function isInCondition(node: Node): boolean {
  const {parent} = node
  if (parent === null) return false
  if (conditionOf(parent)?.id === node.id) return true
  const isTransparent = parent.type === 'parenthesized_expression' || isLogical(parent)
  return isTransparent && isInCondition(parent)
}

function isLogical(node: Node): boolean {
  return Object.hasOwn(NEUTRAL, operationOf(node)?.operator.type ?? '')
}

function conditionOf(node: Node): Node | undefined {
  if (!BRANCHES.test(node.type)) return undefined
  // Python names no field in `a if b else c`, nor in a comprehension's `if b`.
  return field(node, 'condition') ?? partsOf(node)[node.type === 'if_clause' ? 0 : 1]
}

function asFilter(edit: Edit): Edit {
  return {...edit, kind: 'filter'}
}
