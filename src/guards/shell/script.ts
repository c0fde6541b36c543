import {join} from 'node:path'
import {
  type AndOr,
  type Assignment,
  type Command,
  type For,
  forEachChild,
  type Pipeline,
  parse,
  type Redirect,
  type Statement,
  type SyntaxNode,
  type While,
} from 'unbash'
import {WerkError} from '../../engine/errors.ts'
import {UNKNOWN} from '../../engine/globs.ts'
import {isFolder} from '../../engine/store/links.ts'
import type {Surroundings, ToolCall} from '../tool-call.ts'
import {locate, type Write} from '../write.ts'
import {joinBranches, joinVariables} from './branches.ts'
import {Disk} from './disk.ts'
import {enforceLimit, MOST_SPELLED_OUT} from './limits.ts'
import {programName, readArguments} from './options.ts'
import {mayWrite, RUNNERS, SHELLS} from './runners.ts'
import {argumentsOf, changeVariables, setArguments} from './variables.ts'
import {copyOf, expandArray, expandValue, expandWord, linesOf, type Scope, variable} from './words.ts'
import {WRITERS} from './writers.ts'

/** What a shell command would write and run. Every branch is taken to run. */
export function readScript(
  source: string,
  folder: string,
  surroundings: Surroundings,
): Pick<ToolCall, 'writes' | 'commands' | 'folders' | 'variables'> {
  const reader = new ScriptReader()
  reader.read(source, {...surroundings, folder, variables: new Map()})
  return {writes: reader.writes, commands: reader.commands, folders: reader.folders, variables: [...reader.variables]}
}

class ScriptReader {
  readonly writes: Write[] = []
  readonly commands: (readonly string[])[] = []
  readonly folders: string[] = []
  readonly variables = new Set<string>()
  private readonly functions = new Map<string, SyntaxNode>()
  private steps = 0
  private depth = 0

  read(source: string, scope: Scope): void {
    enforceLimit('characters', source.length)
    const script = parse(source)
    const before = copyOf(scope)
    this.visit(script, scope)
    // In `cd typo; rm x` the rest runs where the shell stood. Later in a script, the folder may have been made.
    const [first, ...rest] = script.commands
    if (entersMissingFolder(first, before)) for (const statement of rest) this.visit(statement, before)
  }

  private visit(node: SyntaxNode, scope: Scope): void {
    if (node.type === 'Script' && node.errors?.[0] !== undefined) throw unparsable(node.errors[0].message)
    if (node.type === 'Statement') enforceLimit('commands', ++this.steps)

    if (node.type === 'For') this.loop(node, scope)
    else if (node.type === 'While' && scope.piped !== undefined) this.readLoop(node, scope)
    else if (node.type === 'While') this.whileLoop(node, scope)
    else if (node.type === 'Pipeline' && node.commands.length > 1) this.pipeline(node, scope)
    else if (node.type === 'AndOr') this.andOr(node, scope)
    else if (node.type === 'Function') this.functions.set(node.name.value, node.body)
    else if (node.type === 'If') {
      for (const {clause} of [node, ...node.elif]) this.visit(clause, scope)
      this.oneOf([node.then, ...node.elif.map((branch) => branch.then), node.else], scope)
    } else if (node.type === 'Case') {
      this.visit(node.word, scope)
      this.oneOf([...node.items, undefined], scope)
    }
    // The redirections of `{ cd x; … } > log` are opened before its commands run.
    else if (node.type === 'Redirected') for (const child of [...node.redirects, node.command]) this.visit(child, scope)
    else forEachChild(node, (child) => this.visit(child, forksShell(node) ? copyOf(scope) : scope))

    if (node.type === 'Redirect') this.redirect(node, scope)
    else if (node.type === 'Command') this.command(node, scope)
  }

  private loop({name, wordlist, body}: For, scope: Scope): void {
    for (const word of wordlist ?? []) this.visit(word, scope)
    const values = wordlist?.flatMap((word) => expandWord(word, scope)) ?? argumentsOf(scope)
    for (const value of values.length > MOST_SPELLED_OUT ? [UNKNOWN] : values) {
      scope.variables.set(name.value, value)
      this.visit(body, scope)
    }
  }

