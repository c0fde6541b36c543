// A plan before it is accepted. One schema serves what a model answers and what a person types.

import * as z from 'zod'
import {typedAs} from '../../config/json-schema.ts'
import {command, glob, listOf, word} from '../../config/values.ts'
import {namesRoadmap, ROADMAP_IS_OFF_LIMITS, writesRoadmap} from '../../plan/rules/roadmap.ts'
import {repeated} from '../../problems.ts'
import {typedObject} from '../../typed/keys.ts'
import {flawsOf} from '../tree/integrity.ts'
import type {Node} from '../tree/node.ts'
import {ID, KINDS, LONGEST_PROSE, MOST_NODES, newNode} from '../tree/node.ts'
import {Tree} from '../tree/tree.ts'

// Leaves room for the prefix that keeps the ids of two plans apart.
const LONGEST_ID = 64

const needed = (words: string): {error: (issue: {input?: unknown}) => string | undefined} => ({
  error: ({input}) => (input === undefined ? words : undefined),
})
/** YAML reads `id: 1` and `estimate: 2` as numbers. */
const asText = (value: unknown): unknown => (typeof value === 'number' ? String(value) : value)
const text = (missing = 'is missing'): z.ZodType<string, unknown> =>
  z.preprocess(
    asText,
    z.string(needed(missing)).trim().min(1, missing).max(LONGEST_PROSE, 'is longer than 64,000 characters'),
  )
export const prose = text()
export const idSchema = z.preprocess(
  asText,
  z.string(needed('is missing')).trim().max(LONGEST_ID).regex(ID, 'an id has only letters, digits, ".", "_" and "-"'),
)

const check = command.refine((each) => !writesRoadmap(each), ROADMAP_IS_OFF_LIMITS)
const globs = listOf(glob.refine((each) => !namesRoadmap(each), ROADMAP_IS_OFF_LIMITS)).default([])
const fullCriterion = typedObject({
  criterion: prose,
  check: z.preprocess((value) => (value === '' ? undefined : value), check.optional()).optional(),
})
const criterion = typedAs(
  z.preprocess((value) => (typeof value === 'string' ? {criterion: value} : value), fullCriterion),
  () => z.union([prose, fullCriterion]),
)
export const stepCriteria = z.array(criterion, needed('a step needs criteria')).min(1, 'a step needs criteria')

export const stepSchema = typedObject({
  id: idSchema,
  kind: word(...KINDS).default('execute'),
  goal: prose,
  criteria: stepCriteria,
  estimate: text('a step needs an estimate'),
  scope: globs,
  protect: globs,
  changesTests: globs,
  dependsOn: listOf(idSchema).default([]),
  options: z.array(prose).default([]),
  evidence: listOf(idSchema).default([]),
})

const shape = typedObject({
  title: prose.optional(),
  goal: prose,
  problem: prose.optional(),
  evidence: z.array(typedObject({id: idSchema, ref: prose})).default([]),
  decisions: z.array(typedObject({decision: prose, rejected: prose})).default([]),
  risks: z.array(typedObject({risk: prose, mitigation: prose.optional()})).default([]),
  questions: z
    .array(typedObject({question: prose, recommended: text('a question needs a recommendation')}))
    .default([]),
  leavesAlone: listOf(prose).default([]),
  phases: z
    .array(
      typedObject({
        id: idSchema,
        title: prose,
        exit: text('a phase needs an exit'),
        criteria: z.array(criterion).default([]),
        dependsOn: listOf(idSchema).optional(),
        steps: z.array(stepSchema, needed('a phase needs steps')).min(1, 'a phase needs steps'),
      }),
      needed('a plan needs phases'),
    )
    .min(1, 'a plan needs phases'),
})
export type Proposal = z.output<typeof shape>

export const proposalSchema = shape.superRefine((proposal, context) => {
  if (context.issues.length > 0) return
  const complain = (path: PropertyKey[], message: string): void => context.addIssue({code: 'custom', path, message})
  const paths = proposal.phases.flatMap(({steps}, phase) => [
    ['phases', phase],
    ...steps.map((_, step) => ['phases', phase, 'steps', step]),
  ])
  if (paths.length >= MOST_NODES) return complain(['phases'], `a roadmap holds at most ${MOST_NODES} nodes`)

  const evidence = proposal.evidence.map(({id}) => id.toLowerCase())
  for (const id of repeated(evidence)) complain(['evidence'], `the id "${id}" is used twice`)
  const known = new Set(evidence)
  for (const [phase, {steps}] of proposal.phases.entries()) {
    for (const [step, cited] of steps.entries()) {
      for (const id of cited.evidence.filter((each) => !known.has(each.toLowerCase())))
        complain(['phases', phase, 'steps', step, 'evidence'], `there is no evidence "${id}"`)
    }
  }
  const nodes = plant(proposal, new Tree([]))
  const pathOf = new Map(nodes.slice(1).map((node, index) => [node, paths[index] ?? []]))
  for (const {node, key, message} of flawsOf(new Tree(nodes))) complain([...(pathOf.get(node) ?? []), key], message)
})

/**
 * The nodes that a proposal becomes beside those of `tree`: the root, then each phase and its steps. They keep their
 * ids, unless one is taken. Then all get the root's as a prefix, as in `r2.s1`.
 */
export function plant(proposal: Proposal, tree: Tree): Node[] {
  const {phases, evidence, ...plan} = proposal
  const ids = new Set(phases.flatMap((phase) => [phase, ...phase.steps]).map(({id}) => id.toLowerCase()))
  let number = tree.roots.length + 1
  while (ids.has(`r${number}`) || tree.find(`r${number}`)) number++
  const root = `r${number}`
  const prefix = [...ids].some((id) => tree.find(id)) ? `${root}.` : ''
  const idOf = (id: string): string => prefix + id
  const refs = new Map(evidence.map(({id, ref}) => [id.toLowerCase(), ref]))

  return [
    newNode({...plan, id: root, level: 'root', evidence: [...refs.values()]}),
    ...phases.flatMap(({id, title, exit, criteria, dependsOn, steps}, index) => [
      newNode({
        ...{id: idOf(id), level: 'phase', parent: root, goal: title, exit, criteria},
        dependsOn: (dependsOn ?? phases.slice(Math.max(index - 1, 0), index).map((before) => before.id)).map(idOf),
      }),
      ...steps.map((step) =>
        newNode({
          ...step,
          ...{id: idOf(step.id), level: 'step', parent: idOf(id), dependsOn: step.dependsOn.map(idOf)},
          evidence: step.evidence.flatMap((each) => refs.get(each.toLowerCase()) ?? []),
        }),
      ),
    ]),
  ]
}
