// All that a change has come to so far. It is stored after every step, and the same command goes on from it.

import * as z from 'zod'
import {spentSchema} from '../agents/budget.ts'
import {moveSchema, revisionSchema, unsavedSchema} from '../contest/records.ts'
import {proofSchema} from '../evidence/proof.ts'
import {mutationSchema} from '../mutation/mutate.ts'

export const MOST_DRAFTS = 3
export const MOST_ATTEMPTS = 8

const failureSchema = z.object({
  kind: z.enum(['tests', 'gate', 'survivors', 'repeat', 'declined']),
  summary: z.string(),
  /** The failing assertion, or the mutants that survived. */
  output: z.string(),
})
export type Failure = z.infer<typeof failureSchema>

/** One piece of an agent's work. Without a failure, it has yet to be measured, or it passed. */
const workSchema = z.object({
  revision: revisionSchema,
  /** The files that differ from the checkout as it was. */
  paths: z.array(z.string()),
  /** What it wrote outside its role, which was put back. */
  undone: z.array(z.string()),
  patch: z.string(),
  said: z.string(),
  failure: failureSchema.optional(),
})
export type Work = z.infer<typeof workSchema>

export const stateSchema = z.object({
  version: z.literal(1),
  base: revisionSchema,
  /** The stages that passed at the start. */
  stages: z.array(z.string()),
  /** What the tests leave behind that no .gitignore names. */
  byproducts: z.array(z.string()),
  spent: spentSchema,
  unsaved: unsavedSchema.optional(),
  /** The test writer's tries. Once there is a proof, the last is the one that it is about. */
  drafts: z.array(workSchema),
  proof: proofSchema.optional(),
  attempts: z.array(workSchema),
  /** Set once the last attempt has passed. */
  mutation: mutationSchema.optional(),
  /** Set while the checkout is being changed from one tree to the other. */
  landing: moveSchema.optional(),
})
export type State = z.infer<typeof stateSchema>

export type Step = 'write-tests' | 'prove-tests' | 'build' | 'measure' | 'land' | 'give-up'

/** What is to be done next. */
export function nextStep({
  drafts,
  proof,
  attempts,
  mutation,
}: Pick<State, 'drafts' | 'proof' | 'attempts' | 'mutation'>): Step {
  if (mutation !== undefined) return 'land'
  const tries = proof === undefined ? drafts : attempts
  const [last, previous] = tries.toReversed()
  if (last !== undefined && last.failure === undefined) return proof === undefined ? 'prove-tests' : 'measure'
  // Told of survivors, the builder has changed nothing. Only a person can say whether they matter.
  const isAtAnEnd =
    last?.failure?.kind === 'declined' || (last?.failure?.kind === 'repeat' && previous?.failure?.kind === 'survivors')
  if (isAtAnEnd || tries.length >= (proof === undefined ? MOST_DRAFTS : MOST_ATTEMPTS)) return 'give-up'
  return proof === undefined ? 'write-tests' : 'build'
}
