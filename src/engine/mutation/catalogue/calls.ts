import type {Node} from 'web-tree-sitter'
import type {Mutator} from '../language.ts'
import type {Edit, Kind} from '../mutant.ts'
import {asLastResort, type Call, callOf, field, lineOf, operationOf, partsOf, replace} from './nodes.ts'

const LOGGER = /^(?:_*(?:console|log|logger|logging|slog|klog|glog|zap|tracing|warnings)|\w+_?logger)$/i
const PRINTING =
  /^(?:(?:e?print(?:ln)?|dbg|trace|debug|info|warn|error|(?:debug_)?assert\w*)!|print|pprint|debug|fmt\.Print\w*|System\.(?:out|err)\..+|.+\.printStackTrace|(?:process|sys)\.stderr\.write)$/
// Steps whose order, or whose absence, no fair test can tell.
const UNORDERED = /^(?:set|add|put|insert|on|once|register|delete|remove|discard|handle)/i
const HOUSEKEEPING = /^(?:super|__init__|sleep|close|flush|drop|(?:r?un|r)?lock|unref)$/i
const COUNTING = /^(?:update_expression|(?:inc|dec)_statement)$/

/** A call to a logger or a print, or a branch that does nothing else. */
export function isLogging(node: Node): boolean {
  const call = callOf(node)
  if (call !== undefined) {
    const names = call.callee.replace(/\([^()]*\)/g, '').split(/\??\.|::/)
    const isToStderr = call.callee.startsWith('fmt.Fprint') && call.args[0]?.text === 'os.Stderr'
    // `Math.log` is none: a logger is what a method is called on, or else the whole name.
    const logger = names.length > 1 ? names.slice(0, -1) : names
    return isToStderr || PRINTING.test(call.callee) || logger.some((name) => LOGGER.test(name))
  }
  if (/^if_(?:statement|expression)$/.test(node.type)) {
    return ['consequence', 'alternative'].flatMap((name) => field(node, name) ?? []).every(isLogging)
  }
  const parts = /block$|^(?:expression_statement|statement_list|else_clause)$/.test(node.type) ? partsOf(node) : []
  return parts.length > 0 && parts.every(isLogging)
}

/** Leaves out a statement that is there for its effect: a call, a count, or a store to a field or an element. */
export function skipStep(skipped: (statement: string) => string): Mutator {
  return (statement) => {
    const call = callIn(statement)
    const store = operationOf(partsOf(statement)[0] ?? statement) ?? operationOf(statement)
    const isStore = store?.operator.text === '=' && /[.[]/.test(store.left.text) && !/exports\b/.test(store.left.text)
    const isCount = [statement, ...partsOf(statement)].some(({type}) => COUNTING.test(type))
    const isStep = call ? !HOUSEKEEPING.test(call.name.text) : isStore || isCount
    return isStep ? asLastResort(replace(statement, 'step', skipped(statement.text))) : []
  }
}

/** Leaves out a `return` without a value, a `break` or a `continue` that ends an `if`, so that what follows runs too. */
export function skipJump(skipped: string): Mutator {
  return (jump) => {
    const statement = jump.parent?.type === 'expression_statement' ? jump.parent : jump
    let branch = statement.parent
    while (branch && /block$|^statement_list$/.test(branch.type)) branch = branch.parent
    if (!branch || !/^if_(?:statement|expression)$/.test(branch.type) || partsOf(jump).length > 0) return []
    const whole = branch.parent?.type === 'expression_statement' ? branch.parent : branch
    const isLast = partsOf(whole.parent).at(-1)?.id === whole.id
    // On its own it is the whole branch, and the mutants of the condition say as much.
    const isAlone = statement.parent?.id === branch.id || partsOf(statement.parent).length === 1
    return isAlone || (isLast && !jump.type.startsWith('break')) ? [] : replace(statement, 'step', skipped)
  }
}

/** Exchanges two neighbouring calls that work on the same thing. Others are mostly independent. */
export function swapSteps(statement: Node): Edit[] {
  const next = statement.nextNamedSibling
  if (next?.type !== statement.type || isLogging(next)) return []
  const [first, second] = [statement, next].map((each) => subjectOf(callIn(each)))
  return first !== undefined && first === second ? exchange(statement, next) : []
}

export function exchange(first: Node, second: Node): Edit[] {
  const {parent} = first
  if (parent === null || first.text === second.text || lineOf(second) === first.endPosition.row + 1) return []
  const gap = parent.text.slice(first.endIndex - parent.startIndex, second.startIndex - parent.startIndex)
  const text = second.text + gap + first.text
  return [{kind: 'order', line: lineOf(first), start: first.startIndex, end: second.endIndex, text}]
}

/** Drops one link from a chain of methods, such as `.filter(…)`. */
export function dropLink(method: RegExp, kind: Kind): Mutator {
  return (node) => {
    const call = callOf(node)
    if (call?.receiver === undefined || !method.test(call.name.text)) return []
    return [{kind, line: lineOf(call.name), start: call.receiver.endIndex, end: node.endIndex, text: ''}]
  }
}

/** Drops the last of several sort keys. */
export function dropLastKey(keys: readonly Node[]): Edit[] {
  const [previous, last] = keys.slice(-2)
  if (previous === undefined || last === undefined) return []
  return [{kind: 'tie-break', line: lineOf(last), start: previous.endIndex, end: last.endIndex, text: ''}]
}

/** Exchanges `min` and `max`. */
export function swapExtreme(node: Node): Edit[] {
  const name = callOf(node)?.name
  const other = new Map(Object.entries({min: 'max', max: 'min', Min: 'Max', Max: 'Min'})).get(name?.text ?? '')
  return other === undefined ? [] : replace(name, 'operator', other)
}

function callIn(statement: Node): Call | undefined {
  const [expression] = partsOf(statement)
  const isWrapped = expression !== undefined && /^(?:await|try_expression)/.test(expression.type)
  return callOf(isWrapped ? partsOf(expression)[0] : expression)
}

function subjectOf(call: Call | undefined): string | undefined {
  if (call === undefined || UNORDERED.test(call.name.text) || HOUSEKEEPING.test(call.name.text)) return undefined
  const [first] = call.args
  return call.receiver?.text ?? (first?.type === 'identifier' ? first.text : undefined)
}
