import {join} from 'node:path'
import {
  type Assignment,
  type Command,
  type For,
  forEachChild,
  parse,
  type Redirect,
  type Statement,
  type SyntaxNode,
} from 'unbash'
import {WerkError} from '../../engine/errors.ts'
import {UNKNOWN} from '../../engine/globs.ts'
import {isFolder} from '../../engine/project/links.ts'
import type {Surroundings, ToolCall} from '../tool-call.ts'
import {locate, type Write} from '../write.ts'
import {Disk} from './disk.ts'
import {enforceLimit, MOST_SPELLED_OUT} from './limits.ts'
import {programName, readArguments} from './options.ts'
import {RUNNERS, SHELLS} from './runners.ts'
import {copyOf, expandValue, expandWord, type Scope, variable} from './words.ts'
import {WRITERS} from './writers.ts'

/** What a shell command would write and run. Every branch is taken to run. */
export function readScript(
  source: string,
  folder: string,
  surroundings: Surroundings,
): Pick<ToolCall, 'writes' | 'commands' | 'folders' | 'variables'> {
  const reader = new ScriptReader(surroundings)
  reader.read(source, {folder, variables: new Map(), env: surroundings.env})
  return {writes: reader.writes, commands: reader.commands, folders: reader.folders, variables: [...reader.variables]}
}

class ScriptReader {
  readonly writes: Write[] = []
  readonly commands: (readonly string[])[] = []
  readonly folders: string[] = []
  readonly variables = new Set<string>()
  private steps = 0
  private depth = 0

  constructor(private readonly surroundings: Surroundings) {}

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
    // The redirections of `{ cd x; … } > log` are opened before its commands run.
    else if (node.type === 'Redirected') for (const child of [...node.redirects, node.command]) this.visit(child, scope)
    else forEachChild(node, (child) => this.visit(child, forksShell(node) ? copyOf(scope) : scope))

    if (node.type === 'Redirect') this.redirect(node, scope)
    else if (node.type === 'Command') this.command(node, scope)
  }

  private loop({name, wordlist, body}: For, scope: Scope): void {
    for (const word of wordlist ?? []) this.visit(word, scope)
    const values = wordlist?.flatMap((word) => expandWord(word, scope)) ?? [UNKNOWN]
    for (const value of values.length > MOST_SPELLED_OUT ? [UNKNOWN] : values) {
      scope.variables.set(name.value, value)
      this.visit(body, scope)
    }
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
    const globs = WRITERS.has(programName(program)) || RUNNERS.has(programName(program)) || program === 'cd'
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
    enforceLimit('commands', this.commands.push(words))
    this.folders.push(scope.folder)
    enforceLimit('commands inside one another', ++this.depth)
    const program = programName(first)
    const disk = this.diskAt(scope)
    WRITERS.get(program)?.(args, disk)
    for (const inner of RUNNERS.get(program)?.(args, disk) ?? []) {
      const keepsShell = program === 'builtin' || program === 'command'
      const own = keepsShell ? scope : {...copyOf(scope), folder: disk.at(inner.folder ?? '.').folder}
      for (const [name = '', value = ''] of inner.assignments?.map((word) => word.split(/=(.*)/s)) ?? [])
        this.set(name, value, own)
      this.run(inner.words, own, stdin)
    }
    if (SHELLS.has(program)) this.runShell(args, scope, stdin)
    else if (program === 'eval') this.read(args.join(' '), scope)
    else if (program === 'read') for (const name of args) scope.variables.set(name, UNKNOWN)
    else changeFolder(program, args, scope)
    this.depth -= 1
  }

  private runShell(args: readonly string[], scope: Scope, stdin: string | undefined): void {
    const {option, operands} = readArguments(args, {valued: 'o O', stopsAtOperand: true})
    const [source, ...positionals] = option('c') !== undefined ? operands : operands.length === 0 ? [stdin] : []
    const inner = copyOf(scope)
    for (const [index, value] of positionals.entries()) inner.variables.set(String(index), value ?? '')
    if (source !== undefined) this.read(source, inner)
  }

  private assign({name, value, append, index}: Assignment, scope: Scope): void {
    const isPlain = value.type === 'Word' && !append && index === undefined
    this.set(name, isPlain ? expandValue(value, scope) : UNKNOWN, scope)
  }

  private set(name: string, value: string, scope: Scope): void {
    scope.variables.set(name, value)
    this.variables.add(name)
  }

  private diskAt({folder}: Scope): Disk {
    return new Disk(folder, this.writes, this.surroundings.isWatched)
  }
}

/** Whether each child runs in a shell of its own, which takes its `cd` and its variables with it. */
function forksShell(node: SyntaxNode): boolean {
  if (node.type === 'Pipeline') return node.commands.length > 1
  if (node.type === 'Statement') return node.background === true
  return ['Subshell', 'CommandExpansion', 'ProcessSubstitution', 'Function'].includes(node.type)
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
