import javascriptGrammar from 'tree-sitter-javascript/tree-sitter-javascript.wasm' with {type: 'file'}
import tsxGrammar from 'tree-sitter-typescript/tree-sitter-tsx.wasm' with {type: 'file'}
import typescriptGrammar from 'tree-sitter-typescript/tree-sitter-typescript.wasm' with {type: 'file'}
import type {Node} from 'web-tree-sitter'
import {dropLastKey, dropLink, isLogging, skipJump, skipStep, swapExtreme, swapSteps} from '../catalogue/calls.ts'
import {forceCondition} from '../catalogue/conditions.ts'
import {callOf, enclosing, field, operationOf, partsOf, replace} from '../catalogue/nodes.ts'
import {blankConcatenated, dropNegation, swapOperator} from '../catalogue/operators.ts'
import {alterInitialValue, alterStyle, type Constants, substituteConstant} from '../catalogue/values.ts'
import type {Language} from '../language.ts'
import type {Edit} from '../mutant.ts'

const FUNCTION = /function|method_definition/
const NOT_CODE = /^(?:import_statement|decorator|type_\w+|(?:interface|ambient|enum)_declaration)$/
const ENTRY_GUARD = /import\.meta\.(?:vitest|main)|require\.main\b/

const CONSTANTS: Constants = [
  [/^: (?:Promise<)?number>?$/, '0'],
  [/^: (?:Promise<)?string>?$/, "''"],
  [/^: (?:Promise<)?boolean>?$/, 'false'],
  [/\[\]>?$/, '[]'],
  [/^/, 'undefined'],
]

export const javascript: Language = {
  name: 'JavaScript',
  grammar: javascriptGrammar,
  files: /\.(?:[cm]?js|jsx)$/,
  shebang: /\b(?:node|bun)\b/,
  stacks: ['Node', 'Deno'],
  refusal:
    /\berror TS\d+:|\bTS\d+ \[ERROR\]|\bTypeCheckError: |Transform failed|\[PARSE_ERROR\]|^✖ \d+ problems? \(|^Found (?:\d+ warnings? and )?[1-9]\d* errors?\b|^ +✖ +\d+:\d+ |^\S*standard: |Code style issues found/m,
  isOffLimits: (node) =>
    NOT_CODE.test(node.type) ||
    isLogging(node) ||
    (node.type === 'if_statement' && ENTRY_GUARD.test(field(node, 'condition')?.text ?? '')) ||
    // The wording of an error.
    node.parent?.type === 'throw_statement',
  mutators: {
    if_statement: [forceCondition(String)],
    ternary_expression: [forceCondition(String)],
    binary_expression: [(node) => dropTieBreak(node) ?? swapOperator(node), blankConcatenated],
    augmented_assignment_expression: [swapOperator],
    unary_expression: [dropNegation],
    return_statement: [(node) => returned(partsOf(node)[0], enclosing(node, FUNCTION)), skipJump(';')],
    break_statement: [skipJump(';')],
    continue_statement: [skipJump(';')],
    arrow_function: [expressionBody],
    pair: [computedField],
    variable_declarator: [alterInitialValue],
    throw_statement: [(node) => replace(node, 'error', enclosing(node, FUNCTION) ? 'return;' : ';')],
    expression_statement: [skipStep(() => ';'), swapSteps],
    call_expression: [dropLink(/^filter$/, 'filter'), swapExtreme],
    template_substitution: [
      (node) => (node.parent?.parent?.type === 'call_expression' ? [] : replace(node, 'template', '')),
    ],
    string: [alterStyle],
  },
}

export const typescript: Language = {
  ...javascript,
  name: 'TypeScript',
  grammar: typescriptGrammar,
  files: /\.[cm]?ts$/,
  shebang: /\b(?:tsx|ts-node|deno)\b/,
}

export const tsx: Language = {...typescript, grammar: tsxGrammar, files: /\.tsx$/, shebang: undefined}

function returned(value: Node | undefined, from: Node | undefined): Edit[] {
  return substituteConstant(value, CONSTANTS, field(from, 'return_type')?.text)
}

/** `const twice = (x) => double(x)`. A callback's value is checked through the call that takes it. */
function expressionBody(arrow: Node): Edit[] {
  const body = field(arrow, 'body')
  return arrow.parent?.type === 'variable_declarator' && body?.type !== 'statement_block' ? returned(body, arrow) : []
}

function computedField(pair: Node): Edit[] {
  const value = field(pair, 'value')
  const isComputed = value !== undefined && /^(?:call|member|subscript|await)_expression$/.test(value.type)
  return isComputed && enclosing(pair, FUNCTION) ? substituteConstant(value, CONSTANTS) : []
}

/** `a.rank - b.rank || a.id - b.id` in a comparator. Undefined for any other operation. */
function dropTieBreak(node: Node): Edit[] | undefined {
  const operation = operationOf(node)
  if (operation?.operator.text !== '||') return undefined
  const sort = callOf(enclosing(node, FUNCTION)?.parent?.parent ?? undefined)
  const isComparator = /^(?:sort|toSorted)$/.test(sort?.name.text ?? '')
  return isComparator ? dropLastKey([operation.left, operation.right]) : undefined
}
