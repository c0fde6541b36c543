// Reads a run's folder as the arbeitsplan plugin defines it, whether the plugin or werk wrote it.
import {join} from 'node:path'
import * as z from 'zod'
import {reviewSchema} from '../../contest/records.ts'
import {namesIn} from '../../store/files.ts'
import {readStored} from '../../store/stored.ts'
import {phaseFileName} from './record.ts'

const HINT = 'Restore the file, or remove the folder of that run.'

const planSchema = z.object({
  problem: z.object({
    statement: z.string(),
    acceptance: z.array(
      z.object({id: z.string(), criterion: z.string(), check: z.union([z.string(), z.array(z.string())]).nullish()}),
    ),
  }),
  budget: z.object({totalDispatches: z.number(), wallClockMinutes: z.number()}),
  phases: z.array(
    z.object({
      id: z.string(),
      kind: z.string(),
      agentType: z.string().optional().catch(undefined),
      pattern: z.string(),
    }),
  ),
  supersedes: z.string().nullish(),
})

export type RecordedPlan = z.infer<typeof planSchema>

const candidateSchema = z.object({
  candidateId: z.string(),
  angle: z.string().nullish(),
  phase: z.string().nullish(),
  measured: z.boolean().nullish(),
  diff: z.string().nullish(),
  filesTouched: z.array(z.string()).nullish(),
  checks: z.array(z.object({id: z.string(), exit: z.number().nullish()})).nullish(),
  outOfScopeWrites: z.array(z.string()).nullish(),
})
export type RecordedCandidate = z.infer<typeof candidateSchema> & {
  readonly review: z.infer<typeof reviewSchema> | undefined
}

const verdictSchema = reviewSchema.extend({
  perCriterion: reviewSchema.shape.perCriterion.catch([]),
  note: z.string().optional().catch(undefined),
})

export function readRecorded<T>(dir: string, path: string, schema: z.ZodType<T>): T | undefined {
  return readStored(join(dir, path), schema, HINT)
}

export function recordedPlan(dir: string): RecordedPlan | undefined {
  return readRecorded(dir, 'workflow.json', planSchema)
}

export function recordedOutput<T>(dir: string, phase: string, schema: z.ZodType<T>): T | undefined {
  return readRecorded(dir, `phases/${phaseFileName(phase)}.json`, schema)
}

/** In the order of their ids, each with the verdict of that phase's referee, or else of its first. */
export function recordedCandidates(dir: string, refereePhase?: string): RecordedCandidate[] {
  const names = namesIn(join(dir, 'candidates')).filter((name) => name.endsWith('.json'))
  return names.sort(new Intl.Collator('en', {numeric: true}).compare).flatMap((name) => {
    const candidate = readRecorded(dir, join('candidates', name), candidateSchema)
    const review = readRecorded(
      dir,
      join('referee', refereePhase === undefined ? '' : phaseFileName(refereePhase), name),
      verdictSchema,
    )
    return candidate === undefined ? [] : {...candidate, review}
  })
}
