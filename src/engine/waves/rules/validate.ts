import * as z from 'zod'
import {foldersOf} from '../../git/files.ts'
import {at, type Fault, type Problem, repeated, shapeIssues} from '../../problems.ts'
import {commandFaults} from '../../scripts/command.ts'
import {schemaFaults} from '../../scripts/output-schema.ts'
import {slips} from '../../typed/keys.ts'
import {isObject, listOf} from '../../values.ts'
import {type Design, designSchema, jobOf, MOST_NODES, nodeSchema, stateScriptCall, tidied} from '../design/design.ts'
import {type Draft, draftSchema, placeOf} from './draft.ts'
import {type Context, globFaults, nodeFaults} from './node.ts'
import {orderProblems} from './order.ts'

/** The rule that a malformed value at each of these places in a node breaks. The first that fits counts. */
const RULE_OF_PLACE: readonly (readonly [RegExp, string])[] = [
  [/^(?:script\.author\.)?model/, 'AP-NODE-BAD-MODEL'],
  [/^script\.author/, 'AP-AUTHOR-NO-CONTRACT'],
  [/^script\.expectExit/, 'AP-SCRIPT-NO-COMMAND'],
  [/^writeScope/, 'AP-NODE-NO-SCOPE'],
  [/^inputs/, 'AP-INPUT-CONTENT'],
  [/^referee/, 'AP-SWARM-INCOMPLETE'],
  [/^skip/, 'AP-SMOKE-UNDECLARED'],
]

export type Validation =
  {readonly problems: readonly Problem[]} | {readonly design: Design; readonly warnings: readonly Problem[]}

/** Everything that is wrong with a design. `files` are the paths in the checkout. */
export function validateDesign(typed: unknown, files: readonly string[] = []): Validation {
  if (isObject(typed) && listOf(typed.nodes).length > MOST_NODES)
    return {problems: [{where: 'the file', message: `it has more than ${MOST_NODES} nodes`}]}
  const value = tidied(typed)
  const design = designSchema.safeParse(value).data
  const draft: Draft = design ?? draftSchema.parse(value)
  const context = contextOf(draft, files)
  const problems = [
    ...(design ? [] : shapeProblems(value, draft)),
    ...wholeProblems(context),
    ...(draft.nodes ?? []).flatMap((node, index) => [...at(placeOf(node, index), nodeFaults(node, context))]),
    ...orderProblems(draft),
  ]
  return design && problems.length === 0 ? {design, warnings: [...warningsOf(design, context)]} : {problems}
}

function contextOf(draft: Draft, files: readonly string[]): Context {
  const folders = foldersOf(files)
  // Most nodes share their schema, and compiling one is the slowest part of a validation.
  const known = new Map<string, Fault[]>()
  const faultsOnce = (schema: unknown): Fault[] => {
    const key = JSON.stringify(schema)
    const faults = known.get(key) ?? [...schemaFaults(schema)]
    known.set(key, faults)
    return faults
  }
  return {draft, folders, hasWaves: !!draft.nodes?.some((node) => 'wave' in node), schemaFaults: faultsOnce}
}

function shapeProblems(value: unknown, {nodes = []}: Draft): Problem[] {
  return shapeIssues(designSchema, value).flatMap(({path, message}) => {
    const [top, index, ...rest] = path
    // The rules for commands have more to say about these two.
    if (path.at(-1) === 'runtime' || path.at(-1) === 'command') return []
    if (top !== 'nodes' || typeof index !== 'number') return {where: z.core.toDotPath(path) || 'the file', message}
    const place = z.core.toDotPath(rest)
    return {
      rule: RULE_OF_PLACE.find(([pattern]) => pattern.test(place))?.[1],
      where: placeOf(nodes[index] ?? {}, index),
      message: place === '' ? message : `${place}: ${message}`,
    }
  })
}

function* wholeProblems({draft, hasWaves, folders}: Context): Generator<Problem> {
  const {offLimits = [], gates = [], integration, toolchains = {}} = draft
  for (const message of globFaults(offLimits, folders)) yield {where: 'offLimits', message}
  for (const [name, {version}] of Object.entries(toolchains)) {
    const faults = [...commandFaults({runtime: name, command: version}, toolchains)]
    const compound = faults.filter(({rule}) => rule === 'AP-SCRIPT-NO-COMMAND')
    yield* at(`toolchains.${name}.version`, compound)
  }
  for (const [index, gate] of gates.entries()) yield* at(`gates[${index}]`, commandFaults(gate, toolchains))
  for (const id of repeated(gates.map((gate) => gate.id)))
    yield {where: 'gates', message: `the id "${id}" is used twice`}
  if (!hasWaves) return
  if (gates.length === 0)
    yield {rule: 'AP-GATES-UNDECLARED', where: 'gates', message: 'a design with waves needs at least one gate'}
  if (!('integration' in draft)) yield {where: 'integration', message: 'is missing'}
  const [one, other] = [integration?.branch, integration?.target].map((name) => `${name?.toLowerCase()}/`).sort()
  if (integration !== undefined && other?.startsWith(one ?? ''))
    yield {where: 'integration', message: 'the branch and the target must differ, and neither may be below the other'}
}

function* warningsOf(design: Design, {hasWaves}: Context): Generator<Problem> {
  if (!hasWaves) yield {where: 'nodes', message: 'none has a wave, so this design can be checked but not run'}
  yield* at('the file', slips(design, designSchema.shape))
  for (const node of design.nodes) {
    const where = placeOf(node)
    const job = jobOf(node)
    yield* at(where, slips(node, nodeSchema.shape))
    if (job === 'merge' && stateScriptCall(node.script?.command) === undefined)
      yield {where, message: 'werk does the merge itself, and does not run this command. A check belongs in "gates"'}
    if (job !== 'write' && node.acceptance?.length)
      yield {where, message: '"acceptance" is run only for an agent in a worktree'}
  }
}
