import {type Command, forEachChild, type Pipeline, type Redirect, type Redirected, type SyntaxNode} from 'unbash'
import {UNKNOWN} from '../../engine/globs.ts'
import {enforceLimit} from '../budget.ts'
import {filesOfPatch} from '../patch.ts'
import type {Surroundings, ToolCall} from '../tool-call.ts'
import {foldersOf, joinBranches} from './branches.ts'
import {Changes} from './changes.ts'
import {Flow, JUMPS} from './flow.ts'
import {Folders} from './folders.ts'
import {inputOf, printedBy, substitutedBy} from './input.ts'
import {programName, readArguments} from './options.ts'
import {parseWithin, refuseErrors} from './parse.ts'
import {isRehearsal} from './rehearsals.ts'
import {mayWrite, RUNNERS, SHELLS} from './runners.ts'
import {copyOf, diskOf, type Input, type Scope} from './scope.ts'
import {argumentsOf, setArguments, Variables} from './variables.ts'
import {expandWord, linesOf, SUBSTITUTED} from './words.ts'
import {WRITERS} from './writers.ts'

const STANDARD_INPUT = /^(?:-|\/dev\/stdin|\/dev\/fd\/0|\/proc\/self\/fd\/0)$/
const USES_PATHS = /^(?:cd|pushd|set|eval)$/
// These only hand their parts on, and each part is then read once for each folder that the shell may stand in.
const LISTS = new Set(['Script', 'CompoundList', 'Statement', 'AndOr'])

/** What a shell command would write and run. Every branch is taken to run. */
export function readScript(
  source: string,
  folder: string,
  surroundings: Surroundings,
): Pick<ToolCall, 'writes' | 'commands' | 'folders' | 'variables'> {
  const reader = new ScriptReader()
  const changes = new Changes(surroundings)
  reader.readAsShell(source, {...surroundings, folder, otherFolders: [], variables: new Map(), changes, printedBy})
  const {commands, folders, variables} = reader
  return {writes: changes.writes, commands, folders, variables: [...variables.assigned]}
}

class ScriptReader {
  readonly commands: (readonly string[])[] = []
  readonly folders: string[] = []
  readonly variables = new Variables()
  private readonly flow = new Flow((node, scope) => this.visit(node, scope))
  private readonly moves = new Folders()
  /** Every body that a name has been given, since a definition may lie in a branch that is not taken. */
  private readonly functions = new Map<string, Set<SyntaxNode>>()
  private readonly traps: string[] = []
  /** What the latest `<(…)` gives to read. */
  private substituted: Input | undefined
  private depth = 0

  readAsShell(source: string, scope: Scope): void {
    this.inShell(scope, () => this.read(source, scope))
  }

  private read(source: string, scope: Scope): void {
    this.visit(parseWithin(scope.budget, source), scope)
  }

  /** A trap sees the variables and the folder that its shell ends with. */
  private inShell(scope: Scope, read: () => void): void {
    const outer = this.traps.length
    read()
    for (const trap of this.traps.splice(outer)) this.read(trap, scope)
  }

  private fork(node: SyntaxNode, own: Scope): void {
    this.inShell(own, () => this.visit(node, own))
  }

  private visit(node: SyntaxNode, scope: Scope): void {
    if (node.type === 'Script') refuseErrors(node)
    scope.budget.spend(node.type === 'Statement' ? 'commands' : 'steps')

    if (scope.otherFolders.length > 0 && !LISTS.has(node.type)) this.inEachFolder(node, scope)
    else if (node.type === 'Pipeline' && node.commands.length > 1) this.pipeline(node, scope)
    else if (node.type === 'Redirected') this.redirected(node, scope)
    else if (node.type === 'Function') this.define(node.name.value, node.body)
    else if (!this.flow.follow(node, scope)) {
      const before = node.type === 'Statement' ? foldersOf(scope) : undefined
      forEachChild(node, (child) => (forksShell(node) ? this.fork(child, copyOf(scope)) : this.visit(child, scope)))
      if (before !== undefined) this.moves.endStatement(before, scope)
      else if (node.type === 'Redirect') this.redirect(node, scope)
      else if (node.type === 'Command') this.command(node, scope)
      else this.variables.expand(node, scope)
    }
  }

