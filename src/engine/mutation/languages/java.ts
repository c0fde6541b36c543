import grammar from 'tree-sitter-java/tree-sitter-java.wasm' with {type: 'file'}
import type {Node} from 'web-tree-sitter'
import {dropLink, isLogging, skipJump, skipStep, swapExtreme, swapSteps} from '../catalogue/calls.ts'
import {forceCondition} from '../catalogue/conditions.ts'
import {callOf, enclosing, field, isString, partsOf, replace, replaceWithin} from '../catalogue/nodes.ts'
import {blankConcatenated, dropNegation, swapOperator} from '../catalogue/operators.ts'
import {alterInitialValue, type Constants, constantOf, substituteConstant} from '../catalogue/values.ts'
import type {Language, Mutator} from '../language.ts'
import type {Edit} from '../mutant.ts'

const FUNCTION = /^(?:(?:method|(?:compact_)?constructor)_declaration|lambda_expression)$/

const CONSTANTS: Constants = [
  [/^(?:int|long|short|byte|char|float|double)$/, '0'],
  [/^[bB]oolean$/, 'false'],
  [/^String$/, '""'],
  [/^List\b/, 'java.util.List.of()'],
  [/^Optional\b/, 'java.util.Optional.empty()'],
  [/./, 'null'],
]

export const java: Language = {
  name: 'Java',
  grammar,
  files: /\.java$/,
  stacks: ['Maven', 'Gradle'],
  refusal: /COMPILATION ERROR|Compilation fail|\.java:\d+: error: |Failed to execute goal \S+:(?:checkstyle|spotless)-/,
  isOffLimits: (node) =>
    /annotation$|^(?:assert_statement|import_declaration)$/.test(node.type) ||
    isLogging(node) ||
    (node.type === 'variable_declarator' && node.text.startsWith('serialVersionUID')) ||
    node.parent?.type === 'throw_statement',
  mutators: {
    if_statement: [forceCondition(String)],
    ternary_expression: [forceCondition(String)],
    binary_expression: [swapOperator, blankConcatenated],
    assignment_expression: [swapOperator],
    unary_expression: [dropNegation],
    return_statement: [(node) => substituteConstant(partsOf(node)[0], CONSTANTS, returnType(node)), skipJump(';')],
    break_statement: [skipJump(';')],
    continue_statement: [skipJump(';')],
    variable_declarator: [alterInitialValue],
    throw_statement: [inBlocks(swallowError)],
    expression_statement: [inBlocks(skipStep(() => ';')), swapSteps],
    method_invocation: [
      dropLink(/^filter$/, 'filter'),
      dropLink(/^thenComparing/, 'tie-break'),
      swapExtreme,
      alterFormat,
    ],
  },
}

/** `case 1 -> step();` takes neither a `return` nor an empty statement. */
function inBlocks(mutator: Mutator): Mutator {
  return (statement) => (statement.parent?.type === 'switch_rule' ? [] : mutator(statement))
}

function returnType(statement: Node): string {
  return field(enclosing(statement, FUNCTION), 'type')?.text ?? ''
}

function swallowError(statement: Node): Edit[] {
  const type = returnType(statement)
  if (type === '') return replace(statement, 'error', ';')
  return replace(statement, 'error', type === 'void' ? 'return;' : `return ${constantOf(CONSTANTS, type)};`)
}

function alterFormat(node: Node): Edit[] {
  const call = callOf(node)
  const format = /^format(?:ted)?$/.test(call?.name.text ?? '')
    ? [call?.receiver, ...(call?.args ?? [])].find(isString)
    : undefined
  // %h takes any value, and prints its hash code instead.
  return format ? replaceWithin(format, /(?<!%)%[\d.,+-]*[sf]/, 'template', '%h') : []
}
