// `cd`, `pushd` and `popd`.
import {join} from 'node:path'
import {UNKNOWN} from '../../engine/globs.ts'
import {locate} from '../write.ts'
import {foldersOf, standIn} from './branches.ts'
import {readArguments} from './options.ts'
import {BREAK, diskOf, type Scope, variable} from './scope.ts'
import {WRITERS} from './writers.ts'

// Any other program may make a folder.
const MAKES_NO_FOLDER = new Set(
  `: [ cd pushd popd test true false set unset shift shopt let export local declare read wait echo printf pwd
  ls cat grep head tail wc tr basename dirname env command builtin nice timeout xargs find`.split(/\s+/),
)
const QUIET_GIT = /^(?:status|diff|log|show|add|commit)$/

export class Folders {
  /** For each folder that a `cd` cannot enter, where the shell stays. */
  private readonly missing = new Map<string, string>()
  private isDiskKnown = true

  /** Takes note of any command. */
  change(program: string, args: readonly string[], scope: Scope): void {
    this.isDiskKnown &&= makesNoUnseenFolder(program, args)
    if (program !== 'cd' && program !== 'pushd' && program !== 'popd') return
    const [operand = variable('HOME', scope)] = readArguments(args).operands
    // The stack of pushd is kept as a variable, so that a subshell gets a copy.
    const stack = scope.variables.get('DIRSTACK')?.split(BREAK) ?? []
    if (program === 'pushd') stack.push(scope.folder)
    const target =
      program === 'popd' ? stack.pop() || scope.folder : operand === '-' ? variable('OLDPWD', scope) : operand
    const located = locate(scope.folder, target)
    const folder = located.includes(UNKNOWN) ? located : join(located, '.')
    scope.budget.spend('characters once expanded', folder.length * (stack.length + 1))

    if (this.isDiskKnown && !folder.includes(UNKNOWN) && diskOf(scope).folderAt(folder) !== true)
      this.missing.set(folder, this.missing.get(scope.folder) ?? scope.folder)
    else this.missing.delete(folder)
    scope.variables.set('DIRSTACK', stack.join(BREAK)).set('OLDPWD', scope.folder)
    scope.folder = folder
  }

  /** In `cd typo && make; rm x`, the second statement runs where the shell stood. */
  endStatement(before: readonly string[], scope: Scope): void {
    if (this.missing.size === 0) return
    const after = foldersOf(scope).flatMap((folder) => {
      const stayed = before.includes(folder) ? undefined : this.missing.get(folder)
      if (stayed === undefined) return folder
      return diskOf(scope).folderAt(folder) === false ? stayed : [folder, stayed]
    })
    standIn(scope, after)
  }
}

function makesNoUnseenFolder(program: string, [verb = '']: readonly string[]): boolean {
  if (program === 'git') return QUIET_GIT.test(verb)
  return MAKES_NO_FOLDER.has(program) || (WRITERS.has(program) && program !== 'werk' && program !== 'ln')
}
