import type {SyntaxNode} from 'unbash'
import {UNKNOWN} from '../../engine/globs.ts'
import type {Surroundings} from '../tool-call.ts'
import type {Changes} from './changes.ts'
import {Disk} from './disk.ts'

/** Stands for a number that differs from run to run. No glob that a person writes depends on which it is. */
export const SOME_NUMBER = '0'

// Where an unquoted value falls apart into several words. No command can hold this character.
export const BREAK = '\0'

/** Text that a command may read, worked out only if it does. Undefined for that of a file or a download. */
export type Input = () => string | undefined

/** What a shell remembers from one command to the next. */
export interface Scope extends Surroundings {
  folder: string
  /** Where else it may stand, after a `cd` that may not have run. */
  otherFolders: readonly string[]
  readonly variables: Map<string, string>
  readonly changes: Changes
  /** What a command prints. Words need that, and it needs words. */
  readonly printedBy: (node: SyntaxNode, scope: Scope) => string | undefined
  input?: Input | undefined
  /** The paths that come down a pipe, where they can be told. */
  readonly piped?: readonly string[] | undefined
}

export function copyOf(scope: Scope): Scope {
  scope.budget.spend('steps', scope.variables.size)
  return {...scope, variables: new Map(scope.variables)}
}

export function variable(name: string, scope: Scope): string {
  if (name === '$' || name === 'RANDOM') return SOME_NUMBER
  if (name === 'PWD') return scope.folder
  const inherited = Object.hasOwn(scope.env, name) ? scope.env[name] : undefined
  return scope.variables.get(name) ?? inherited ?? (name === 'TMPDIR' ? '/tmp' : UNKNOWN)
}

export function diskOf({folder, changes}: Scope): Disk {
  return new Disk(folder, changes)
}
