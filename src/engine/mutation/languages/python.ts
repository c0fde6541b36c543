import grammar from 'tree-sitter-python/tree-sitter-python.wasm' with {type: 'file'}
import type {Node} from 'web-tree-sitter'
import {dropLastKey, dropLink, isLogging, skipJump, skipStep, swapExtreme, swapSteps} from '../catalogue/calls.ts'
import {forceCondition} from '../catalogue/conditions.ts'
import {enclosing, field, partsOf, replace} from '../catalogue/nodes.ts'
import {blankConcatenated, dropNegation, swapOperator} from '../catalogue/operators.ts'
import {alterInitialValue, type Constants, substituteConstant} from '../catalogue/values.ts'
import type {Language} from '../language.ts'
import type {Edit} from '../mutant.ts'

const FUNCTION = /^function_definition$/
const NOT_CODE = /^(?:type|decorator|assert_statement|format_specifier|import_\w+)$/
const ENTRY_GUARD = /\b(?:__name__|TYPE_CHECKING)\b/

const CONSTANTS: Constants = [
  [/^(?:int|float)$/, '0'],
  [/^str$/, '""'],
  [/^bool$/, 'False'],
  [/^list\b/i, '[]'],
  [/^dict\b/i, '{}'],
  [/^/, 'None'],
]

const condition = forceCondition((value) => (value ? 'True' : 'False'))

export const python: Language = {
  name: 'Python',
  grammar,
  files: /\.py$/,
  shebang: /\bpython/,
  stacks: ['Python'],
  refusal:
    /^(?:E +)?(?:Syntax|Indentation)Error: |^Found \d+ errors?\b|^\S+\.py:\d+:\d+: [A-Z]\d{3,4}\b|^[Ww]ould reformat\b/m,
  isOffLimits: (node) =>
    NOT_CODE.test(node.type) ||
    isLogging(node) ||
    (node.type === 'if_statement' && ENTRY_GUARD.test(field(node, 'condition')?.text ?? '')) ||
    (node.type === 'assignment' && ENTRY_GUARD.test(field(node, 'left')?.text ?? '')) ||
    node.parent?.type === 'raise_statement',
  mutators: {
    if_statement: [condition],
    elif_clause: [condition],
    conditional_expression: [condition],
    if_clause: [condition],
    comparison_operator: [swapOperator, moveChainedBoundaries],
    boolean_operator: [swapOperator],
    binary_operator: [swapOperator, blankConcatenated],
    augmented_assignment: [swapOperator],
    not_operator: [dropNegation],
    return_statement: [returned, skipJump('pass')],
    break_statement: [skipJump('pass')],
    continue_statement: [skipJump('pass')],
    pair: [computedField],
    assignment: [alterInitialValue],
    raise_statement: [swallowError],
    expression_statement: [skipStep(() => 'pass'), swapSteps],
    call: [dropLink(/^(?:filter|exclude|where)$/, 'filter'), swapExtreme],
    keyword_argument: [dropTieBreak],
    interpolation: [(node) => replace(node, 'template', '')],
  },
}

function returned(statement: Node): Edit[] {
  return substituteConstant(
    partsOf(statement)[0],
    CONSTANTS,
    field(enclosing(statement, FUNCTION), 'return_type')?.text,
  )
}

function computedField(pair: Node): Edit[] {
  const value = field(pair, 'value')
  const isComputed = value !== undefined && /^(?:call|attribute|subscript)$/.test(value.type)
  return isComputed && enclosing(pair, FUNCTION) ? substituteConstant(value, CONSTANTS) : []
}

function swallowError(statement: Node): Edit[] {
  if (statement.text.includes('NotImplementedError')) return []
  return replace(statement, 'error', enclosing(statement, FUNCTION) ? 'return' : 'pass')
}

/** `0 <= x < 10`. */
function moveChainedBoundaries(comparison: Node): Edit[] {
  const operators = comparison.childrenForFieldName('operators')
  if (operators.length < 2) return []
  return operators
    .filter(({text}) => /^[<>]=?$/.test(text))
    .flatMap((each) => replace(each, 'boundary', each.text.length === 1 ? `${each.text}=` : each.text.slice(0, 1)))
}

/** `key=lambda row: (row.rank, row.name)`. */
function dropTieBreak(argument: Node): Edit[] {
  const keys = field(field(argument, 'value'), 'body')
  return field(argument, 'name')?.text === 'key' && keys?.type === 'tuple' ? dropLastKey(partsOf(keys)) : []
}
