// How a run stands that the arbeitsplan plugin wrote. werk has measured none of it, so it only shows it.
import {existsSync} from 'node:fs'
import {join} from 'node:path'
import * as z from 'zod'
import type {CriterionState} from '../../contest/standing.ts'
import {WerkError} from '../../errors.ts'
import type {Repo} from '../../git/repo.ts'
import {namesIn} from '../../store/files.ts'
import {readJournal} from '../../store/journal.ts'
import {someOf} from '../../words.ts'
import {
  type RecordedCandidate,
  readRecorded,
  recordedCandidates,
  recordedOutput,
  recordedPlan,
} from '../record/plugin-record.ts'
import {runDir} from '../record/runs.ts'
import {acceptanceSchema} from '../workflow/workflow.ts'
import type {CandidateView, PhaseView, RunView} from './view.ts'

const eventSchema = z.object({
  kind: z.literal('event'),
  at: z.string().catch(''),
  span: z.string(),
  node_id: z.string(),
  status: z.string(),
  detail: z.record(z.string(), z.unknown()).catch({}),
})
type Event = z.infer<typeof eventSchema>

export function viewOfPluginRun(repo: Repo, runId: string): RunView {
  const dir = runDir(repo, runId)
  const plan = recordedPlan(dir)
  if (plan === undefined)
    throw new WerkError(`${dir} has no workflow.json`, {code: 'no-run', hint: 'To list the runs, run: werk plan list'})
  const events = readJournal(join(dir, 'run.jsonl')).flatMap((line) => eventSchema.safeParse(line).data ?? [])
  const contract = recordedOutput(dir, 'contract', z.object({acceptance: acceptanceSchema.nullish()}))
  const criteria = (contract?.acceptance ?? plan.problem.acceptance).map(({id, criterion, check}) => ({
    id,
    criterion,
    checks: [check ?? []].flat(),
  }))
  const landed = readRecorded(dir, 'landed.json', z.object({candidate: z.string()}))?.candidate ?? null
  const winner = events.findLast(({detail}) => typeof detail.winner === 'string')?.detail.winner
  const phases = plan.phases.map(({id}): PhaseView => {
    const status = events.findLast((each) => each.node_id === id && /^(?:opened|closed)$/.test(each.status))?.status
    return {id, state: status === 'opened' || status === 'closed' ? status : 'pending'}
  })
  const times = events.map(({at}) => Date.parse(at)).filter(Number.isFinite)
  const dispatches =
    namesIn(join(dir, 'dispatch')).length || events.filter(({span}) => span.startsWith('invoke_agent')).length
  return {
    runId,
    statement: plan.problem.statement,
    ...standingOfRun(dir, events, phases, landed),
    winner: landed ?? (typeof winner === 'string' ? winner : null),
    reasons: [],
    comparison: null,
    landed,
    doubts: [
      ...events
        .filter(({status}) => status === 'doubt')
        .map(({node_id, detail}) => ({
          doubt: String(detail.evidence ?? node_id),
          resolvesIf: String(detail.resolves_if),
        })),
      {
        doubt: 'The arbeitsplan plugin wrote this run, and werk has measured none of it.',
        resolvesIf: 'you give a copy of its workflow.json a new runId, and compile that with --spec',
      },
    ],
    phases,
    criteria,
    candidates: recordedCandidates(dir).map((each) =>
      candidateView(
        each,
        criteria.map(({id}) => id),
      ),
    ),
    earlier: [],
    spent: {dispatches, usd: 0, ms: (times.at(-1) ?? 0) - (times[0] ?? 0), notional: false, uncounted: dispatches},
    budget: {dispatches: plan.budget.totalDispatches, minutes: plan.budget.wallClockMinutes, usd: 0},
    dir,
    next: null,
  }
}

function standingOfRun(
  dir: string,
  events: readonly Event[],
  phases: readonly PhaseView[],
  landed: string | null,
): Pick<RunView, 'state' | 'halt'> {
  if (landed !== null || existsSync(join(dir, 'complete.json'))) return {state: landed ? 'landed' : 'done', halt: null}
  const failed = namesIn(dir).find((name) => /^FAILED-.*\.json$/.test(name))
  const last = events.findLast(({status}) => status === 'halted' || status === 'pending')
  const reason = failed
    ? readRecorded(dir, failed, z.object({reason: z.string()}))?.reason
    : last?.status === 'halted'
      ? String(last.detail.reason)
      : undefined
  if (reason !== undefined) return {state: 'halted', halt: {kind: 'contract', reason}}
  if (last !== undefined && phases.find(({id}) => id === last.node_id)?.state !== 'closed')
    return {state: 'waiting', halt: {kind: 'pause', reason: `Paused before "${last.node_id}", which is in plan mode.`}}
  return {state: events.length === 0 ? 'compiled' : 'paused', halt: null}
}

function candidateView(candidate: RecordedCandidate, criteria: readonly string[]): CandidateView {
  const {candidateId: id, angle, phase, diff, filesTouched, review} = candidate
  const stateOf = (criterion: string): CriterionState => {
    const exits = (candidate.checks ?? []).filter((row) => row.id === criterion).map(({exit}) => exit === 0)
    const signs = [...exits, ...(review?.perCriterion ?? []).filter((row) => row.id === criterion).map(({met}) => met)]
    return signs.length === 0 ? 'unmeasured' : signs.includes(false) ? 'unmet' : 'met'
  }
  const linesLike = (pattern: RegExp): number => diff?.match(pattern)?.length ?? 0
  return {
    id,
    phase: phase ?? undefined,
    angle: angle ?? '',
    agent: 'arbeitsplan',
    ...outcomeOf(candidate),
    diff: diff
      ? {files: filesTouched?.length ?? 0, added: linesLike(/^\+(?!\+\+ )/gm), removed: linesLike(/^-(?!-- )/gm)}
      : undefined,
    amended: false,
    criteria: Object.fromEntries(criteria.map((criterion) => [criterion, stateOf(criterion)])),
    checks: [],
    referee: review,
    ms: 0,
  }
}

function outcomeOf({measured, outOfScopeWrites, review}: RecordedCandidate): Pick<CandidateView, 'outcome' | 'reason'> {
  if (measured === false) return {outcome: 'unmeasured', reason: 'it had no fair try'}
  if (outOfScopeWrites?.length)
    return {outcome: 'rejected', reason: `it changed files out of scope: ${someOf(outOfScopeWrites)}`}
  if (review === undefined) return {outcome: 'unmeasured', reason: 'not refereed yet'}
  if (review.verdict === 'accepted') return {outcome: 'accepted'}
  return {
    outcome: review.verdict === 'rejected' ? 'rejected' : 'unmeasured',
    reason: `the referee's verdict is ${review.verdict}`,
  }
}