  /** Read once, and again for as long as it shifts through the arguments. */
  private whileLoop({clause, body}: While, scope: Scope): void {
    let before: number
    do {
      before = argumentsOf(scope).length
      for (const child of [clause, body]) this.visit(child, scope)
    } while (argumentsOf(scope).length > 0 && argumentsOf(scope).length < before)
  }

  /** `find … | while read file` */
  private readLoop({clause, body}: While, scope: Scope): void {
    const own = {...scope, piped: undefined}
    const command = clause.commands.length === 1 ? clause.commands[0]?.command : undefined
    const isRead = command?.type === 'Command' && command.name?.value === 'read'
    const words = isRead ? command.args.map((arg) => (arg.type === 'Word' ? arg.value : '')) : []
    const [name, ...more] = readArguments(words, {valued: 'd'}).operands
    this.visit(clause, own)
    if (name === undefined || more.length > 0) this.visit(body, own)
    else
      for (const path of scope.piped ?? []) {
        own.variables.set(name, path)
        this.visit(body, own)
      }
  }

  /** Each command runs in a shell of its own. */
  private pipeline({commands}: Pipeline, scope: Scope): void {
    for (const [index, node] of commands.entries())
      this.visit(node, {...copyOf(scope), piped: takesPaths(node) ? linesOf(commands[index - 1], scope) : undefined})
  }

  private andOr({commands, operators}: AndOr, scope: Scope): void {
    let before = scope.folder
    const stops: Scope[] = []
    for (const [index, node] of commands.entries()) {
      const after = scope.folder
      // What follows `cd x ||` runs only if that failed. Unless it goes somewhere else, it is taken to end the script.
      const start = operators[index - 1] === '||' ? before : after
      scope.folder = start
      this.visit(node, scope)
      if (scope.folder === start) scope.folder = after
      else if (start !== after) joinBranches(scope, [scope, {...scope, folder: after}])
      before = start
      stops.push(copyOf(scope))
    }
    joinVariables(scope, stops)
  }

  /** Undefined is the branch in which nothing happens. */
  private oneOf(branches: readonly (SyntaxNode | undefined)[], scope: Scope): void {
    const outcomes = branches.map((branch) => {
      const own = copyOf(scope)
      if (branch !== undefined) this.visit(branch, own)
      return own
    })
    joinBranches(scope, outcomes)
  }

  private redirect({operator, target}: Redirect, scope: Scope): void {
    if (target === undefined || !operator.includes('>')) return
    const files = expandWord(target, scope).filter((word) => operator !== '>&' || !/^[\d-]+$/.test(word))
    this.diskAt(scope).note('write', files)
  }

  private command({name, prefix, args, redirects}: Command, scope: Scope): void {
    // `A=1 make` sets A for make alone, and only after its arguments are expanded.
    const own = name !== undefined && prefix.length > 0 ? copyOf(scope) : scope
    for (const node of prefix) if (node.type === 'Assignment') this.assign(node, own)
    if (name === undefined) return
    const [program = '', ...rest] = expandWord(name, scope, {globs: false})
    // Looking at the disk is left to the commands whose arguments matter.
    const globs = mayWrite(program) || this.functions.has(program) || program === 'cd'
    const words = args.flatMap((arg) => (arg.type === 'Word' ? expandWord(arg, scope, {globs}) : []))
    for (const arg of args) if (arg.type === 'Assignment') this.assign(arg, scope)

    const input = redirects.findLast(({type}) => type !== 'Redirect')
    const stdin = input?.type === 'HereDoc' ? input.body.text : input?.target?.value
    this.run([program, ...rest, ...words], own, stdin)
    scope.folder = own.folder
  }

  private run(words: readonly string[], scope: Scope, stdin: string | undefined): void {
    const [first, ...args] = words
    if (!first) return
    this.noteCommand(words, scope)
    enforceLimit('commands inside one another', ++this.depth)
    const program = programName(first)
    const disk = this.diskAt(scope)
    WRITERS.get(program)?.(args, disk)
    for (const inner of RUNNERS.get(program)?.(args, disk, scope.piped) ?? []) {
      const keepsShell = program === 'builtin' || program === 'command'
      const own = keepsShell ? scope : {...copyOf(scope), folder: disk.at(inner.folder ?? '.').folder, piped: undefined}
      for (const [name = '', value = ''] of inner.assignments?.map((word) => word.split(/=(.*)/s)) ?? [])
        this.set(name, value, own)
      this.run(inner.words, own, stdin)
    }
    if (SHELLS.has(program)) this.runShell(args, scope, stdin)
    else if (program === 'eval') this.read(args.join(' '), scope)
    else if (program === 'trap' && args.length > 1) this.read(readArguments(args).operands[0] ?? '', copyOf(scope))
    else if (this.functions.has(first)) this.call(first, args, scope)
    else {
      changeVariables(program, args, scope)
      changeFolder(program, args, scope)
    }
    this.depth -= 1
  }

