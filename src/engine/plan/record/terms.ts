// The terms of a run as they are now: its plan, and what `plan run` has been told since.

import {join} from 'node:path'
import type {Limits} from '../../agents/budget.ts'
import type {Settings} from '../../config/settings.ts'
import type {Bench} from '../../contest/site.ts'
import type {Rules} from '../../contest/standing.ts'
import {openStore} from '../../git/object-store.ts'
import {openPool} from '../../slots/pool.ts'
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

/** What measuring one of the run's trees needs. */
export async function benchOf(run: Run, settings: Settings, signal: AbortSignal): Promise<Bench> {
  const pool = await openPool(openStore(run.repo, run.id), settings)
  return {pool, task: run.plan.task, logs: join(run.dir, 'logs'), signal, usersOwn: () => run.state.base}
}
