import type {ArrayValue, ParameterExpansionPart, SyntaxNode, Word, WordPart} from 'unbash'
import {expandBraces, UNKNOWN} from '../../engine/globs.ts'
import {MOST_SPELLED_OUT} from './limits.ts'
import {PRINTERS} from './output.ts'
import {replaced, trimmed} from './parameters.ts'
import {BREAK, diskOf, type Scope, variable} from './scope.ts'
import {expandGlob, quoteGlob} from './wildcards.ts'

/** What `<(…)` becomes. */
export const SUBSTITUTED = '/dev/fd/63'

const MAX_BRACE_LENGTH = 4096

/** One reading of a word: its text, and the same as a glob in which only unquoted wildcards are special. */
interface Reading {
  readonly text: string
  readonly glob: string
}

/** The words that a shell would make of this one. What only running it could tell becomes `UNKNOWN`. */
export function expandWord(word: Word, scope: Scope, {globs = true} = {}): string[] {
  scope.budget.spend('characters once expanded', word.text.length)
  if (word.parts === undefined && !word.text.startsWith('~')) return [word.value]
  const isQuoted = /["']/.test(word.text)
  const fields = readingsOf(word, scope, {splits: true}).flatMap(({text, glob}) => {
    const patterns = glob.split(BREAK)
    scope.budget.spend('steps', 5 * patterns.length)
    return text.split(BREAK).flatMap((field, index) => {
      const pattern = patterns[index] ?? ''
      return globs && pattern !== quoteGlob(field) ? expandGlob(pattern, field, scope) : [field]
    })
  })
  return fields.filter((field) => field !== '' || isQuoted)
}

/** The value that an assignment gives: one word, however many spaces it has. */
export function expandValue(word: Word, scope: Scope): string {
  return readingsOf(word, scope, {splits: false})
    .map(({text}) => text)
    .join(' ')
}

/** An array is kept as one value, which falls apart again wherever it is used. */
export function expandArray({elements}: ArrayValue, scope: Scope): string {
  return elements.flatMap((word) => expandWord(word, scope)).join(BREAK)
}

/** The lines that a command prints, where they can be told. */
export function linesOf(node: SyntaxNode | undefined, scope: Scope): readonly string[] | undefined {
  if (node?.type !== 'Command') return undefined
  const printer = PRINTERS.get(node.name?.value ?? '')
  if (printer === undefined) return undefined
  const args = node.args.flatMap((arg) => (arg.type === 'Word' ? expandWord(arg, scope) : []))
  return printer(args, diskOf(scope), variable('TMPDIR', scope))
}

function readingsOf(word: Word, scope: Scope, {splits}: {readonly splits: boolean}): Reading[] {
  let readings = [literal(word.parts === undefined ? word.value : '')]
  for (const part of word.parts ?? []) {
    const all = readingsOfPart(part, scope, splits)
    const endings = readings.length * all.length > MOST_SPELLED_OUT ? [literal(UNKNOWN)] : all
    readings = readings.flatMap((start) =>
      endings.map((end) => ({text: start.text + end.text, glob: start.glob + end.glob})),
    )
    scope.budget.spend('steps', 2 * readings.length)
  }
  for (const {text} of readings) scope.budget.spend('characters once expanded', text.length)
  if (!/^~(?:\/|$)/.test(word.text)) return readings
  const home = literal(variable('HOME', scope))
  return readings.map(({text, glob}) => ({text: home.text + text.slice(1), glob: home.glob + glob.slice(1)}))
}

function readingsOfPart(part: WordPart, scope: Scope, splits: boolean): Reading[] {
  switch (part.type) {
    case 'Glob':
      return [/[$`]/.test(part.text) ? literal(UNKNOWN) : {text: part.value, glob: part.value}]
    case 'BraceExpansion': {
      // Quotes can be dropped where they hide nothing special.
      const bare = part.text.replace(/(["'])([^"'{},*?[]*)\1/g, '$2')
      if (bare.length > MAX_BRACE_LENGTH || /[$`"'\\]/.test(bare)) return [literal(UNKNOWN)]
      const alternatives = expandBraces(bare, MOST_SPELLED_OUT + 1)
      scope.budget.spend('steps', alternatives.length + 10)
      return alternatives.map((text) => ({text, glob: text}))
    }
    case 'SimpleExpansion':
    case 'ParameterExpansion':
    case 'CommandExpansion': {
      const text = splits ? fieldsOf(textOf(part, scope), scope) : textOf(part, scope)
      return [{text, glob: text}]
    }
    default:
      return [literal(textOf(part, scope))]
  }
}

/** Marks where an unquoted value falls apart. */
function fieldsOf(text: string, {variables}: Scope): string {
  const separators = variables.get('IFS')
  if (separators === undefined) return text.replace(/[ \t\n]+/g, BREAK)
  if (separators.includes(UNKNOWN)) return UNKNOWN
  return [...new Set(separators)].reduce((split, separator) => split.replaceAll(separator, BREAK), text)
}

export function textOf(part: WordPart, scope: Scope): string {
  const text = expansionOf(part, scope)
  scope.budget.spend('characters once expanded', text.length)
  return text
}

function expansionOf(part: WordPart, scope: Scope): string {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return part.value
    case 'DoubleQuoted':
    case 'LocaleString':
      return part.parts.map((child) => textOf(child, scope)).join('')
    case 'SimpleExpansion':
      return variable(part.text.slice(1), scope)
    case 'ParameterExpansion':
      return parameterOf(part, scope)
    case 'CommandExpansion': {
      // The lines are those that it may print, so even in quotes each counts by itself.
      const [only, ...more] = part.script?.commands ?? []
      if (only === undefined || more.length > 0) return UNKNOWN
      return linesOf(only.command, scope)?.join(BREAK) ?? withoutLastNewlines(scope.printedBy(only, scope) ?? UNKNOWN)
    }
    case 'ProcessSubstitution':
      return SUBSTITUTED
    default:
      return UNKNOWN
  }
}

function parameterOf({parameter, prefix, index, operation}: ParameterExpansionPart, scope: Scope): string {
  if (prefix !== undefined || (index !== undefined && (index.text !== '@' || operation !== undefined))) return UNKNOWN
  const value = variable(parameter, scope)
  const text = (word: Word): string => expandValue(word, scope)
  if (operation === undefined) return value
  if (operation.type === 'Remove') {
    const pattern = readingsOf(operation.operand, scope, {splits: false})[0]?.glob ?? ''
    return trimmed(value, operation.operator, pattern, scope)
  }
  if (operation.type === 'Replace')
    return replaced(value, operation.operator, text(operation.pattern), text(operation.replacement))
  if (operation.type !== 'Default' || operation.operator.endsWith('+')) return UNKNOWN
  const isUnset =
    (value === '' && (operation.operator.startsWith(':') || /^\d/.test(parameter))) ||
    (value === UNKNOWN && !scope.variables.has(parameter))
  return isUnset && !operation.operator.endsWith('?') ? text(operation.operand) : value
}

function withoutLastNewlines(text: string): string {
  let end = text.length
  while (text[end - 1] === '\n') end -= 1
  return text.slice(0, end)
}

function literal(text: string): Reading {
  return {text, glob: quoteGlob(text)}
}
