import grammar from 'tree-sitter-bash/tree-sitter-bash.wasm' with {type: 'file'}
import type {Node} from 'web-tree-sitter'
import {dropLastKey, exchange} from '../catalogue/calls.ts'
import {asLastResort, enclosing, field, partsOf, replace} from '../catalogue/nodes.ts'
import {swapOperator} from '../catalogue/operators.ts'
import {alterInitialValue} from '../catalogue/values.ts'
import type {Language} from '../language.ts'
import type {Edit} from '../mutant.ts'

const BODIES = /^(?:program|compound_statement|do_group|if_statement|el(?:se|if)_clause|case_item|subshell)$/
const LOGGER = /^(?:log(?:ger|_\w+)?|debug|info|warn(?:ing)?|usage)$/
const NO_STEP = /^(?:set|shopt|trap|source|\.|:|true|exit|return|break|continue|shift|sleep|cd|umask)$/
const TEST_BOUNDARY = /^-[lg][te]$/

export const shell: Language = {
  name: 'shell',
  grammar,
  files: /\.(?:ba)?sh$/,
  shebang: /\b(?:ba|da)?sh\b/,
  stacks: ['Shell', 'shell'],
  refusal: /: line \d+: syntax error\b|: \d+: Syntax error: |\^-*\^? SC\d+/,
  isOffLimits: (node) =>
    LOGGER.test(nameOf(node)) ||
    (node.type === 'redirected_statement' && /^(?:echo|printf|cat)\b.*>&2/.test(node.text)) ||
    (/^(?:if_statement|list)$/.test(node.type) &&
      /^[^\n]*BASH_SOURCE[^\n]*\$\{?0|^[^\n]*\$\{?0[^\n]*BASH_SOURCE/.test(node.text)),
  mutators: {
    if_statement: [forceCondition],
    elif_clause: [forceCondition],
    list: [dropGuard],
    binary_expression: [swapArithmetic],
    command: [reportSuccess, moveBoundary, dropTieBreak, alterStep],
    redirected_statement: [alterStep],
    variable_assignment: [alterInitialValue],
    pipeline: [dropFilter],
    string: [blankInserted],
  },
}

function nameOf(command: Node): string {
  return command.type === 'command' ? (field(command, 'name')?.text ?? '') : ''
}

function argumentsOf(command: Node): Node[] {
  return command.childrenForFieldName('argument')
}

function conditionOf(branch: Node): Node | undefined {
  const then = branch.children.find(({type}) => type === 'then')
  return partsOf(branch).findLast(({endIndex}) => then !== undefined && endIndex <= then.startIndex)
}

function forceCondition(branch: Node): Edit[] {
  return ['true', 'false'].flatMap((command) => replace(conditionOf(branch), 'condition', command))
}

/** `[ -f x ] || exit 1` never fires, and neither does `[ -z "$x" ] && exit 1`. */
function dropGuard(list: Node): Edit[] {
  const [guard, operator] = list.children
  const isTest = guard !== undefined && (guard.type === 'test_command' || nameOf(guard) === 'test')
  if (!isTest || (list.parent && conditionOf(list.parent)?.id === list.id)) return []
  return replace(guard, 'condition', operator?.type === '||' ? 'true' : 'false')
}

/** Between brackets `<` compares text, and has no `<=`. */
function swapArithmetic(node: Node): Edit[] {
  const isInBrackets = enclosing(node, /^(?:test_command|arithmetic_expansion)$/)?.text.startsWith('[') ?? false
  return !isInBrackets || TEST_BOUNDARY.test(field(node, 'operator')?.text ?? '') ? swapOperator(node) : []
}

function moveBoundary(command: Node): Edit[] {
  const operators = nameOf(command) === 'test' ? argumentsOf(command).filter(({text}) => TEST_BOUNDARY.test(text)) : []
  return operators.flatMap((each) =>
    replace(each, 'boundary', each.text.slice(0, 2) + (each.text.endsWith('t') ? 'e' : 't')),
  )
}

function reportSuccess(command: Node): Edit[] {
  return /^(?:exit|return)$/.test(nameOf(command)) ? replace(argumentsOf(command)[0], 'status', '0') : []
}

function dropTieBreak(command: Node): Edit[] {
  if (nameOf(command) !== 'sort') return []
  const keys = argumentsOf(command).filter(({text}) => /^-k./.test(text))
  return keys.at(-2)?.nextNamedSibling?.id === keys.at(-1)?.id ? dropLastKey(keys) : []
}

function dropFilter(pipeline: Node): Edit[] {
  const filters = partsOf(pipeline).filter(
    (stage, at) => at > 0 && nameOf(stage) === 'grep' && !/ -\w*[qc]/.test(stage.text),
  )
  return filters.flatMap((stage) => replace(stage, 'filter', 'cat'))
}

/** In `echo "Dear $name"`, blanks the value. */
function blankInserted(text: Node): Edit[] {
  const isPrinted = text.parent !== null && /^(?:echo|printf)$/.test(nameOf(text.parent))
  const inserted = isPrinted ? partsOf(text).find(({type}) => /^(?:simple_)?expansion$/.test(type)) : undefined
  return replace(inserted, 'template', '')
}

/** Leaves a command out, and exchanges it with the next if both end in the same word, as two appends to a file do. */
function alterStep(statement: Node): Edit[] {
  if (!isStep(statement)) return []
  const next = statement.nextNamedSibling
  const lastWord = ({text}: Node): string | undefined => /\s(\S+)$/.exec(text)?.[1]
  const sharesSubject =
    next !== null && isStep(next) && lastWord(statement) !== undefined && lastWord(next) === lastWord(statement)
  return [...asLastResort(replace(statement, 'step', ':')), ...(sharesSubject ? exchange(statement, next) : [])]
}

function isStep(statement: Node): boolean {
  const {parent} = statement
  const name = nameOf(field(statement, 'body') ?? statement)
  const isInBody = parent !== null && BODIES.test(parent.type) && conditionOf(parent)?.id !== statement.id
  return isInBody && name !== '' && !NO_STEP.test(name) && !statement.text.includes('<<')
}
