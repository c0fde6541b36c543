// Go refuses a variable or an import that is not used, so each mutant keeps what it displaces in the code.
import grammar from 'tree-sitter-go/tree-sitter-go.wasm' with {type: 'file'}
import type {Node} from 'web-tree-sitter'
import {dropLastKey, isLogging, skipJump, skipStep, swapExtreme, swapSteps} from '../catalogue/calls.ts'
import {forceCondition} from '../catalogue/conditions.ts'
import {asLastResort, callOf, enclosing, field, partsOf, replace, replaceWithin} from '../catalogue/nodes.ts'
import {dropNegation, swapOperator} from '../catalogue/operators.ts'
import {alterInitialValue, type Constants, constantOf, otherLiteral} from '../catalogue/values.ts'
import type {Language, Mutator} from '../language.ts'
import type {Edit, Kind} from '../mutant.ts'

const FUNCTION = /^(?:function_declaration|method_declaration|func_literal)$/
const ERROR_WORDING = /^(?:errors\.New|fmt\.Errorf|panic)$/

const ZEROES: Constants = [
  [/^(?:u?int\d*|float\d+|byte|rune)$/, '0'],
  [/^string$/, '""'],
  [/^bool$/, 'false'],
  [/^(?:\*|\[\]|map\[|func\b|any$|error$)/, 'nil'],
]

const skip = skipStep((statement) => `if false { ${statement} }`)

export const go: Language = {
  name: 'Go',
  grammar,
  files: /\.go$/,
  stacks: ['Go'],
  refusal: /\[(?:build|setup) failed\]|^# \S+\n\S+\.go:\d+:\d+: |^\S+\.go:\d+:\d+: .+ \(\w+\)$/m,
  withTestTimeout: (command, ms) => `export GOFLAGS="$(go env GOFLAGS) -timeout=${ms}ms"\n${command}`,
  isOffLimits: (node) =>
    /^(?:(?:import|type)_declaration|defer_statement)$/.test(node.type) ||
    isLogging(node) ||
    ERROR_WORDING.test(callOf(node)?.callee ?? ''),
  mutators: {
    if_statement: [
      forceCondition((value, condition) => (value ? `(true || ${condition})` : `(false && ${grouped(condition)})`)),
    ],
    binary_expression: [swapOperator],
    assignment_statement: [swapOperator, outsideHeaders(skip)],
    inc_statement: [outsideHeaders(skip)],
    dec_statement: [outsideHeaders(skip)],
    unary_expression: [dropNegation],
    return_statement: [returned, skipJump(';')],
    break_statement: [skipJump(';')],
    continue_statement: [skipJump(';')],
    const_spec: [alterInitialValue],
    var_spec: [alterInitialValue],
    short_var_declaration: [alterInitialValue],
    expression_statement: [outsideHeaders(skip), swapSteps],
    call_expression: [swapExtreme, alterArguments],
  },
}

function grouped(condition: string): string {
  return condition.includes('||') ? `(${condition})` : condition
}

/** `if x.y = f(); ok` has no room for a block. */
function outsideHeaders(mutator: Mutator): Mutator {
  return (statement) => (statement.parent?.type === 'statement_list' ? mutator(statement) : [])
}

/** An error becomes nil. Where none is returned, the first value becomes its type's zero. */
function returned(statement: Node): Edit[] {
  const values = partsOf(partsOf(statement)[0])
  const types = resultTypes(enclosing(statement, FUNCTION))
  const [first] = values
  if (first === undefined || values.length !== types.length) return []
  const giving = (at: number, kind: Kind, constant: string): Edit[] => {
    const displaced = values[at]
    if (displaced === undefined || displaced.text === constant || displaced.text === 'nil') return []
    const kept = otherLiteral(displaced) === undefined ? `_ = ${displaced.text}; ` : ''
    const list = values.map((value) => (value === displaced ? constant : value.text))
    return replace(statement, kind, `${kept}return ${list.join(', ')}`)
  }

  const [type = ''] = types
  if (types.at(-1) === 'error' && values.at(-1)?.text !== 'nil') return giving(values.length - 1, 'error', 'nil')
  return asLastResort(giving(0, 'value', otherLiteral(first) ?? constantOf(ZEROES, type) ?? `*new(${type})`))
}

function resultTypes(func: Node | undefined): string[] {
  const result = field(func, 'result')
  if (result?.type !== 'parameter_list') return result ? [result.text] : []
  return partsOf(result).flatMap((group) => {
    const type = field(group, 'type')?.text ?? ''
    return Array.from({length: Math.max(1, group.childrenForFieldName('name').length)}, () => type)
  })
}

function alterArguments(node: Node): Edit[] {
  const {callee = '', args = []} = callOf(node) ?? {}
  if (callee === 'cmp.Or') return dropLastKey(args)
  const format = /^fmt\.[SF]printf$/.test(callee) ? args.find(({type}) => type.endsWith('string_literal')) : undefined
  // %T takes any value, and prints its type instead.
  return format ? replaceWithin(format, /(?<!%)%[\d.+#-]*[a-z]/, 'template', '%T') : []
}
