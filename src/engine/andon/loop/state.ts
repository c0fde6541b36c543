// What the loop has to remember between runs and that is no part of the ledger: its budget, and the fix in hand.

import {join} from 'node:path'
import * as z from 'zod'
import {limitsSchema, NOTHING_SPENT, spentSchema} from '../../agents/budget.ts'
import {type Repo, werkDir} from '../../git/repo.ts'
import {readStored, writeStored} from '../../store/stored.ts'
import {evidenceSchema} from '../record/schemas.ts'

const jobSchema = z.object({
  gap: z.string(),
  /** The checkout that its run belongs to. */
  root: z.string(),
  runId: z.string(),
  /** The wires whose reopening has been logged for it. */
  reopened: z.array(z.string()).default([]),
  /** The candidates that cannot land, so that none is proven twice. */
  refuted: z.array(z.object({id: z.string(), why: z.string(), evidence: evidenceSchema.optional()})).default([]),
  /** Kept from before the landing until it is in the ledger. The gap's own wire comes first. */
  proven: z.object({id: z.string(), tree: z.string(), evidence: z.array(evidenceSchema)}).optional(),
})
export type Job = z.input<typeof jobSchema> & {
  reopened: string[]
  refuted: NonNullable<z.input<typeof jobSchema>['refuted']>
}

const termsSchema = z.object({
  agents: z.array(z.string()).readonly().optional(),
  referee: z.string().optional(),
  candidates: z.number().optional(),
  scan: z.boolean().optional(),
  ...limitsSchema.partial().shape,
})
/** What the loop was told on the command line. It holds until the cycle converges. */
export type Terms = z.infer<typeof termsSchema>

const stateSchema = z.object({
  version: z.literal(1),
  terms: termsSchema.default({}),
  /** By the loop's own roles. */
  spent: spentSchema.default(NOTHING_SPENT),
  /** By each contest, under its run's id. */
  runs: z.record(z.string(), spentSchema).default({}),
  /** The fingerprint of each stage when it was last scanned. */
  scanned: z.record(z.string(), z.string()).default({}),
  job: jobSchema.optional(),
})
export type LoopState = Omit<z.infer<typeof stateSchema>, 'job'> & {readonly job?: Job | undefined}

export const FRESH_STATE: LoopState = {version: 1, terms: {}, spent: NOTHING_SPENT, runs: {}, scanned: {}}

export function loadState(repo: Repo): LoopState {
  const hint = 'Delete it. The ledger has all that is finished, and "werk plan list" has the candidates.'
  return readStored(stateFile(repo), stateSchema, hint) ?? FRESH_STATE
}

export function storeState(repo: Repo, state: LoopState): void {
  writeStored(stateFile(repo), state)
}

function stateFile(repo: Repo): string {
  return join(werkDir(repo), 'andon/loop.json')
}