  private inEachFolder(node: SyntaxNode, scope: Scope): void {
    const outcomes = foldersOf(scope).map((folder) => ({...copyOf(scope), folder, otherFolders: []}))
    for (const own of outcomes) this.visit(node, own)
    joinBranches(scope, outcomes)
  }

  /** Each command runs in a shell of its own. */
  private pipeline({commands}: Pipeline, scope: Scope): void {
    let {input} = scope
    for (const [index, node] of commands.entries()) {
      const own = {...scope, input, piped: takesPaths(node) ? linesOf(commands[index - 1], scope) : undefined}
      this.fork(node, copyOf(own))
      input = () => printedBy(node, own)
    }
  }

  /** The redirections of `{ cd x; … } > log` are opened before its commands run. */
  private redirected({redirects, command}: Redirected, scope: Scope): void {
    for (const child of redirects) this.visit(child, scope)
    const outer = scope.input
    scope.input = inputOf(redirects, copyOf(scope))
    this.visit(command, scope)
    scope.input = outer
  }

  private redirect({operator, target}: Redirect, scope: Scope): void {
    if (target === undefined || !operator.includes('>')) return
    const files = expandWord(target, scope).filter((word) => operator !== '>&' || !/^(?:\d+-?|-)$/.test(word))
    diskOf(scope).note('write', files)
  }

  private command({name, prefix, args, redirects}: Command, scope: Scope): void {
    const assignments = prefix.filter((node) => node.type === 'Assignment')
    if (name === undefined) {
      for (const node of assignments) this.variables.assign(node, scope)
      return
    }
    const [program = '', ...rest] = expandWord(name, scope, {globs: name.parts?.[0]?.type !== 'Glob'})
    // Looking at the disk is left to the commands whose arguments matter.
    const globs = mayWrite(program) || this.functions.has(program) || USES_PATHS.test(program)
    const words = args.flatMap((arg) => (arg.type === 'Word' ? expandWord(arg, scope, {globs}) : []))
    this.variables.declare(program, args, words, scope)
    const [file] = args
    this.substituted = file?.type === 'Word' ? () => substitutedBy(file, scope) : undefined

    const outer = scope.input
    scope.input = redirects.length > 0 ? inputOf(redirects, copyOf(scope)) : outer
    this.variables.during(assignments, scope, () => this.run([program, ...rest, ...words], scope))
    scope.input = outer
  }

  private run(words: readonly string[], scope: Scope): void {
    const [first, ...args] = words
    if (!first) return
    scope.budget.spend('steps', words.length)
    if (!isRehearsal(words)) this.noteCommand(words, scope)
    enforceLimit('commands inside one another', ++this.depth)
    const program = programName(first)
    const disk = diskOf(scope)
    WRITERS.get(program)?.(args, disk)
    for (const inner of RUNNERS.get(program)?.(args, disk, scope.piped) ?? []) {
      const keepsShell = program === 'builtin' || program === 'command'
      const own = keepsShell ? scope : {...copyOf(scope), folder: disk.at(inner.folder ?? '.').folder, piped: undefined}
      for (const word of inner.assignments ?? []) this.variables.export(word, own)
      this.run(inner.words, own)
    }
    const jump = JUMPS.find((each) => each === program)
    if (SHELLS.has(program)) this.runShell(args, scope)
    else if (program === 'source' || program === '.') this.runFile(args, scope)
    else if (program === 'eval') this.read(args.slice(args[0] === '--' ? 1 : 0).join(' '), scope)
    else if (program === 'trap' && args.length > 1) this.trap(readArguments(args).operands[0] ?? '', scope)
    else if (program === 'apply_patch') this.patch(args[0] ?? scope.input?.(), scope)
    else if (jump !== undefined) this.flow.jump(jump, scope)
    else if (this.functions.has(first)) this.call(first, args, scope)
    else {
      this.variables.change(program, args, scope)
      this.moves.change(program, args, scope)
    }
    this.depth -= 1
  }

