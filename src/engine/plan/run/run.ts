import {checkAgents} from '../../agents/agent.ts'
import type {Limits} from '../../agents/budget.ts'
import {loadSettings} from '../../config/settings.ts'
import {type Conclusion, conclude} from '../../contest/conclusion.ts'
import type {Candidate} from '../../contest/records.ts'
import {standingOf} from '../../contest/standing.ts'
import {asWerkError, EXIT, WerkError} from '../../errors.ts'
import {settledHead} from '../../git/head.ts'
import {expireIdleSlots} from '../../slots/inventory.ts'
import {beatsAheadOfScope} from '../../takt/unmet.ts'
import {takeAmendments} from '../amend.ts'
import {type Cast, type Casting, castOf} from '../cast.ts'
import {type Run, saveState} from '../runs.ts'
import type {State} from '../state.ts'
import {rulesOf} from '../terms.ts'
import {type RunView, viewOf} from '../view.ts'
import {wideningOf} from '../widening.ts'
import {compete} from './compete.ts'
import {finish} from './finish.ts'
import {layGround} from './groundwork.ts'
import {forgetStaleFailures} from './remeasure.ts'
import {openSession, type Session, type Watcher} from './session.ts'

export interface RunRequest extends Watcher {
  readonly casting?: Casting
  readonly limits?: Partial<Limits>
  readonly options?: Partial<State['options']>
  /** Adds candidates under new angles, if nobody was accepted. */
  readonly widen?: boolean | undefined
  /** Measures again the candidates that failed a check. */
  readonly remeasure?: boolean | undefined
  /** Starts no builder. */
  readonly onlyBuilt?: boolean
}

/** Carries a locked run as far as it can go. It is the same call that starts a run and that resumes one. */
export async function runPlan(run: Run, request: RunRequest): Promise<RunView> {
  if (run.state.landing !== undefined || run.state.underway !== undefined) return viewOf(run, false)
  const settings = loadSettings(run.repo)
  await takeAmendments(run, settings)
  const {pick, status} = run.state
  if (pick !== undefined && status !== 'running') return viewOf(run, false)

  const casting = {...run.state.casting, ...defined(request.casting)}
  const terms = {
    casting,
    limits: {...run.state.limits, ...defined(request.limits)},
    options: {...run.state.options, ...defined(request.options)},
  }
  const entered = request.widen ? widened({...run, state: {...run.state, ...terms}}) : entrants(run)
  const cast = castOf(run.workflow, {...run.plan, angles: entered.map(({angle}) => angle)}, settings, casting)
  // One that is not built yet goes to the agent that is cast for it now.
  const candidates = entered.map((each, at) =>
    (each.build ?? each.unsaved?.finished) ? each : {...each, agent: cast.builders[at]?.name ?? ''},
  )
  // Once there is a winner, those that were never built stay so.
  const isPlaying = ({build}: Candidate): boolean => build !== undefined || (pick === undefined && !request.onlyBuilt)
  await Promise.all([
    run.state.base === undefined && settledHead(run.repo),
    checkNeededAgents(run, cast, candidates.filter(isPlaying)),
  ])
  saveState(run, {...terms, status: 'running', halt: undefined, candidates, hasReferee: cast.referee !== undefined})

  for (const text of await beatWarnings(run)) request.onProgress({kind: 'warning', text})
  using session = await openSession(run, settings, request)
  forgetStaleFailures(session, request.remeasure ?? false)
  request.onProgress({kind: 'view', view: viewOf(run, true)})
  await finish(session, await play(session, cast, isPlaying))
  await expireIdleSlots()
  return viewOf(run, false)
}

async function play(session: Session, cast: Cast, isPlaying: (candidate: Candidate) => boolean): Promise<Conclusion> {
  const {run, signal, budget} = session
  try {
    const ground = await layGround(session, cast.testWriter)
    if ('halt' in ground) return ground
    await compete(session, cast, ground, isPlaying)
    return conclude(run.state.candidates, rulesOf(run), run.plan.breaker)
  } catch (error) {
    if (budget.outOfTime !== undefined)
      return {halt: {kind: 'budget', reason: `No winner yet, and ${budget.outOfTime.reason}.`}}
    if (signal.aborted) return {halt: {kind: 'interrupted', reason: 'Interrupted. What was finished is kept.'}}
    await finish(session, {halt: {kind: 'environment', reason: asWerkError(error).message}})
    throw error
  }
}

/** Beats bind the landing, not the building. So nothing here stops the run, not even a broken declaration. */
function beatWarnings({repo, plan}: Run): Promise<string[]> {
  return beatsAheadOfScope(repo, plan.task.scope).then(
    (unmet) => unmet.map(({message}) => message),
    (error: unknown) => [`Nothing can land until this is put right: ${asWerkError(error).message}`],
  )
}

function entrants({plan, state}: Run): Candidate[] {
  return state.candidates.length > 0
    ? state.candidates
    : plan.angles.map((angle, at) => ({id: `c${at + 1}`, angle, agent: '', ms: 0}))
}

/** After any other halt the run simply resumes, so the same command goes on after a crash and adds no more. */
function widened(run: Run): Candidate[] {
  const {halt, candidates} = run.state
  const refuse = (reason: string, hint: string): never => {
    throw new WerkError(`Run ${run.id} cannot be widened`, {code: 'cannot-widen', reason, hint, exit: EXIT.refused})
  }
  if (halt?.kind === 'contract')
    refuse(halt.reason, 'More builders would meet the same problem. Compile the change anew.')
  if (halt?.kind !== 'no-winner' && halt?.kind !== 'needs-person') return entrants(run)
  const angles = wideningOf(run)
  if (angles.length === 0)
    refuse('Its dispatches, or its 16 candidates, are used up.', 'To allow more dispatches, add --dispatches N.')
  const batch = (candidates.at(-1)?.batch ?? 1) + 1
  return [
    ...candidates,
    ...angles.map((angle, at) => ({id: `c${candidates.length + at + 1}`, angle, agent: '', batch, ms: 0})),
  ]
}

/** Says at once if an agent that is still needed is not installed or not logged in. */
async function checkNeededAgents(
  run: Run,
  {builders, referee, testWriter}: Cast,
  playing: readonly Candidate[],
): Promise<void> {
  const rules = {...rulesOf(run), hasReferee: referee !== undefined}
  const due = playing.map((candidate) => ({id: candidate.id, due: standingOf(candidate, rules).due}))
  const needed = [
    ...builders.filter((_, at) => due.some((each) => each.id === `c${at + 1}` && each.due === 'build')),
    due.some((each) => each.due !== undefined) ? referee : undefined,
    run.state.fixture === undefined && run.state.probe === undefined ? testWriter : undefined,
  ]
  await checkAgents(needed)
}

function defined<T extends object>(values: T | undefined): Partial<T> {
  return Object.fromEntries(Object.entries(values ?? {}).filter(([, value]) => value !== undefined)) as Partial<T>
}