  private noteCommand(words: readonly string[], {folder}: Scope): void {
    enforceLimit('commands', this.commands.push(words))
    this.folders.push(folder)
  }

  private call(name: string, args: readonly string[], scope: Scope): void {
    const body = this.functions.get(name)
    if (body === undefined) return
    const outer = argumentsOf(scope)
    setArguments(args, scope)
    // A function that calls itself is read once.
    this.functions.delete(name)
    this.visit(body, scope)
    this.functions.set(name, body)
    setArguments(outer, scope)
  }

  private runShell(args: readonly string[], scope: Scope, stdin: string | undefined): void {
    const {option, operands} = readArguments(args, {valued: 'o O', stopsAtOperand: true})
    if (option('n') !== undefined) return
    const inner = copyOf(scope)
    const readsInput = option('s') !== undefined || (operands[0] ?? '-') === '-'
    const isInline = option('c') !== undefined
    const source = isInline ? operands[0] : readsInput ? stdin : undefined
    const [name = '', ...rest] = isInline ? operands.slice(1) : ['', ...operands.filter((word) => word !== '-')]
    inner.variables.set('0', name)
    setArguments(rest, inner)
    if (source !== undefined) this.read(source, inner)
    // A script file is not read, but a beat may name it.
    else if (!readsInput) this.noteCommand(operands, scope)
  }

  private assign({name, value, append, index}: Assignment, scope: Scope): void {
    if (append || index !== undefined) this.set(name, UNKNOWN, scope)
    else this.set(name, value.type === 'Word' ? expandValue(value, scope) : expandArray(value, scope), scope)
  }

  private set(name: string, value: string, scope: Scope): void {
    scope.variables.set(name, value)
    this.variables.add(name)
  }

  private diskAt({folder, isWatched}: Scope): Disk {
    return new Disk(folder, this.writes, isWatched)
  }
}

/** Whether each child runs in a shell of its own, which takes its `cd` and its variables with it. */
function forksShell(node: SyntaxNode): boolean {
  if (node.type === 'Statement') return node.background === true
  return ['Subshell', 'CommandExpansion', 'ProcessSubstitution'].includes(node.type)
}

function takesPaths(node: SyntaxNode): boolean {
  if (node.type !== 'Command') return node.type === 'While'
  return node.name?.value === 'xargs' && !node.redirects.some(({operator}) => operator.startsWith('<'))
}

function entersMissingFolder(statement: Statement | undefined, scope: Scope): boolean {
  const command = statement?.command
  const target = command?.type === 'Command' && command.name?.value === 'cd' ? command.args.at(-1) : undefined
  return target?.type === 'Word' && !isFolder(locate(scope.folder, expandWord(target, scope)[0] ?? ''))
}

function changeFolder(program: string, args: readonly string[], scope: Scope): void {
  if (program !== 'cd' && program !== 'pushd' && program !== 'popd') return
  const [operand = variable('HOME', scope)] = readArguments(args).operands
  // The stack of pushd is kept as a variable, so that a subshell gets a copy.
  const stack = scope.variables.get('DIRSTACK')?.split('\n') ?? []
  if (program === 'pushd') stack.push(scope.folder)
  const target =
    program === 'popd' ? stack.pop() || scope.folder : operand === '-' ? variable('OLDPWD', scope) : operand
  scope.variables.set('DIRSTACK', stack.join('\n')).set('OLDPWD', scope.folder)
  const located = locate(scope.folder, target)
  scope.folder = located.includes(UNKNOWN) ? located : join(located, '.')
}

function unparsable(problem: string): WerkError {
  return new WerkError(`The shell command cannot be read: ${problem}`, {
    code: 'bad-command',
    hint: 'Write it in Bash syntax.',
  })
}
