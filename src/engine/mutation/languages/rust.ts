import grammar from 'tree-sitter-rust/tree-sitter-rust.wasm' with {type: 'file'}
import type {Node} from 'web-tree-sitter'
import {dropLink, isLogging, skipJump, skipStep, swapExtreme, swapSteps} from '../catalogue/calls.ts'
import {forceCondition} from '../catalogue/conditions.ts'
import {
  asLastResort,
  callOf,
  enclosing,
  field,
  isComment,
  isString,
  partsOf,
  replace,
  replaceWithin,
} from '../catalogue/nodes.ts'
import {dropNegation, swapOperator} from '../catalogue/operators.ts'
import {alterInitialValue, type Constants, substituteConstant} from '../catalogue/values.ts'
import type {Language} from '../language.ts'
import type {Edit} from '../mutant.ts'

const FUNCTION = /^(?:function_item|closure_expression)$/
const TEST_ATTRIBUTE = /^#\[(?:cfg\((?:all\()?test\b|(?:\w+::)?(?:rs)?test\b|bench\b)/

const CONSTANTS: Constants = [
  [/^[iu](?:\d+|size)$/, '0'],
  [/^bool$/, 'false'],
  [/^Option\b/, 'None'],
  [/^(?:\w+::)*Result\b/, 'Ok(Default::default())'],
  // Nothing of these types can be made up.
  [/^(?!$|!|impl\b|&(?!(?:'\w+ )?(?:str|\[)))/, 'Default::default()'],
]

export const rust: Language = {
  name: 'Rust',
  grammar,
  files: /(?<!(?:^|\/)build)\.rs$/,
  stacks: ['Rust'],
  refusal: /^error: could not compile|^error\[E\d+\]|^Diff in .+\.rs\b/m,
  isOffLimits: (node) =>
    /^(?:attribute_item|use_declaration|macro_definition|\w+_type)$/.test(node.type) ||
    isLogging(node) ||
    isTestItem(node) ||
    // The wording of an error.
    (node.type === 'arguments' && callOf(node.parent ?? undefined)?.callee === 'Err'),
  mutators: {
    if_expression: [forceCondition(String)],
    binary_expression: [swapOperator],
    compound_assignment_expr: [swapOperator],
    unary_expression: [dropNegation],
    function_item: [tailExpression],
    return_expression: [(node) => returned(partsOf(node)[0], enclosing(node, FUNCTION)), skipJump(';')],
    break_expression: [skipJump(';')],
    continue_expression: [skipJump(';')],
    field_initializer: [computedField],
    const_item: [alterInitialValue],
    let_declaration: [alterInitialValue],
    try_expression: [(node) => replace(node.lastChild, 'error', '.unwrap_or_default()')],
    expression_statement: [skipStep(() => ';'), swapSteps],
    call_expression: [dropLink(/^filter$/, 'filter'), dropTieBreak, swapExtreme, swallowError],
    macro_invocation: [blankInserted],
  },
}

function isTestItem(node: Node): boolean {
  if (!node.type.endsWith('_item')) return false
  for (let above = node.previousNamedSibling; above; above = above.previousNamedSibling) {
    if (above.type !== 'attribute_item' && !isComment(above)) return false
    if (TEST_ATTRIBUTE.test(above.text)) return true
  }
  return false
}

function tailExpression(func: Node): Edit[] {
  const last = partsOf(field(func, 'body')).at(-1)
  const isValue = last !== undefined && !last.text.endsWith(';') && field(func, 'return_type') !== undefined
  return isValue ? returned(last, func) : []
}

function returned(value: Node | undefined, from: Node | undefined): Edit[] {
  return substituteConstant(value, CONSTANTS, field(from, 'return_type')?.text)
}

function computedField(initializer: Node): Edit[] {
  const value = field(initializer, 'value')
  const isComputed = value?.type === 'call_expression' && !/(?:new|default)\(\)$/.test(value.text)
  return isComputed ? asLastResort(replace(value, 'value', 'Default::default()')) : []
}

function dropTieBreak(node: Node): Edit[] {
  // A boolean has a `then` too.
  return /cmp\(/.test(callOf(node)?.callee ?? '') ? dropLink(/^then(?:_with)?$/, 'tie-break')(node) : []
}

function swallowError(node: Node): Edit[] {
  return callOf(node)?.callee === 'Err' ? replace(node, 'error', 'Ok(Default::default())') : []
}

/** In `format!("{name}")` or `format!("{}", name)`, blanks the first value. A macro's arguments are bare tokens. */
function blankInserted(macro: Node): Edit[] {
  const tokens = /^(?:format|write(?:ln)?)!$/.test(callOf(macro)?.callee ?? '') ? macro.lastNamedChild : null
  const format = partsOf(tokens).find(isString)
  if (!tokens || format === undefined) return []
  const named = replaceWithin(format, /(?<!\{)\{[a-z_]\w*(?::[^{}]*)?\}/, 'template', '')
  const [, first, ...rest] = tokens.children.filter(({startIndex}) => startIndex >= format.endIndex).slice(0, -1)
  if (named.length > 0 || first === undefined) return named
  const comma = rest.findIndex(({text}) => text === ',')
  const last = rest.slice(0, comma === -1 ? undefined : comma).at(-1) ?? first
  return replace(first, 'template', '""').map((edit) => ({...edit, end: last.endIndex}))
}
