// waves.json: all that werk knows of a design's run.

import * as z from 'zod'
import {limitsSchema, NOTHING_SPENT, spentSchema} from '../../agents/budget.ts'
import {haltSchema} from '../../contest/conclusion.ts'
import {candidateSchema, moveSchema, probeSchema, revisionSchema} from '../../contest/records.ts'

const resultSchema = z.object({
  /** The node's key when it ran. Under another key this result is void. */
  key: z.string(),
  status: z.enum(['done', 'skipped']),
  summary: z.string(),
  output: z.record(z.string(), z.unknown()).optional(),
  /** What it changed, from tree to tree. */
  work: moveSchema.optional(),
  /** The candidate that made that change. */
  winner: z.string().optional(),
  /** The end of a failed smoke test's output, for the node that is to fix it. */
  tail: z.string().optional(),
  /** The tree that a smoke test or a script passed on. */
  passedOn: z.string().optional(),
})
export type Result = z.infer<typeof resultSchema>

const attemptSchema = z.object({
  key: z.string(),
  base: revisionSchema,
  probe: probeSchema,
  hasReferee: z.boolean(),
  candidates: z.array(candidateSchema),
})
export type Attempt = z.infer<typeof attemptSchema>

const findingSchema = z.object({
  gate: z.string(),
  source: z.enum(['both', 'primary-only', 'clean-only']),
  exit: z.number(),
  log: z.string(),
})
export type GateFinding = z.infer<typeof findingSchema>

const nodeHaltSchema = haltSchema.extend({
  node: z.string().optional(),
  /** What a person can do about it. */
  hint: z.string().optional(),
  findings: z.array(findingSchema).optional(),
  /** What `plan approve` would be a yes to. */
  asks: z.string().optional(),
})
export type Halt = z.infer<typeof nodeHaltSchema>

export const stateSchema = z.object({
  version: z.literal(1),
  /** The file that it was compiled from, if that is not the run's own, and the design that was taken from there. */
  source: z.object({path: z.string(), sha256: z.string()}).optional(),
  /** The sha256 of the design that a person approved. */
  approved: z.string().optional(),
  /** Digests of the file that `problemRef` names, at the first approval and at the latest. */
  problem: z.object({first: z.string(), approved: z.string()}).optional(),
  /** The design's commands when it was last shown. */
  shown: z.array(z.string()).default([]),
  /** By node: what a person has said yes to. */
  consents: z.record(z.string(), z.string()).default({}),
  status: z.enum(['ready', 'running', 'halted', 'done']).default('ready'),
  /** The sha256 of the design that the status is about. */
  launched: z.string().optional(),
  halt: nodeHaltSchema.optional(),
  /** The target, before anything was merged. */
  start: revisionSchema.optional(),
  /** The integration branch, once it is this run's. */
  branch: z.string().optional(),
  /** Where werk last saw or put the two branches. */
  tip: z.string().optional(),
  moved: z.string().optional(),
  results: z.record(z.string(), resultSchema).default({}),
  attempts: z.record(z.string(), attemptSchema).default({}),
  /** The commits that hold the nodes' work, oldest first. Each is stored before the branch is moved to it. */
  merged: z
    .array(z.object({node: z.string(), key: z.string(), commit: z.string(), work: moveSchema, landed: z.boolean()}))
    .default([]),
  /** Authored steps: the file that was last examined, and what was wrong with it. */
  steps: z
    .record(
      z.string(),
      z.object({
        contract: z.string(),
        tries: z.number(),
        /** The hash of the project's own copy, when that was last taken over. */
        own: z.string().optional(),
        sha256: z.string().optional(),
        problem: z.string().optional(),
      }),
    )
    .default({}),
  /** A change to a checkout that has begun. */
  underway: z
    .object({root: z.string(), ref: z.string(), files: moveSchema, index: moveSchema, head: moveSchema})
    .optional(),
  casting: z.object({builders: z.array(z.string()).optional(), referee: z.string().optional()}).default({}),
  limits: limitsSchema.partial().default({}),
  spent: spentSchema.default(NOTHING_SPENT),
})
export type State = z.infer<typeof stateSchema>

/** A node's entry. An id such as "constructor" must not find what every object has. */
export function entryOf<T>(entries: Readonly<Record<string, T>>, id: string): T | undefined {
  return Object.hasOwn(entries, id) ? entries[id] : undefined
}
