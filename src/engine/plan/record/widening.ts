import {freshAngles} from '../workflow/angles.ts'
import {allCandidates} from './candidates.ts'
import type {Run} from './runs.ts'
import {limitsOf, rulesOf} from './terms.ts'

/** The angles of the candidates that `--widen` would add: as many as at first, or as the dispatches left allow. */
export function wideningOf(run: Run): string[] {
  const {plan, state} = run
  const affordable = Math.floor((limitsOf(run).dispatches - state.spent.dispatches) / (rulesOf(run).hasReferee ? 2 : 1))
  const used = allCandidates(run).map(({angle}) => angle)
  return freshAngles(Math.max(0, Math.min(plan.angles.length, affordable)), [], used)
}
