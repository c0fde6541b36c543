// A run may supersede another. The rounds of the whole chain say whether to go on, to blend, or to give up.
import * as z from 'zod'
import {isAdjudication} from '../workflow/cast.ts'
import {runIdSchema} from '../workflow/workflow.ts'
import {
  type RecordedCandidate,
  type RecordedPlan,
  recordedCandidates,
  recordedOutput,
  recordedPlan,
} from './plugin-record.ts'
import {type Run, runDir} from './runs.ts'

const MOST_ADVANCING_ROUNDS = 3

const judgeSchema = z.object({round: z.object({outcome: z.string(), blocking: z.string().nullish()}).nullish()})

export interface Round {
  readonly runId: string
  readonly hasAccepted: boolean
  readonly rejected: readonly {readonly unmet: readonly string[]; readonly diff: string}[]
  /** What the adjudicator made of it. */
  readonly judge?: {readonly outcome: string; readonly blocking?: string | null | undefined} | undefined
}

export type Route =
  | {readonly route: 'HALT'; readonly reason: string}
  /** Nobody was accepted, and several missed the same criterion. */
  | {
      readonly route: 'SYNTHESIZE'
      readonly runId: string
      readonly criterion: string
      readonly diffs: readonly string[]
    }
  | {readonly route: 'CONTINUE'}

export function routeOfRun(run: Run): Route {
  const rounds: Round[] = []
  const seen = new Set<string>()
  for (let id: string | undefined = run.id; id !== undefined && !seen.has(id); ) {
    seen.add(id)
    const dir = runDir(run.repo, id)
    const plan = recordedPlan(dir)
    rounds.unshift(...roundsIn(dir, id, plan?.phases ?? []))
    id = runIdSchema.safeParse(plan?.supersedes).data
  }
  return routeOf(rounds, run.workflow.roundBreaker?.maxAdvancingRounds ?? MOST_ADVANCING_ROUNDS)
}

/** `rounds` are oldest first. */
export function routeOf(rounds: readonly Round[], mostAdvancing: number): Route {
  const judged = rounds.flatMap(({judge}) => (judge && judge.outcome !== 'none' ? [judge] : [])).slice(-mostAdvancing)
  const blockers = new Set(
    judged.flatMap(({outcome, blocking}) => (outcome === 'advanced' && blocking ? [blocking] : [])),
  )
  if (blockers.size === mostAdvancing) {
    const reason = `ROUTE HALT moving-residual: ${mostAdvancing} rounds in a row advanced, and each was blocked by another criterion (${[...blockers].join(', ')}). Fix the contract.`
    return {route: 'HALT', reason}
  }
  const last = rounds.at(-1)
  if (last === undefined || last.hasAccepted) return {route: 'CONTINUE'}
  const missing = (id: string): Round['rejected'] => last.rejected.filter(({unmet}) => unmet.includes(id))
  const criterion = last.rejected
    .flatMap(({unmet}) => unmet)
    .sort()
    .find((id) => missing(id).length > 1)
  if (criterion === undefined) return {route: 'CONTINUE'}
  return {route: 'SYNTHESIZE', runId: last.runId, criterion, diffs: last.rejected.map(({diff}) => diff)}
}

/** One for each blind phase that had candidates before it. */
function roundsIn(dir: string, runId: string, phases: RecordedPlan['phases']): Round[] {
  return phases.flatMap(({id, kind}, at) => {
    if (kind !== 'fanout-blind') return []
    const builders = phases
      .slice(0, at)
      .findLast((each) => each.kind === 'fanout-redundant' || each.kind === 'single-writer')
    const candidates = recordedCandidates(dir, id).filter(
      ({review, phase}) => review !== undefined || phase === builders?.id,
    )
    if (candidates.length === 0) return []
    const next = phases.slice(at + 1).find((each) => each.kind === 'fanout-blind' || isAdjudication(each))
    const judge = next && recordedOutput(dir, next.id, judgeSchema)?.round
    const rejected = candidates.filter(({review}) => review?.verdict !== 'accepted')
    return {
      runId,
      hasAccepted: rejected.length < candidates.length,
      rejected: rejected.map((each) => ({unmet: unmetBy(each), diff: each.diff ?? ''})),
      judge: judge ?? undefined,
    }
  })
}

function unmetBy({checks, review}: RecordedCandidate): string[] {
  const rows = [
    ...(checks ?? []).filter(({exit}) => exit !== 0),
    ...(review?.perCriterion ?? []).filter(({met}) => !met),
  ]
  return [...new Set(rows.map(({id}) => id))]
}
