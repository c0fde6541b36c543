// state.json: all that werk knows of a run. It is replaced after every step, and every command works from it.

import * as z from 'zod'
import {limitsSchema, NOTHING_SPENT, spentSchema} from '../../agents/budget.ts'
import {haltSchema} from '../../contest/conclusion.ts'
import {
  candidateSchema,
  gateJobSchema,
  moveSchema,
  probeSchema,
  revisionSchema,
  unsavedSchema,
} from '../../contest/records.ts'
import {startSchema} from '../../slots/start.ts'
import {acceptanceSchema} from '../workflow/workflow.ts'

export const STATE_VERSION = 1

const transitionSchema = z.object({
  files: moveSchema,
  index: moveSchema.optional(),
  head: moveSchema.optional(),
  ref: z.string().optional(),
})
const landingSchema = z.object({candidate: z.string(), transition: transitionSchema})
export type Landing = z.infer<typeof landingSchema>

const outcomeSchema = z.object({
  tree: z.string(),
  summary: z.string(),
  doubts: z.array(z.object({doubt: z.string(), resolvesIf: z.string()})).default([]),
})
export type Outcome = z.infer<typeof outcomeSchema>

export const stateSchema = z.object({
  version: z.literal(STATE_VERSION),
  workflowSha256: z.string(),
  status: z.enum(['compiled', 'running', 'halted', 'done', 'won', 'landed', 'undone']).default('compiled'),
  halt: haltSchema.optional(),
  pick: z.object({winner: z.string(), reasons: z.array(z.string())}).optional(),
  phases: z.record(z.string(), z.enum(['opened', 'closed'])).default({}),
  /** The phases before which the run has paused. */
  paused: z.array(z.string()).default([]),
  /** By phase, for those that build nothing: the tree that it looked at, and what it came to. */
  outcomes: z.record(z.string(), outcomeSchema).default({}),
  /** The criteria of a contract phase, which replace those of the plan. */
  acceptance: acceptanceSchema.optional(),

  /** What `plan run` was told since the plan was compiled. */
  casting: z
    .object({
      builders: z.array(z.string()).readonly().optional(),
      referee: z.string().optional(),
      testWriter: z.string().optional(),
    })
    .default({}),
  scriptArgs: z.record(z.string(), z.string()).default({}),
  limits: limitsSchema.partial().default({}),
  options: z
    .object({gate: z.boolean().default(true), race: z.boolean().default(false), mutate: z.boolean().default(false)})
    .prefault({}),
  /** The time that checks were measured to need, on top of the default minutes. */
  allowedMs: z.number().default(0),
  /** A hash of the settings and included files that the checks last ran with. */
  environment: z.string().optional(),
  hasReferee: z.boolean().optional(),
  spent: spentSchema.default(NOTHING_SPENT),

  /** The user's working tree when the run began. */
  base: z.object({...revisionSchema.shape, head: z.string()}).optional(),
  fixtureInSlot: unsavedSchema.optional(),
  /** The base plus the tests that were written for the run. Candidates start from here. */
  fixture: z
    .object({...revisionSchema.shape, paths: z.array(z.string()), impossible: z.string().optional()})
    .optional(),
  /** The checks on the tree that candidates start from. */
  probe: probeSchema.optional(),
  /** The phases that build and that judge the candidates now, and the contest that those start from. */
  contest: z.object({build: z.string(), referee: z.string().optional(), on: z.string().optional()}).optional(),
  candidates: z.array(candidateSchema).default([]),
  /** The contests that are over, each with the candidate that later ones can build on. */
  earlier: z.array(z.object({candidates: z.array(candidateSchema), best: z.string().optional()})).default([]),
  /** The gate on the base, if a candidate's result made it worth knowing. */
  baseGate: z.array(gateJobSchema).optional(),
  comparison: z.object({reason: z.string().optional(), failure: z.string().optional()}).optional(),
  /** By candidate: the checkout that a person was given to amend it in. */
  opened: z.record(z.string(), z.object({slot: z.string(), path: z.string(), start: startSchema})).default({}),

  landing: landingSchema.optional(),
  /** Written before the checkout is touched, so that the same command finishes the job after a crash. */
  underway: z.object({action: z.enum(['land', 'undo']), ...landingSchema.shape}).optional(),
})
export type State = z.infer<typeof stateSchema>
