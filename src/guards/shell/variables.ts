// The builtins that change variables, and the arguments of a function or script.
import {UNKNOWN} from '../../engine/globs.ts'
import {BREAK, type Scope, variable} from './words.ts'

export function argumentsOf(scope: Scope): string[] {
  const all = variable('@', scope)
  return all === '' ? [] : all.split(BREAK)
}

/** Sets `$1` to `$9`, `$@` and `$*`. An unknown last word may be several. */
export function setArguments(args: readonly string[], {variables}: Scope): void {
  const missing = args.at(-1)?.endsWith(UNKNOWN) ? UNKNOWN : ''
  for (let index = 0; index < 9; index += 1) variables.set(String(index + 1), args[index] ?? missing)
  variables.set('@', args.join(BREAK)).set('*', args.join(' '))
}

export function changeVariables(program: string, args: readonly string[], scope: Scope): void {
  const forget = (names: readonly string[]): void => {
    for (const name of names) scope.variables.set(name, UNKNOWN)
  }
  if (['read', 'mapfile', 'readarray', 'unset'].includes(program)) forget(args)
  else if (program === 'printf' && args[0] === '-v') forget(args.slice(1, 2))
  else if (program === 'set' && args.includes('--')) setArguments(args.slice(args.indexOf('--') + 1), scope)
  else if (program === 'shift') setArguments(shifted(argumentsOf(scope), Number(args[0] ?? 1)), scope)
}

function shifted(args: readonly string[], count: number): string[] {
  const isCertain = count >= 0 && !args.slice(0, count).some((arg) => arg.endsWith(UNKNOWN))
  return isCertain ? args.slice(count) : [UNKNOWN]
}