  private noteCommand(words: readonly string[], {folder}: Scope): void {
    enforceLimit('commands', this.commands.push(words))
    this.folders.push(folder)
  }

  private define(name: string, body: SyntaxNode): void {
    this.functions.set(name, (this.functions.get(name) ?? new Set<SyntaxNode>()).add(body))
  }

  private call(name: string, args: readonly string[], scope: Scope): void {
    const bodies = [...(this.functions.get(name) ?? [])]
    const outer = argumentsOf(scope)
    setArguments(args, scope)
    // A function that calls itself is read once.
    this.functions.delete(name)
    this.variables.inFunction(scope, () => this.flow.upTo('return', scope, () => this.flow.oneOf(bodies, scope)))
    for (const body of bodies) this.define(name, body)
    setArguments(outer, scope)
  }

  private trap(source: string, scope: Scope): void {
    this.read(source, copyOf(scope))
    this.traps.push(source)
  }

  private patch(text: string | undefined, scope: Scope): void {
    const files = [...filesOfPatch(text ?? '')]
    for (const {effect, path} of files) diskOf(scope).note(effect, [path])
    if (files.length === 0) diskOf(scope).note('write', [UNKNOWN])
  }

  private runShell(args: readonly string[], scope: Scope): void {
    // `+e` is an option too, and `+n` does not keep commands from running.
    const start = args.findIndex((arg) => !/^\+[a-zA-Z]+$/.test(arg))
    const words = args.map((arg, index) => (index < start ? arg.replace('+', '-').replaceAll('n', 'e') : arg))
    const {option, operands} = readArguments(words, {valued: 'o O rcfile init-file', stopsAtOperand: true})
    if (option('n') !== undefined) return
    const inner = this.variables.inheritedFrom(scope)
    const [script = '-', ...rest] =
      option('s') !== undefined && option('c') === undefined ? ['-', ...operands] : operands
    if (option('c') === undefined) {
      setArguments(rest, inner)
      this.inShell(inner, () => this.runFile([script, ...rest], inner))
      return
    }
    inner.variables.set('0', rest[0] ?? '')
    setArguments(rest.slice(1), inner)
    this.readAsShell(script, inner)
  }

  private runFile([file = '', ...args]: readonly string[], scope: Scope): void {
    const isPiped = STANDARD_INPUT.test(file)
    const source = isPiped ? scope.input?.() : file === SUBSTITUTED ? this.substituted?.() : undefined
    if (source === undefined) {
      // A script file is not read, but a beat may name it.
      if (!isPiped) this.noteCommand([file, ...args], scope)
      this.moves.change(file, args, scope)
      return
    }
    // Like `eval "$(tool init)"`, `source <(tool completion)` is that tool's own doing.
    if (isPiped && source.split('\n').some((line) => line.trim() === UNKNOWN)) diskOf(scope).note('write', [UNKNOWN])
    const {input} = scope
    if (args.length > 0) setArguments(args, scope)
    if (isPiped) scope.input = undefined
    this.read(source, scope)
    scope.input = input
  }
}

/** Whether each child runs in a shell of its own, which takes its `cd` and its variables with it. */
function forksShell(node: SyntaxNode): boolean {
  if (node.type === 'Statement') return node.background === true
  return ['Subshell', 'CommandExpansion', 'ProcessSubstitution', 'Coproc'].includes(node.type)
}

function takesPaths(node: SyntaxNode): boolean {
  if (node.type !== 'Command') return node.type === 'While'
  return node.name?.value === 'xargs' && !node.redirects.some(({operator}) => operator.startsWith('<'))
}
