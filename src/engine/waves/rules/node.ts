// The rules that a node breaks by itself.
import {posix} from 'node:path'
import {globProblem, normalizeGlob} from '../../globs.ts'
import {roadmapFaults} from '../../plan/rules/roadmap.ts'
import type {Fault} from '../../problems.ts'
import {commandFaults, placeholdersIn} from '../../scripts/command.ts'
import {isObject, listOf} from '../../values.ts'
import {jobOf, stateScriptCall} from '../design/design.ts'
import {invocationOf, LANGUAGES, stepPath} from '../design/languages.ts'
import type {Draft, DraftNode} from './draft.ts'

const OF_ANY_SCRIPT = ['name', 'runId', 'base', 'integration', 'target']
const OF_A_MERGE = ['wave', 'stage', 'final', 'branches', 'discard']

export interface Context {
  readonly draft: Draft
  readonly hasWaves: boolean
  /** The folders of the checkout. */
  readonly folders: ReadonlySet<string>
  readonly schemaFaults: (schema: unknown) => readonly Fault[]
}

export function* nodeFaults(node: DraftNode, context: Context): Generator<Fault> {
  const {kind} = node
  if (kind === undefined || kind === 'human-gate') return
  if (!('where' in node)) yield {message: 'where: is missing'}
  if (kind === 'agent' && !('agentType' in node)) yield {message: 'agentType: is missing'}
  yield* context.schemaFaults(node.output_schema)
  yield* scopeFaults(node, context)
  yield* scriptFaults(node, context)
  const steps = [node.script, node.setup, node.acceptance, node.steps].flat()
  yield* roadmapFaults(
    node.writeScope ?? [],
    steps.map((step) => step?.command),
  )
  for (const key of ['setup', 'acceptance', 'steps'] as const) {
    for (const [index, step] of (node[key] ?? []).entries())
      for (const {rule, message} of commandFaults(step, context.draft.toolchains))
        yield {rule, message: `${key}[${index}]: ${message}`}
  }
  if (node.role === 'smoke') yield* smokeFaults(node)
  if (context.hasWaves) yield* waveFaults(node, context)
  if (node.script?.author) yield* authorFaults(node, context)
}

export function* globFaults(globs: readonly string[], folders: ReadonlySet<string>): Generator<string> {
  for (const glob of globs) {
    const problem = globProblem(glob)
    if (problem !== undefined) yield `"${glob}" ${problem}`
    else if (folders.has(normalizeGlob(glob))) yield `"${glob}" is a folder, and matches no file. Write "${glob}/**"`
  }
}

function* scopeFaults(node: DraftNode, {folders}: Context): Generator<Fault> {
  const rule = 'AP-NODE-NO-SCOPE'
  if (!('writeScope' in node)) yield {rule, message: 'writeScope: is missing. For a node that writes nothing it is []'}
  if (node.kind === 'agent' && node.where === 'worktree' && node.writeScope?.length === 0)
    yield {rule, message: 'an agent in a worktree needs a writeScope'}
  for (const key of ['writeScope', 'changesTests'] as const)
    for (const message of globFaults(node[key] ?? [], folders)) yield {rule, message: `${key}: ${message}`}
}

function* scriptFaults({kind, script}: DraftNode, {draft, hasWaves}: Context): Generator<Fault> {
  if (kind !== 'script' && kind !== 'merge-gate') {
    if (script !== undefined) yield {message: 'only a script or a merge-gate has a "script"'}
    return
  }
  yield* commandFaults(script ?? {}, draft.toolchains)
  if (script?.command === undefined || !hasWaves) return
  const used = placeholdersIn(script.command)
  const known = kind === 'script' ? OF_ANY_SCRIPT : [...OF_ANY_SCRIPT, ...OF_A_MERGE]
  for (const name of used.filter((each) => !known.includes(each)))
    yield {message: `{${name}} has no value here. These have: {${known.join('}, {')}}`}
  const unused = kind === 'merge-gate' ? OF_A_MERGE.filter((name) => !used.includes(name)) : []
  if (unused.length > 0) yield {message: `its command must use {${unused.join('}, {')}}`}
  const [called, expected] = [stateScriptCall(script.command), kind === 'script' ? 'preflight' : 'merge']
  if (called !== undefined && called !== expected)
    yield {message: `a ${kind} can call the state script only for "${expected}", and not for "${called}"`}
}

