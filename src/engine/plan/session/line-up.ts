// Who is in the contest: the changes to a run's state when a phase enters its candidates.

import {pick} from '../../contest/pick.ts'
import type {Candidate} from '../../contest/records.ts'
import {EXIT, WerkError} from '../../errors.ts'
import {allCandidates, leaderOf} from '../record/candidates.ts'
import type {Run} from '../record/runs.ts'
import type {State} from '../record/state.ts'
import {rulesOf} from '../record/terms.ts'
import {wideningOf} from '../record/widening.ts'
import {BY_HAND, type Cast} from '../workflow/cast.ts'
import {anglesOf, type ContestLeg} from '../workflow/course.ts'
import {planOf} from '../workflow/plan.ts'

/** A contest that starts where the last one did joins it as a new batch. Any other ends it. */
export function entered(run: Run, leg: ContestLeg | undefined): Partial<State> {
  const {contest, candidates} = run.state
  if (leg === undefined || allCandidates(run).some(({phase}) => phase === leg.phase.id)) return {}
  const {phase, on} = leg
  if (contest === undefined || contest.on === on) {
    return {
      contest: {build: phase.id, referee: leg.referee?.id ?? contest?.referee, on},
      candidates: [...candidates, ...batchOf(run, anglesOf(leg), {phase: phase.id, from: candidates[0]?.from})],
    }
  }
  const earlier = [...run.state.earlier, {candidates, best: leaderOf(run)?.id}]
  const under = earlier.find((each) => each.candidates.some((candidate) => candidate.phase === on))
  const build = under?.candidates.find(({id}) => id === under.best)?.build
  const from = build && {commit: build.commit, tree: build.tree}
  return {
    contest: {build: phase.id, referee: leg.referee?.id, on},
    candidates: batchOf(run, anglesOf(leg), {phase: phase.id, from}),
    earlier,
    comparison: undefined,
  }
}

/** After any other halt the run simply resumes, so the same command goes on after a crash and adds no more. */
export function widened(run: Run): Partial<State> {
  const {halt, candidates, contest} = run.state
  const refuse = (reason: string, hint: string): never => {
    throw new WerkError(`Run ${run.id} cannot be widened`, {code: 'cannot-widen', reason, hint, exit: EXIT.refused})
  }
  if (halt?.kind === 'contract')
    refuse(halt.reason, 'More builders would meet the same problem. Compile the change anew.')
  const isUndecided = halt?.candidate !== undefined && pick(candidates, rulesOf(run)) === undefined
  if (halt?.kind !== 'no-winner' && !isUndecided) return {}
  const angles = wideningOf(run)
  if (angles.length === 0)
    refuse('Its dispatches, or its 16 candidates, are used up.', 'To allow more dispatches, add --dispatches N.')
  return {candidates: [...candidates, ...batchOf(run, angles, {phase: contest?.build, from: candidates[0]?.from})]}
}

/** A change to the line-up, after which a candidate that is not built yet goes to the agent that is cast for it now. */
export function recast(run: Run, cast: Cast, change: Partial<State>): Partial<State> {
  const state = {...run.state, ...change}
  const candidates = state.candidates.map((each) =>
    (each.build ?? each.unsaved?.finished)
      ? each
      : {...each, agent: cast.isByHand ? BY_HAND : cast.builderOf(each).name},
  )
  return {...change, candidates, hasReferee: cast.refereeOf(planOf(run.workflow, state).phases.referee) !== undefined}
}

export function batchOf(run: Run, angles: readonly string[], shared: Partial<Candidate>): Candidate[] {
  const before = allCandidates(run)
  const batch = (before.at(-1)?.batch ?? 0) + 1
  return angles.map((angle, at) => ({id: `c${before.length + at + 1}`, angle, agent: '', batch, ms: 0, ...shared}))
}
