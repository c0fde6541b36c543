// The terms of a run as they are now: its plan, and what `plan run` has been told since.
import type {Limits} from '../../agents/budget.ts'
import type {Rules} from '../../contest/standing.ts'
import type {Run} from './runs.ts'

export function rulesOf({plan, state}: Run): Rules {
  return {criteria: plan.task.criteria, hasReferee: state.hasReferee ?? plan.phases.referee !== undefined}
}

/** Minutes that nobody chose grow by the time that checks were measured to need. */
export function limitsOf({plan, state}: Run): Limits {
  const allowed = plan.minutesFollowChecks ? Math.floor(state.allowedMs / 60_000) : 0
  const {
    dispatches = plan.limits.dispatches,
    usd = plan.limits.usd,
    minutes = plan.limits.minutes + allowed,
  } = state.limits
  return {dispatches, usd, minutes}
}
