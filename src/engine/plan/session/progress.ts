import {type Built, leaderOf} from '../record/candidates.ts'
import type {Run} from '../record/runs.ts'
import {isAdjudication} from '../workflow/cast.ts'
import type {Leg} from '../workflow/course.ts'
import {dispatchesOf} from '../workflow/workflow.ts'

/**
 * Whether a leg needs nothing more. The contest that the run has got to never does, since a candidate can be amended
 * or added. A script or an adjudication after it holds only for the tree that it saw.
 */
export function isBehind(run: Run, leg: Leg, candidate?: Built): boolean {
  const {id} = leg.phase
  const {legs, phases} = run.plan
  const placeOf = (phase: string | undefined): number => legs.findIndex((leg) => leg.phase.id === phase)
  const isEarlier = placeOf(id) < placeOf(phases.build?.id)
  if (leg.kind === 'contest') return isEarlier
  if (run.state.phases[id] !== 'closed') return false
  const subject = isEarlier || !judgesOneTree(leg) ? undefined : (candidate ?? leaderOf(run))
  return subject === undefined || run.state.outcomes[id]?.tree === subject.build.tree
}

export function judgesOneTree({kind, phase}: Leg): boolean {
  return kind === 'script' || (kind === 'counsel' && isAdjudication(phase))
}

/** What a candidate, by default the leader, has yet to get through. The contest under way and the landing are left out. */
export function legsAhead(run: Run, candidate?: Built): Leg[] {
  const {legs, phases} = run.plan
  return legs.filter((leg) => leg.phase !== phases.build && leg.kind !== 'selection' && !isBehind(run, leg, candidate))
}

/** The dispatches that those need. */
export function dispatchesAhead(run: Run): number {
  return dispatchesFor(legsAhead(run).filter(({phase}) => run.state.phases[phase.id] === undefined))
}

export function dispatchesFor(legs: readonly Leg[]): number {
  return dispatchesOf(
    legs
      .filter(({kind}) => kind !== 'script')
      .flatMap((leg) => [leg.phase, ...(leg.kind === 'contest' && leg.referee ? [leg.referee] : [])]),
  )
}
