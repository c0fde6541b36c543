// All that changes a shell's variables, and the arguments of a function or script.
import type {Assignment, CommandArgument, SyntaxNode} from 'unbash'
import {UNKNOWN} from '../../engine/globs.ts'
import {BREAK, copyOf, type Scope, variable} from './scope.ts'
import {expandArray, expandValue, textOf} from './words.ts'

const DECLARES = /^(?:export|local|declare|typeset|readonly)$/
const ASSIGNS_NUMBER = /^(?:\+\+|--|(?:[-+*/%&|^]|<<|>>)?=)$/

/** The values that variables had, undefined for those that had none. */
type Saved = Map<string, string | undefined>

export class Variables {
  /** The names that the command gives a value. */
  readonly assigned = new Set<string>()
  private readonly exported = new Set<string>()
  private readonly locals: Saved[] = []

  assign({name, value, append, index}: Assignment, scope: Scope): void {
    if (append || index !== undefined) this.set(name, UNKNOWN, scope)
    else this.set(name, value.type === 'Word' ? expandValue(value, scope) : expandArray(value, scope), scope)
  }

  /** A `NAME=value` word, as `env` takes it. */
  export(word: string, scope: Scope): void {
    const [name = '', value = ''] = word.split(/=(.*)/s)
    this.exported.add(name)
    this.set(name, value, scope)
  }

  /** `export` and its kin. `words` are the arguments that are not plain assignments. */
  declare(program: string, args: readonly CommandArgument[], words: readonly string[], scope: Scope): void {
    if (!DECLARES.test(program)) return
    const options = words.filter((word) => word.startsWith('-')).join('')
    const assignments = args.filter((arg) => arg.type === 'Assignment')
    const pairs = words.filter((word) => !word.startsWith('-')).map((word) => word.split(/=(.*)/s))
    const names = [...assignments.map(({name}) => name), ...pairs.map(([name = '']) => name)]
    const saved = /^(?:export|readonly)$/.test(program) || options.includes('g') ? undefined : this.locals.at(-1)
    for (const name of names) {
      if (program === 'export' || options.includes('x')) this.exported.add(name)
      if (saved?.has(name) === false) saved.set(name, scope.variables.get(name))
    }
    for (const node of assignments) this.assign(node, scope)
    for (const [name = '', value = saved && ''] of pairs) if (value !== undefined) this.set(name, value, scope)
    // A reference, a number or a change of case.
    if (/[nilu]/.test(options)) forget(names, scope)
  }

  /** `A=1 make` sets A for make alone. */
  during(assignments: readonly Assignment[], scope: Scope, run: () => void): void {
    const saved: Saved = new Map(assignments.map(({name}) => [name, scope.variables.get(name)]))
    const lent = [...saved.keys()].filter((name) => !this.exported.has(name))
    for (const node of assignments) this.assign(node, scope)
    for (const name of lent) this.exported.add(name)
    run()
    for (const name of lent) this.exported.delete(name)
    restore(saved, scope)
  }

  inFunction(scope: Scope, run: () => void): void {
    const saved: Saved = new Map()
    this.locals.push(saved)
    run()
    this.locals.pop()
    restore(saved, scope)
  }

  /** The scope of a new shell, which is not given the variables that were not exported. */
  inheritedFrom(scope: Scope): Scope {
    const inner = copyOf(scope)
    for (const name of scope.variables.keys())
      if (!this.exported.has(name) && !(name in scope.env) && name !== 'OLDPWD') inner.variables.delete(name)
    return inner
  }

  /** The builtins that change variables. */
  change(program: string, args: readonly string[], scope: Scope): void {
    if (['read', 'mapfile', 'readarray', 'unset', 'getopts'].includes(program)) forget(args, scope)
    else if (program === 'let') forget(args.join(' ').match(/\w+/g) ?? [], scope)
    else if (program === 'printf' && args[0] === '-v') forget(args.slice(1, 2), scope)
    else if (program === 'set' && args.includes('--')) setArguments(args.slice(args.indexOf('--') + 1), scope)
    else if (program === 'set' && /^[^-+]/.test(args[0] ?? '')) setArguments(args, scope)
    else if (program === 'shift') setArguments(shifted(argumentsOf(scope), Number(args[0] ?? 1)), scope)
    else if (program === 'shopt' && args[0] === '-s')
      scope.variables.set('BASHOPTS', [scope.variables.get('BASHOPTS'), ...args].join(':'))
  }

  /** The expansions that change one: `$((i++))` and `${name:=value}`. */
  expand(node: SyntaxNode, scope: Scope): void {
    if (node.type === 'ArithmeticUnary' || node.type === 'ArithmeticBinary') {
      const target = node.type === 'ArithmeticUnary' ? node.operand : node.left
      if (ASSIGNS_NUMBER.test(node.operator) && target.type === 'ArithmeticWord') forget([target.value], scope)
    } else if (node.type === 'ParameterExpansion' && node.operation?.operator.endsWith('='))
      this.set(node.parameter, textOf(node, scope), scope)
  }

  private set(name: string, value: string, scope: Scope): void {
    scope.variables.set(name, value)
    this.assigned.add(name)
  }
}

export function argumentsOf(scope: Scope): string[] {
  const all = variable('@', scope)
  scope.budget.spend('characters once expanded', all.length)
  return all === '' ? [] : all.split(BREAK)
}

/** Sets `$1` to `$9`, `$@` and `$*`. An unknown last word may be several. */
export function setArguments(args: readonly string[], {variables}: Scope): void {
  const missing = args.at(-1)?.endsWith(UNKNOWN) ? UNKNOWN : ''
  for (let index = 0; index < 9; index += 1) variables.set(String(index + 1), args[index] ?? missing)
  variables.set('@', args.join(BREAK)).set('*', args.join(' '))
}

function forget(names: readonly string[], {variables}: Scope): void {
  for (const name of names) variables.set(name, UNKNOWN)
}

function restore(saved: Saved, {variables}: Scope): void {
  for (const [name, value] of saved) {
    if (value === undefined) variables.delete(name)
    else variables.set(name, value)
  }
}

function shifted(args: readonly string[], count: number): string[] {
  const isCertain = count >= 0 && !args.slice(0, count).some((arg) => arg.endsWith(UNKNOWN))
  return isCertain ? args.slice(count) : [UNKNOWN]
}