function* smokeFaults(node: DraftNode): Generator<Fault> {
  if (node.where !== undefined && node.where !== 'scratch')
    yield {rule: 'AP-SMOKE-NOT-SCRATCH', message: 'a smoke test runs on an export, so its "where" must be "scratch"'}
  const rule = 'AP-SMOKE-UNDECLARED'
  if (!node.steps?.length && !('skip' in node)) yield {rule, message: 'it needs "steps", or a reason in "skip"'}
  if (node.steps?.length && node.skip) yield {message: 'it has both "steps" and "skip"'}
}

function* waveFaults(node: DraftNode, {draft}: Context): Generator<Fault> {
  const {kind, wave, where, swarm = 1} = node
  const isRow = kind === 'agent' && wave !== undefined
  if (wave !== undefined && !isRow && kind !== 'merge-gate') yield {message: 'only an agent or a merge-gate has a wave'}
  if (isRow && where !== undefined && where !== 'worktree') yield {message: 'the "where" of a row must be "worktree"'}
  if (swarm > 1 && !isRow) yield {message: 'only a row can be a swarm'}
  if (swarm > 1 && (!node.acceptance?.length || !('referee' in node)))
    yield {rule: 'AP-SWARM-INCOMPLETE', message: 'a swarm needs "acceptance" and a "referee" with an agentType'}
  if (kind === 'merge-gate') {
    if (!('wave' in node)) yield {rule: 'AP-WAVE-NO-GATE', message: 'a merge-gate needs a wave'}
    if (node.when !== undefined) yield {message: 'a merge-gate always runs, so it takes no "when"'}
    if (where !== undefined && where !== 'primary')
      yield {rule: 'AP-GATE-NOT-PRIMARY', message: 'the "where" of a merge-gate must be "primary"'}
  }
  if ((node.tools ?? node.skills) && draft.name && node.agentType?.startsWith(`${draft.name}-`) === false) {
    const message = `tools and skills are for the design's own agents, whose agentType starts with "${draft.name}-"`
    yield {rule: 'AP-AGENT-KEYS-UNAPPLIED', message}
  }
  if (!isObject(node.output_schema)) return
  const required = listOf(node.output_schema.required)
  const missing = requiredOutputOf(node, draft).filter((key) => !required.includes(key))
  if (missing.length > 0) yield {message: `output_schema.required must have ${missing.join(', ')}`}
}

function requiredOutputOf({id, kind, role, where, wave}: DraftNode, {integration}: Draft): string[] {
  if (id === integration?.preflight) return ['linkedWorktree', 'dirty', 'head']
  if (kind === 'merge-gate') return ['green', 'integrationSha', 'targetMoved', 'findings', 'kept']
  return jobOf({kind, role, where, wave}) === 'write' ? ['branch', 'baseSha'] : []
}

function* authorFaults({id, kind, writeScope, script = {}}: DraftNode, {draft, hasWaves}: Context): Generator<Fault> {
  if (kind !== 'script' || writeScope?.length || !hasWaves) {
    const message = 'only a script node with an empty writeScope, in a design with waves, can have an author'
    yield {rule: 'AP-AUTHOR-KIND', message}
    return
  }
  const {runtime = '', command, expectExit, author} = script
  if (expectExit && author?.sample.expectExit.some((exit) => !expectExit.includes(exit)))
    yield {rule: 'AP-AUTHOR-NO-CONTRACT', message: 'the exits of its sample must be among script.expectExit'}
  const language = LANGUAGES.get(runtime)
  if (language === undefined) {
    yield {
      rule: 'AP-AUTHOR-LANG',
      message: `the runtime of an authored step is one of ${[...LANGUAGES.keys()].join(', ')}`,
    }
    return
  }
  if (command === undefined || id === undefined || draft.name === undefined) return
  const path = stepPath(draft.name, id, language)
  const {interpreter, options, file} = invocationOf(command)
  const isPassed = runtime !== 'powershell' || options.at(-1)?.toLowerCase() === '-file'
  if (!language.interpreter.test(posix.basename(interpreter.replace(/['"]/g, ''))) || file !== path || !isPassed) {
    const flag = runtime === 'powershell' ? '-File ' : ''
    yield {rule: 'AP-AUTHOR-COMMAND', message: `its command must give the language's interpreter "${flag}${path}"`}
  }
}
