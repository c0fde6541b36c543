// workflow.json, schemaVersion 2, as the arbeitsplan plugin defines it. Unknown keys are kept.
import * as z from 'zod'
import {toolchainsSchema} from '../../scripts/toolchains.ts'
import {isObject} from '../../values.ts'
import {BACKENDS, UNHOOKED} from '../catalog/backends.ts'

export const MOST_PHASES = 12
const FAN_OUT_KINDS = ['fanout-redundant', 'fanout-blind', 'fanout-readonly'] as const

const text = z.string().regex(/\S/, 'must not be blank')
const positive = z.int().positive()

export const runIdSchema = z
  .string()
  .regex(/^(?!\.+$)(?!.*\.\.)[\w.-]{1,64}$/, 'must be 1 to 64 letters, digits, ".", "_" or "-", without ".."')

export const modelSchema = z
  .string()
  .regex(/^(?:haiku|sonnet|opus|fable|claude-[a-z0-9.-]+)$/, 'must be haiku, sonnet, opus, fable or a "claude-…" id')

export const criterionSchema = z.looseObject({
  id: text,
  criterion: text,
  check: z.union([text, z.array(text).min(1)], 'must be null, a command or a list of commands').nullish(),
})
export const acceptanceSchema = z.array(criterionSchema).min(1)
export type Acceptance = z.infer<typeof acceptanceSchema>

export const phaseSchema = z.looseObject({
  id: text,
  kind: z.enum([...FAN_OUT_KINDS, 'single-writer', 'referee-fixture', 'script']),
  pattern: text,
  modelTier: modelSchema.optional(),
  mode: z.enum(['auto', 'plan']),
  writes: z.enum(['none', 'worktree', 'shared']),
  agentType: z.string().includes(':', 'must be "plugin:agent"').optional(),
  marker: text,
  requires: z.array(text).optional(),
  fanOut: z.int().min(1).max(16).optional(),
  angles: z.array(text).optional(),
  sources: z.array(text).optional(),
  reDerive: z.looseObject({samplePct: z.int().min(1).max(100), seed: z.int()}).optional(),
  borrowGate: z.looseObject({mustBeatWinnerOn: z.array(text).min(1)}).optional(),
  cannotCheck: z.array(text).optional(),
  outputs: z.array(text).optional(),
  breaker: z
    .looseObject({acceptNumerator: z.int(), acceptDenominator: z.int(), scope: z.unknown().optional()})
    .optional(),
  base: text.optional(),
  script: z
    .looseObject({
      runtime: text,
      command: text,
      expectExit: z.array(z.int()).min(1),
      parse: z.enum(['json', 'exit-only']).nullish(),
    })
    .optional(),
  outputSchema: z.unknown().optional(),
  /** werk's own: who plays this phase, and why it has its pattern. */
  agent: text.optional(),
  why: z.string().optional().catch(undefined),
})
export type Phase = z.infer<typeof phaseSchema>

export const workflowSchema = z.looseObject({
  schemaVersion: z.literal('2', {
    error: ({input}) =>
      input === '1'
        ? 'version 1 has to be migrated: "backend" became an object, and phases gained "mode" and "writes"'
        : 'must be "2"',
  }),
  runId: runIdSchema,
  problem: z.looseObject({
    statement: text,
    shape: z.literal('change', 'must be "change" or "question"'),
    acceptance: acceptanceSchema,
  }),
  writeScope: z.array(text).min(1),
  refereeOwned: z.array(text).min(1).optional(),
  budget: z.looseObject({totalDispatches: positive, wallClockMinutes: positive, usd: z.number().positive().optional()}),
  phases: z.array(phaseSchema).min(1).max(MOST_PHASES),
  backend: z.looseObject({
    kind: z.enum(BACKENDS),
    why: z.array(text).min(1),
    acknowledgedGaps: z.array(z.literal(UNHOOKED)).nullish(),
  }),
  supersedes: text.optional(),
  roundBreaker: z.looseObject({maxAdvancingRounds: z.int().min(2)}).optional(),
  toolchains: toolchainsSchema.optional(),
  /** What the original has no key for. */
  werk: z
    .looseObject({
      version: z.literal(1),
      builders: z.array(text).min(1).optional(),
      referee: text.optional(),
      testWriter: text.optional(),
      changesTests: z.array(text).optional(),
      minutesFollowChecks: z.boolean().optional(),
      /** The step of the roadmap that the run serves. */
      node: text.optional(),
    })
    .optional(),
})
export type Workflow = z.infer<typeof workflowSchema>

/** In a workflow and in its phases, a key that is null counts as absent. */
export function withoutNulls(value: unknown): unknown {
  if (!isObject(value)) return value
  const members = Object.entries(value).filter(([, member]) => member !== null)
  return Object.fromEntries(
    members.map(([key, member]) => [
      key,
      key === 'phases' && Array.isArray(member) ? member.map(withoutNulls) : member,
    ]),
  )
}

export function parseWorkflow(value: unknown): Workflow {
  return workflowSchema.parse(withoutNulls(value))
}

export function isFanOut({kind}: Partial<Pick<Phase, 'kind'>>): boolean {
  return FAN_OUT_KINDS.some((each) => each === kind)
}

/** The dispatches that the format counts for these phases. */
export function dispatchesOf(phases: readonly Partial<Pick<Phase, 'kind' | 'fanOut'>>[]): number {
  return phases.reduce((sum, phase) => sum + (isFanOut(phase) ? (phase.fanOut ?? 1) : 1), 0)
}
