// What may be written to the ledger. Reading is lenient; writing is not.
import * as z from 'zod'
import {CONFIDENCES, GAP_KINDS, isDate, STRATEGIES, VERDICTS} from '../../ledger/terms.ts'

const text = z.string().trim().min(1)
const tier = z.literal([1, 2, 3])

export const stageSchema = z.object({
  title: text.regex(/^(?!.*(?:->|→|::))[^\s]+$/, 'a stage is named without spaces, "->" or "::"'),
  order: z.int(),
  confidence: z.enum(CONFIDENCES),
  description: text.optional(),
  paths: z.array(text).readonly(),
})
export type NewStage = z.input<typeof stageSchema>

export const gapSchema = z.object({
  title: text,
  stage: text,
  kind: z.enum(GAP_KINDS),
  /** The wire that its fix has to prove, where that is not the one out of its stage. */
  proves: text.optional(),
  /** The red evidence that it was filed for. It closes once that wire is green. */
  foundBy: text.optional(),
  onConstraint: z.boolean().default(false),
  body: z.string(),
})
export type NewGap = z.input<typeof gapSchema>

export const evidenceSchema = z
  .object({
    wire: text.regex(/^.+->.+$/, 'a wire is written from->to'),
    title: text,
    strategy: z.enum(STRATEGIES),
    verdict: z.enum(VERDICTS),
    /** For strategy e, and only for it. */
    tier: tier.optional(),
    tierCeiling: z.literal([1, 2]).optional(),
    lane: z.enum(['fast', 'slow']).optional(),
    validUntil: text.refine(isDate, 'expected a date, YYYY-MM-DD').optional(),
    measuredAgainst: text.optional(),
    /** The git tree that was measured. */
    tree: text,
    /** `TreeContent.fingerprint` of the wire's two stages in that tree. */
    content: text.optional(),
    /** `fingerprintOf` what was claimed. */
    claim: text.optional(),
    /** The commands that werk ran. Their output is in the body. */
    commands: z.array(text).readonly().default([]),
    /** The gap whose fix this was measured on. */
    gap: text.optional(),
    /** Markdown, with its secrets masked. */
    body: text,
  })
  .refine(
    ({strategy, tier, tierCeiling}) =>
      strategy === 'e' ? (tier ?? 0) >= (tierCeiling ?? 4) : (tier ?? tierCeiling) === undefined,
    'strategy e has a tier no better than its ceiling, and no other strategy has one',
  )
export type NewEvidence = z.input<typeof evidenceSchema>
