import * as z from 'zod'
import {checkRunSchema} from '../checks/check-run.ts'

export const OUTCOMES = ['PASS', 'FAIL', 'DENIED', 'FALSE_POSITIVE', 'UNMEASURED'] as const
export type Outcome = (typeof OUTCOMES)[number]

/** cells/LABEL.json. The keys are the arbeitsplan plugin's, and werk adds some. */
export const cellRecordSchema = z.object({
  version: z.literal(1),
  label: z.string(),
  case: z.string(),
  model: z.string(),
  plugin_state: z.string(),
  repeat: z.number(),
  outcome: z.enum(OUTCOMES),
  unmeasured_reason: z.string().nullable(),
  fail_reason: z.string().nullable(),
  /** The environment is why it is unmeasured, so it is run again when the sweep goes on. */
  due: z.boolean(),
  argv: z.array(z.string()),
  exit: z.number(),
  expect_exit: z.number(),
  duration_s: z.number(),
  cost_usd: z.number().nullable(),
  stdout_sha256: z.string(),
  plugins_loaded: z.array(z.string()),
  tools_used: z.array(z.string()),
  skills_fired: z.array(z.string()),
  hook_denials: z.array(z.object({tool: z.string(), reason: z.string()})),
  mode_denials: z.array(z.string()),
  final_text: z.string(),
  final_text_sha256: z.string(),
  checks: z.array(checkRunSchema),
  changed: z.array(z.string()),
})
export type CellRecord = z.infer<typeof cellRecordSchema>
