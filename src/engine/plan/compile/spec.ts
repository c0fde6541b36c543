import * as z from 'zod'
import {loadSettings} from '../../config/settings.ts'
import {filesIn} from '../../git/files.ts'
import {settledHead} from '../../git/head.ts'
import type {Repo} from '../../git/repo.ts'
import {validateWorkflow} from '../rules/validate.ts'
import {parseWorkflow, runIdSchema} from '../workflow/workflow.ts'
import {type Compiled, refuseQuestion, storeWorkflow} from './compile.ts'
import {checksThatCannotRun} from './probe.ts'

const questionSchema = z.object({
  runId: runIdSchema,
  problem: z.object({shape: z.literal('question'), statement: z.string().min(1)}),
  phases: z.array(z.unknown()).default([]),
})

export interface Scrutiny {
  /** A warning rejects the spec too. */
  readonly strict: boolean
  /** Runs the spec's checks on the base, and rejects it if one cannot run. */
  readonly probeChecks: boolean
  readonly signal: AbortSignal
}

/** Validates a workflow.json that someone wrote, and stores it as a run. */
export async function compileSpec(repo: Repo, spec: unknown, scrutiny: Scrutiny): Promise<Compiled> {
  const settings = loadSettings(repo)
  const [files] = await Promise.all([filesIn(repo), settledHead(repo)])
  const question = questionSchema.safeParse(spec).data
  if (question === undefined) {
    const {problems, warnings} = validateWorkflow(spec, files)
    const unrun =
      scrutiny.probeChecks && problems.length === 0
        ? await checksThatCannotRun(repo, settings, parseWorkflow(spec), scrutiny.signal)
        : []
    const reasons = [...problems, ...(scrutiny.strict ? warnings : []), ...unrun]
    return reasons.length > 0
      ? {problems: reasons}
      : storeWorkflow(repo, settings, {value: spec, files, warnings}, null)
  }
  if (question.phases.length > 0) return {problems: [{where: 'phases', message: 'a question has no phases'}]}
  return refuseQuestion(repo, question.runId, question.problem.statement)
}
