import {leaderOf} from '../candidates.ts'
import type {Leg} from '../course.ts'
import type {Run} from '../runs.ts'
import {dispatchesOf} from '../workflow.ts'

/**
 * Whether a leg needs nothing more. The contest that the run has got to never does, since a candidate can be amended
 * or added. A script or an adjudication after it holds only for the tree that it saw.
 */
export function isBehind(run: Run, {kind, phase: {id}}: Leg): boolean {
  const {legs, phases} = run.plan
  const placeOf = (phase: string | undefined): number => legs.findIndex((leg) => leg.phase.id === phase)
  const isEarlier = placeOf(id) < placeOf(phases.build?.id)
  if (kind === 'contest') return isEarlier
  if (run.state.phases[id] !== 'closed') return false
  const leader = isEarlier || (kind !== 'script' && kind !== 'counsel') ? undefined : leaderOf(run)
  return leader === undefined || run.state.outcomes[id]?.tree === leader.build.tree
}

/** The phases that are still to come, other than the contest under way and the landing itself. */
export function phasesAhead(run: Run): string[] {
  return legsAhead(run).map(({phase}) => phase.id)
}

/** The dispatches that those need. */
export function dispatchesAhead(run: Run): number {
  const legs = legsAhead(run).filter(({kind, phase}) => kind !== 'script' && run.state.phases[phase.id] === undefined)
  return dispatchesOf(
    legs.flatMap((leg) => [leg.phase, ...(leg.kind === 'contest' && leg.referee ? [leg.referee] : [])]),
  )
}

function legsAhead(run: Run): Leg[] {
  const {legs, phases} = run.plan
  return legs.filter((leg) => leg.phase !== phases.build && leg.kind !== 'selection' && !isBehind(run, leg))
}
