// The compound commands of a shell: which of their parts may run, and what holds afterwards.
import {type AndOr, type Case, type For, forEachChild, type If, type SyntaxNode, type While} from 'unbash'
import {UNKNOWN} from '../../engine/globs.ts'
import {foldersOf, joinBranches, joinVariables, standIn} from './branches.ts'
import {MOST_SPELLED_OUT} from './limits.ts'
import {readArguments} from './options.ts'
import {copyOf, type Scope} from './scope.ts'
import {argumentsOf} from './variables.ts'
import {expandWord} from './words.ts'

export const JUMPS = ['break', 'continue', 'return'] as const
type Jump = (typeof JUMPS)[number]

// By then, a variable that changes in every round is unknown.
const ROUNDS_TO_SETTLE = 3

export class Flow {
  private readonly jumps: Record<Jump, Scope[]> = {break: [], continue: [], return: []}

  constructor(private readonly visit: (node: SyntaxNode, scope: Scope) => void) {}

  /** False if `node` is none of its business. */
  follow(node: SyntaxNode, scope: Scope): boolean {
    if (node.type === 'AndOr') this.andOr(node, scope)
    else if (node.type === 'If') this.choice(node, scope)
    else if (node.type === 'Case') this.cases(node, scope)
    else if (node.type === 'For') this.upTo('break', scope, () => this.forLoop(node, scope))
    else if (node.type === 'While') this.upTo('break', scope, () => this.whileLoop(node, scope))
    else if (node.type === 'ArithmeticFor' || node.type === 'Select') {
      if (node.type === 'Select') scope.variables.set(node.name.value, UNKNOWN)
      this.upTo('break', scope, () => this.repeat(scope, () => forEachChild(node, (child) => this.visit(child, scope))))
    } else return false
    return true
  }

  jump(kind: Jump, scope: Scope): void {
    this.jumps[kind].push(copyOf(scope))
  }

  /** Reads something that a jump may leave early. */
  upTo(kind: Jump, scope: Scope, read: () => void): void {
    const outer = this.jumps[kind].length
    read()
    const early = this.jumps[kind].splice(outer)
    if (early.length > 0) joinBranches(scope, [scope, ...early])
  }

  /** Undefined is the branch in which nothing happens. */
  oneOf(branches: readonly (SyntaxNode | undefined)[], scope: Scope): void {
    const outcomes = branches.map((branch) => {
      const own = copyOf(scope)
      if (branch !== undefined) this.visit(branch, own)
      return own
    })
    joinBranches(scope, outcomes)
  }

  private choice(node: If, scope: Scope): void {
    const outcomes = [node, ...node.elif].map(({clause, then}) => {
      this.visit(clause, scope)
      const own = copyOf(scope)
      this.visit(then, own)
      return own
    })
    if (node.else !== undefined) this.visit(node.else, scope)
    joinBranches(scope, [...outcomes, scope])
  }

  private cases({word, items}: Case, scope: Scope): void {
    this.visit(word, scope)
    const fallsThrough = items.some(({terminator = ';;'}) => terminator !== ';;')
    for (const group of fallsThrough ? items.map((item) => [item]) : [items]) this.oneOf([...group, undefined], scope)
  }

  private forLoop({name, wordlist, body}: For, scope: Scope): void {
    for (const word of wordlist ?? []) this.visit(word, scope)
    const values = wordlist?.flatMap((word) => expandWord(word, scope)) ?? argumentsOf(scope)
    this.forEach(name.value, values.length > MOST_SPELLED_OUT ? [UNKNOWN] : values, body, scope)
  }

  private forEach(name: string, values: readonly string[], body: SyntaxNode, scope: Scope): void {
    for (const value of values) {
      const round = (): void => {
        scope.variables.set(name, value)
        this.visit(body, scope)
      }
      if (value.includes(UNKNOWN)) this.repeat(scope, round)
      else this.upTo('continue', scope, round)
    }
  }

  private whileLoop({clause, body}: While, scope: Scope): void {
    const name = scope.piped && variableReadBy(clause)
    const own = scope.piped === undefined ? scope : {...scope, piped: undefined}
    this.visit(clause, own)
    if (name !== undefined) this.forEach(name, scope.piped ?? [], body, own)
    else this.repeat(own, () => [body, clause].map((child) => this.visit(child, own)))
  }

  /** Reads a round that runs any number of times: while it shifts through the arguments, or changes what holds. */
  private repeat(scope: Scope, round: () => void): void {
    for (let unsettled = 0; unsettled < ROUNDS_TO_SETTLE; ) {
      const before = copyOf(scope)
      const written = scope.changes.writes.length
      this.upTo('continue', scope, round)
      const left = argumentsOf(scope).length
      if (left < argumentsOf(before).length) {
        if (left > 0) continue
        return
      }
      joinBranches(scope, [before, scope])
      // A variable that is new was unknown before, except those that have a default.
      const isSettled = [...before.variables.keys(), 'IFS', 'BASHOPTS'].every(
        (name) => scope.variables.get(name) === before.variables.get(name),
      )
      // The second round finds what the first wrote.
      const leavesFiles = unsettled === 0 && scope.changes.writes.length > written
      if (isSettled && !leavesFiles && foldersOf(scope).join() === foldersOf(before).join()) return
      if (++unsettled === ROUNDS_TO_SETTLE - 1 && scope.otherFolders.length > before.otherFolders.length)
        standIn(scope, [UNKNOWN])
    }
  }

  private andOr({commands, operators}: AndOr, scope: Scope): void {
    const stops: Scope[] = []
    const afterTests: string[] = []
    let onFailure = foldersOf(scope)
    for (const [index, node] of commands.entries()) {
      const onSuccess = foldersOf(scope)
      const isFallback = operators[index - 1] === '||'
      if (isFallback) {
        standIn(scope, [...onFailure, ...afterTests])
        joinVariables(scope, stops)
      }
      const start = foldersOf(scope)
      this.visit(node, scope)
      const end = foldersOf(scope)
      // Unless what follows `cd x ||` goes somewhere else, it is taken to end the script.
      if (isFallback) standIn(scope, end.join() === start.join() ? onSuccess : [...onSuccess, ...end])
      onFailure = [...start, ...end]
      if (isTest(node)) afterTests.push(...end)
      stops.push(copyOf(scope))
    }
    // Only a test is expected to fail. After anything else, a `cd` is taken to run.
    standIn(scope, [...foldersOf(scope), ...afterTests])
    joinVariables(scope, stops)
  }
}

/** The one variable of `while read file`. */
function variableReadBy({commands}: While['clause']): string | undefined {
  const command = commands.length === 1 ? commands[0]?.command : undefined
  if (command?.type !== 'Command' || command.name?.value !== 'read') return undefined
  const words = command.args.map((arg) => (arg.type === 'Word' ? arg.value : ''))
  const [name, ...more] = readArguments(words, {valued: 'd'}).operands
  return more.length > 0 ? undefined : name
}

function isTest(node: SyntaxNode): boolean {
  return node.type === 'TestCommand' || (node.type === 'Command' && /^(?:\[|test|false)$/.test(node.name?.value ?? ''))
}
