import {checkAgents} from '../../agents/agent.ts'
import type {Limits} from '../../agents/budget.ts'
import {loadSettings} from '../../config/settings.ts'
import {asWerkError} from '../../errors.ts'
import {settledHead} from '../../git/head.ts'
import {expireIdleSlots} from '../../slots/inventory.ts'
import {beatsAheadOfScope} from '../../takt/unmet.ts'
import {defined} from '../../values.ts'
import {closeRunScope, closeUnusedSlots} from '../legs/by-hand.ts'
import {checkScriptArgs} from '../legs/script.ts'
import {takeAmendments} from '../record/amend.ts'
import {explainingPrunedBase, requireBase} from '../record/pruned.ts'
import {type Run, saveState} from '../record/runs.ts'
import type {State} from '../record/state.ts'
import {agentsDue, type Crew} from '../session/crew.ts'
import {type Ending, finish} from '../session/finish.ts'
import {entered, recast, widened} from '../session/line-up.ts'
import {openSession, type Session, type Watcher} from '../session/session.ts'
import {type RunView, viewOf} from '../view/view.ts'
import {type Casting, castOf} from '../workflow/cast.ts'
import {contestsOf} from '../workflow/course.ts'
import {forgetStaleFailures} from './remeasure.ts'
import {walkCourse} from './walk.ts'

export interface RunRequest extends Watcher {
  readonly casting?: Casting
  readonly limits?: Partial<Limits>
  /** Lowers the dollar limit for this call alone. */
  readonly mostUsd?: number
  readonly options?: Partial<State['options']>
  /** Adds candidates under new angles, if nobody was accepted. */
  readonly widen?: boolean | undefined
  /** Measures again the candidates that failed a check. */
  readonly remeasure?: boolean | undefined
  /** Values for the placeholders of scripts. */
  readonly scriptArgs?: Readonly<Record<string, string>>
  /** Starts no builder. */
  readonly onlyBuilt?: boolean
}

/** Carries a locked run as far as it can go. It is the same call that starts a run and that resumes one. */
export async function runPlan(run: Run, request: RunRequest): Promise<RunView> {
  if (run.state.landing !== undefined || run.state.underway !== undefined) return viewOf(run, false)
  const settings = loadSettings(run.repo)
  closeRunScope(run)
  await explainingPrunedBase(run, () => takeAmendments(run, settings))
  if (run.state.status === 'won' || run.state.status === 'done') return viewOf(run, false)

  const terms = {
    casting: {...run.state.casting, ...defined(request.casting)},
    limits: {...run.state.limits, ...defined(request.limits)},
    options: {...run.state.options, ...defined(request.options)},
    scriptArgs: {...run.state.scriptArgs, ...request.scriptArgs},
  }
  checkScriptArgs(run, terms.scriptArgs)
  const cast = castOf(run.workflow, settings, terms.casting)
  const asked = {...run, state: {...run.state, ...terms}}
  const lineUp = {...entered(asked, contestsOf(run.plan.legs)[0]), ...(request.widen && widened(asked))}
  const crew = {cast, onlyBuilt: request.onlyBuilt ?? false}
  await Promise.all([
    run.state.base === undefined && settledHead(run.repo),
    checkAgents(agentsDue({...asked, state: {...asked.state, ...lineUp}}, crew)),
  ])
  saveState(run, recast(run, cast, {...terms, ...lineUp, status: 'running', halt: undefined}))
  if (!cast.isByHand) await closeUnusedSlots(run)

  for (const text of beatWarnings(run)) request.onProgress({kind: 'warning', text})
  using session = await openSession(run, settings, request, request.mostUsd)
  forgetStaleFailures(session, request.remeasure ?? false)
  request.onProgress({kind: 'view', view: viewOf(run, true)})
  await finish(session, await play(session, crew))
  expireIdleSlots()
  return viewOf(run, false)
}

async function play(session: Session, crew: Crew): Promise<Ending> {
  const {run, signal, budget} = session
  try {
    const ending = await explainingPrunedBase(run, () => walkCourse(session, crew))
    // A contest takes a failure of git's for a candidate's setback.
    if ('halt' in ending && run.state.candidates.some(({setback}) => setback?.kind === 'environment'))
      await requireBase(run)
    return ending
  } catch (error) {
    if (budget.outOfTime !== undefined)
      return {halt: {kind: 'budget', reason: `No winner yet, and ${budget.outOfTime.reason}.`}}
    if (signal.aborted) return {halt: {kind: 'interrupted', reason: 'Interrupted. What was finished is kept.'}}
    await finish(session, {halt: {kind: 'environment', reason: asWerkError(error).message}})
    throw error
  }
}

/** Beats bind the landing, not the building. So nothing here stops the run, not even a broken declaration. */
function beatWarnings({repo, plan}: Run): string[] {
  try {
    return beatsAheadOfScope(repo, plan.task.scope).map(({message}) => message)
  } catch (error) {
    return [`Nothing can land until this is put right: ${asWerkError(error).message}`]
  }
}
