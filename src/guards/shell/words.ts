import {globSync} from 'node:fs'
import {isAbsolute} from 'node:path'
import type {ArrayValue, ParameterExpansionPart, SyntaxNode, Word, WordPart} from 'unbash'
import {expandBraces, UNKNOWN} from '../../engine/globs.ts'
import {isFolder} from '../../engine/store/links.ts'
import type {Surroundings} from '../tool-call.ts'
import {Disk} from './disk.ts'
import {enforceLimit, MOST_SPELLED_OUT} from './limits.ts'
import {PRINTERS, SOME_NUMBER} from './output.ts'
import {replaced, trimmed} from './parameters.ts'

/** What a shell remembers from one command to the next. */
export interface Scope extends Surroundings {
  folder: string
  readonly variables: Map<string, string>
  /** The paths that come down a pipe, where they can be told. */
  readonly piped?: readonly string[] | undefined
}

/** One reading of a word: its text, and the same as a glob in which only unquoted wildcards are special. */
interface Reading {
  readonly text: string
  readonly glob: string
}

// Where an unquoted value falls apart into several words. No command can hold this character.
export const BREAK = '\0'

/** The words that a shell would make of this one. What only running it could tell becomes `UNKNOWN`. */
export function expandWord(word: Word, scope: Scope, {globs = true} = {}): string[] {
  if (word.parts === undefined && !word.text.startsWith('~')) return [word.value]
  const isQuoted = /["']/.test(word.text)
  const fields = readingsOf(word, scope, {splits: true}).flatMap(({text, glob}) => {
    const patterns = glob.split(BREAK)
    return text.split(BREAK).flatMap((field, index) => {
      const pattern = patterns[index] ?? ''
      const matches = globs && pattern !== quoteGlob(field) ? matchFiles(pattern, scope.folder) : []
      return matches.length > 0 ? matches : [field]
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
  return printer(args, new Disk(scope.folder, [], scope.isWatched), variable('TMPDIR', scope))
}

export function copyOf(scope: Scope): Scope {
  return {...scope, variables: new Map(scope.variables)}
}

export function variable(name: string, scope: Scope): string {
  if (name === '$' || name === 'RANDOM') return SOME_NUMBER
  if (name === 'PWD') return scope.folder
  return scope.variables.get(name) ?? scope.env[name] ?? (name === 'TMPDIR' ? '/tmp' : UNKNOWN)
}

function readingsOf(word: Word, scope: Scope, {splits}: {readonly splits: boolean}): Reading[] {
  let readings = [literal(word.parts === undefined ? word.value : '')]
  for (const part of word.parts ?? []) {
    const all = readingsOfPart(part, scope, splits)
    const endings = readings.length * all.length > MOST_SPELLED_OUT ? [literal(UNKNOWN)] : all
    readings = readings.flatMap((start) =>
      endings.map((end) => ({text: start.text + end.text, glob: start.glob + end.glob})),
    )
    enforceLimit('characters', readings.length * (readings[0]?.text.length ?? 0))
  }
  if (!/^~(?:\/|$)/.test(word.text)) return readings
  const home = literal(variable('HOME', scope))
  return readings.map(({text, glob}) => ({text: home.text + text.slice(1), glob: home.glob + glob.slice(1)}))
}

function readingsOfPart(part: WordPart, scope: Scope, splits: boolean): Reading[] {
  switch (part.type) {
    case 'Glob':
      return [{text: part.value, glob: part.value}]
    case 'BraceExpansion': {
      if (/[$`]/.test(part.text)) return [literal(UNKNOWN)]
      const alternatives = expandBraces(part.text.replace(/["']/g, ''), MOST_SPELLED_OUT + 1)
      return alternatives.map((text) => ({text, glob: text}))
    }
    case 'SimpleExpansion':
    case 'ParameterExpansion':
    case 'CommandExpansion':
      return [literal(textOf(part, scope).replace(/\s+/g, splits ? BREAK : '$&'))]
    default:
      return [literal(textOf(part, scope))]
  }
}

function textOf(part: WordPart, scope: Scope): string {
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
      return (more.length === 0 ? linesOf(only?.command, scope)?.join(BREAK) : undefined) ?? UNKNOWN
    }
    case 'ProcessSubstitution':
      return '/dev/fd/63'
    default:
      return UNKNOWN
  }
}

function parameterOf({parameter, prefix, index, operation}: ParameterExpansionPart, scope: Scope): string {
  if (prefix !== undefined || (index !== undefined && (index.text !== '@' || operation !== undefined))) return UNKNOWN
  const value = variable(parameter, scope)
  const text = (word: Word): string => expandValue(word, scope)
  if (operation === undefined) return value
  if (operation.type === 'Remove') return trimmed(value, operation.operator, text(operation.operand))
  if (operation.type === 'Replace')
    return replaced(value, operation.operator, text(operation.pattern), text(operation.replacement))
  if (operation.type !== 'Default' || operation.operator.endsWith('+')) return UNKNOWN
  const isUnset = value === '' || (value === UNKNOWN && !scope.variables.has(parameter))
  return isUnset && !operation.operator.endsWith('?') ? text(operation.operand) : value
}

function matchFiles(pattern: string, cwd: string): string[] {
  if (pattern.includes(UNKNOWN) || !(isAbsolute(pattern) || isFolder(cwd))) return []
  // Unless told otherwise, a shell reads ** as *.
  return globSync(pattern.replace(/\*+/g, '*'), {cwd: isAbsolute(pattern) ? '/' : cwd}).toSorted()
}

function literal(text: string): Reading {
  return {text, glob: quoteGlob(text)}
}

function quoteGlob(text: string): string {
  return text.replace(/[*?[(]/g, '[$&]')
}
