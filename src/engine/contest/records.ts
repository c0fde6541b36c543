// What a contest finds out, as plain data. It is stored after every step, and a contest resumes from it.
import * as z from 'zod'
import {SETBACKS} from '../agents/role.ts'
import {checkRunSchema} from '../checks/check-run.ts'
import {leftOutSchema, startSchema} from '../slots/start.ts'

export const moveSchema = z.object({from: z.string(), to: z.string()})

export const revisionSchema = z.object({commit: z.string(), tree: z.string()})

const resultSchema = z.object({
  criterion: z.string(),
  status: z.enum(['passed', 'failed', 'unmeasured']),
  ...checkRunSchema.shape,
})
export type Result = z.infer<typeof resultSchema>

/** The tracked files that the checks changed, and the tree that they left. */
const rewrittenSchema = z.object({tree: z.string(), paths: z.array(z.string())})

export const probeSchema = z.object({
  results: z.array(resultSchema),
  /** What the checks leave behind that no .gitignore names. A builder that runs them leaves the same. */
  byproducts: z.array(z.string()),
  /** Ignored files of the user's that a failing check asked for. */
  missing: z.array(z.string()),
  rewritten: rewrittenSchema.optional(),
})
export type Probe = z.infer<typeof probeSchema>

const measurementSchema = z.object({
  results: z.array(resultSchema),
  /** If the candidate touched files that judge it: the results with those files as in the base. */
  withBaseJudges: z.object({paths: z.array(z.string()), results: z.array(resultSchema)}).optional(),
  /** Why its pass is not to be believed, and the files that show it. */
  suspicion: z.object({reason: z.string(), paths: z.array(z.string())}).optional(),
  missing: z.array(z.string()),
  rewritten: rewrittenSchema.optional(),
  /** Set once the tree has been measured a second time. */
  repeat: z
    .object({
      /** The commands whose result flipped. */
      flaky: z.array(z.string()),
      /** Whether a steady check still shows the change. */
      isShown: z.boolean(),
      /** Different checks failed each time. */
      neverPassed: z.boolean().optional(),
    })
    .optional(),
})
export type Measurement = z.infer<typeof measurementSchema>

export const gateJobSchema = z.object({
  stage: z.string(),
  folder: z.string(),
  command: z.string(),
  passed: z.boolean(),
  reason: z.string().optional(),
  isOutage: z.boolean().optional(),
  ms: z.number().optional(),
  log: z.string().optional(),
})
export type GateJob = z.infer<typeof gateJobSchema>

const gateOutcomeSchema = z.object({
  jobs: z.array(gateJobSchema),
  /** Green on the base, and red twice here. */
  broken: z.array(gateJobSchema),
  flaky: z.array(gateJobSchema),
  /** Not green on the base either. */
  stillRed: z.array(gateJobSchema),
  /** A job that is green only because of what the candidate did to these files. `shortfall` is of tests that ran. */
  propped: z.object({job: gateJobSchema, paths: z.array(z.string()), shortfall: z.string().optional()}).optional(),
})
export type GateOutcome = z.infer<typeof gateOutcomeSchema>

export const reviewSchema = z.object({
  verdict: z.enum(['accepted', 'accepted_different_approach', 'rejected', 'cannot_judge']),
  perCriterion: z.array(z.object({id: z.string(), met: z.boolean(), evidence: z.string().default('')})),
  note: z.string().optional(),
})
export type Review = z.infer<typeof reviewSchema>

const buildSchema = z.object({
  ...revisionSchema.shape,
  files: z.number(),
  added: z.number(),
  removed: z.number(),
  outOfScope: z.array(z.string()),
  protectedTouched: z.array(z.string()),
  leftOut: leftOutSchema.optional(),
  rationale: z.string(),
  /** The builder's reason why the change cannot be made. */
  impossible: z.string().optional(),
  /** The commit that the builder made, if a person has amended it since. */
  amendedFrom: z.string().optional(),
  /** The tree as it was handed in, if what the checks did to it has been made part of it. */
  handedIn: z.string().optional(),
})
export type Build = z.infer<typeof buildSchema>

/** Work that so far exists only in a slot. */
export const unsavedSchema = z.object({
  slot: z.string(),
  start: startSchema,
  /** Set once the agent has finished. */
  finished: z.object({message: z.string(), impossible: z.string().optional()}).optional(),
})
export type Unsaved = z.infer<typeof unsavedSchema>

const mutantsSchema = z.union([
  z.object({total: z.number(), survived: z.number(), places: z.array(z.string())}),
  /** Why mutation shows nothing about it. */
  z.object({unmeasured: z.string()}),
])
export type Mutants = z.infer<typeof mutantsSchema>

const STAGES = ['build', 'measure', 'referee'] as const
export type Stage = (typeof STAGES)[number]
export const STAGE_WORDS = {build: 'building', measure: 'measuring', referee: 'refereeing'} as const

/** One try at a stage. `at` is when it began, in milliseconds since 1970. */
const stepSchema = z.object({
  stage: z.enum(STAGES),
  at: z.number(),
  ms: z.number(),
  usd: z.number(),
  isFair: z.boolean(),
})
export type Step = z.infer<typeof stepSchema>

export const candidateSchema = z.object({
  id: z.string(),
  angle: z.string(),
  agent: z.string(),
  /** Above 1 for those that `--widen` added. */
  batch: z.number().optional(),
  /** The id of the phase that it is built in. */
  phase: z.string().optional(),
  /** Earlier work that its builder starts from. It is measured and judged with that work in its diff. */
  from: revisionSchema.optional(),
  /** For a synthesis: it has to meet one of these criteria, which the winner does not. */
  mustBeat: z.array(z.string()).optional(),
  /** Why a later phase wants a person to look at it. */
  held: z.string().optional(),
  unsaved: unsavedSchema.optional(),
  build: buildSchema.optional(),
  measurement: measurementSchema.optional(),
  review: reviewSchema.optional(),
  /** The blind phases that had accepted it when another took over. */
  heardIn: z.array(z.string()).optional(),
  /** The rest is known only of those that could win. */
  gate: gateOutcomeSchema.optional(),
  /** Its place in the side-by-side comparison, from 1. */
  rank: z.number().optional(),
  /** How many strings it has the product look out for that only the base's tests had. */
  borrowedStrings: z.number().optional(),
  /** The rivals whose own tests it fails. */
  failsTestsOf: z.array(z.string()).optional(),
  /** How the mutants of its diff fared. */
  mutants: mutantsSchema.optional(),
  /** Why its last step was no fair try. */
  setback: z.object({stage: z.enum(STAGES), kind: z.enum(SETBACKS), reason: z.string()}).optional(),
  usd: z.number().optional(),
  /** Some of its cost is missing from `usd`. */
  uncounted: z.boolean().optional(),
  steps: z.array(stepSchema).optional(),
  ms: z.number(),
})
export type Candidate = z.infer<typeof candidateSchema>
