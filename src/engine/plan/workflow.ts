// workflow.json, schemaVersion 2, as the arbeitsplan plugin defines it. Unknown keys are kept.
import * as z from 'zod'

export const FAN_OUT_KINDS = ['fanout-redundant', 'fanout-blind', 'fanout-readonly'] as const

const text = z.string().regex(/\S/, 'must not be blank')
const positive = z.int().positive()

export const runIdSchema = z
  .string()
  .regex(/^(?!\.+$)(?!.*\.\.)[\w.-]{1,64}$/, 'must be 1 to 64 letters, digits, ".", "_" or "-", without ".."')

export const modelSchema = z
  .string()
  .regex(/^(?:haiku|sonnet|opus|fable|claude-[a-z0-9.-]+)$/, 'must be haiku, sonnet, opus, fable or a "claude-…" id')

const phaseSchema = z.looseObject({
  id: text,
  kind: z.enum([...FAN_OUT_KINDS, 'single-writer', 'referee-fixture', 'script']),
  pattern: text,
  modelTier: modelSchema.nullish(),
  mode: z.enum(['auto', 'plan']),
  writes: z.enum(['none', 'worktree', 'shared']),
  marker: text,
  requires: z.array(text).optional(),
  fanOut: z.int().min(1).max(16).optional(),
  angles: z.array(text).optional(),
  outputs: z.array(text).optional(),
  breaker: z
    .looseObject({acceptNumerator: z.int(), acceptDenominator: z.int(), scope: z.unknown().optional()})
    .optional(),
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
    acceptance: z
      .array(
        z.looseObject({
          id: text,
          criterion: text,
          check: z.union([text, z.array(text).min(1)], 'must be null, a command or a list of commands').nullish(),
        }),
      )
      .min(1),
  }),
  writeScope: z.array(text).min(1),
  refereeOwned: z.array(text).min(1).optional(),
  budget: z.looseObject({totalDispatches: positive, wallClockMinutes: positive, usd: z.number().positive().optional()}),
  phases: z.array(phaseSchema).min(1).max(12),
  backend: z.looseObject({kind: z.enum(['in-session', 'matrix', 'workflow']), why: z.array(text).min(1)}),
  /** What the original has no key for. */
  werk: z
    .looseObject({
      version: z.literal(1),
      builders: z.array(text).min(1).optional(),
      referee: text.optional(),
      testWriter: text.optional(),
      changesTests: z.array(text).optional(),
      minutesFollowChecks: z.boolean().optional(),
    })
    .optional(),
})
export type Workflow = z.infer<typeof workflowSchema>
