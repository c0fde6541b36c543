import type {Limits} from '../../agents/budget.ts'
import {checkLogin} from '../../agents/claude/login.ts'
import {loadSettings} from '../../config/settings.ts'
import {type Conclusion, conclude, type Halt} from '../../contest/conclusion.ts'
import {type Recorder, runContest} from '../../contest/contest.ts'
import type {Candidate} from '../../contest/records.ts'
import {standingOf} from '../../contest/standing.ts'
import {asWerkError} from '../../errors.ts'
import {settledHead} from '../../git/head.ts'
import {readablePatch} from '../../git/patch.ts'
import {maskSecrets} from '../../secrets.ts'
import {expireIdleSlots} from '../../slots/inventory.ts'
import {beatsAheadOfScope} from '../../takt/unmet.ts'
import {clip} from '../../words.ts'
import {takeAmendments} from '../amend.ts'
import {type Cast, type Casting, castOf} from '../cast.ts'
import {doubtsOf} from '../doubts.ts'
import {journal, markPhase, phaseId} from '../journal.ts'
import {baseOf, recordCandidate, recordStep, savePatch} from '../record.ts'
import {type Run, saveState} from '../runs.ts'
import {type RunView, rulesOf, viewOf} from '../view.ts'
import {type Ground, layGround} from './groundwork.ts'
import {openSession, type Session, type Watcher} from './session.ts'

const LONGEST_TEST_CHANGES = 4000

export interface RunRequest extends Watcher {
  readonly casting?: Casting
  readonly limits?: Partial<Limits>
}

/** Carries a locked run as far as it can go. It is the same call that starts a run and that resumes one. */
export async function runPlan(run: Run, request: RunRequest): Promise<RunView> {
  if (run.state.landing !== undefined || run.state.underway !== undefined) return viewOf(run, false)
  const settings = loadSettings(run.repo)
  const casting = {...run.state.casting, ...defined(request.casting)}
  const cast = castOf(run.workflow, run.plan, settings, casting)
  const isAmended = await takeAmendments(run, settings)
  const wasDecided = run.state.pick !== undefined
  if (wasDecided && !isAmended) return viewOf(run, false)

  const candidates = entrants(run, cast)
  // Once there is a winner, those that were never built stay so.
  const playing = candidates.filter(({build}) => build !== undefined || !wasDecided)
  await Promise.all([run.state.base === undefined && settledHead(run.repo), checkAgents(run, cast, playing)])
  const limits = {...run.state.limits, ...defined(request.limits)}
  saveState(run, {
    status: 'running',
    halt: undefined,
    casting,
    limits,
    candidates,
    hasReferee: cast.referee !== undefined,
  })

  for (const text of await beatWarnings(run)) request.onProgress({kind: 'warning', text})
  using session = await openSession(run, settings, request)
  request.onProgress({kind: 'view', view: viewOf(run, true)})
  await finish(session, await play(session, cast, playing))
  await expireIdleSlots()
  return viewOf(run, false)
}

async function play(session: Session, cast: Cast, playing: readonly Candidate[]): Promise<Conclusion> {
  const {run, signal, budget} = session
  try {
    const ground = await layGround(session, cast.testWriter)
    if ('halt' in ground) return ground
    await compete(session, cast, ground, playing)
    return conclude(run.state.candidates, rulesOf(run), run.plan.breaker)
  } catch (error) {
    if (budget.outOfTime !== undefined)
      return {halt: {kind: 'budget', reason: `No winner yet, and ${budget.outOfTime.reason}.`}}
    if (signal.aborted) return {halt: {kind: 'interrupted', reason: 'Interrupted. What was finished is kept.'}}
    await finish(session, {halt: {kind: 'environment', reason: asWerkError(error).message}})
    throw error
  }
}

async function compete(
  session: Session,
  cast: Cast,
  {start, probe}: Ground,
  playing: readonly Candidate[],
): Promise<void> {
  const {run, pool, onProgress} = session
  if (playing.every((candidate) => standingOf(candidate, rulesOf(run)).due === undefined)) return
  if (probe.results.every(({status}) => status === 'passed')) {
    onProgress({kind: 'note', text: 'Every check passes on the base already, so they cannot show the change'})
  }
  markPhase(run, 'build', 'opened')
  const recorder: Recorder = {
    saveTree: async (id, tree, isWhole) => {
      if (isWhole || tree !== start.tree)
        await savePatch(run, pool.store, isWhole ? id : `${id}.unfinished-${tree.slice(0, 8)}`, tree)
    },
    update: (candidate, finished) => {
      session.save({candidates: run.state.candidates.map((each) => (each.id === candidate.id ? candidate : each))})
      if (finished !== undefined) recordStep(run, candidate, finished)
      onProgress({kind: 'view', view: viewOf(run, true)})
    },
    activity: (who, stage, action) => {
      if (stage === 'referee') markPhase(run, 'referee', 'opened')
      onProgress({kind: 'activity', who, stage, action})
    },
  }
  const builderOf = ({id}: Candidate): Cast['builders'][number] => {
    const agent = cast.builders[run.state.candidates.findIndex((each) => each.id === id)]
    if (agent === undefined) throw new Error(`No builder is cast for ${id}`)
    return agent
  }
  await runContest({...session, base: start, probe, builderOf, referee: cast.referee}, playing, recorder)
}

async function finish(session: Session, conclusion: Conclusion): Promise<void> {
  const {run, pool} = session
  const rules = rulesOf(run)
  const isWon = 'pick' in conclusion
  const settled = run.state.candidates.filter((candidate) => {
    const {due} = standingOf(candidate, rules)
    return isWon || due === undefined || due === 'referee'
  })
  await Promise.all(settled.map((candidate) => recordCandidate(run, pool.store, candidate)))
  if (settled.length === run.state.candidates.length) markPhase(run, 'build', 'closed')

  const open = run.workflow.phases.findLast(({id}) => run.state.phases[id] === 'opened')?.id
  const node = open ?? phaseId(run, 'build')
  if (!isWon) {
    journal(run, {span: 'halt', node, status: 'halted', detail: {reason: conclusion.halt.reason}})
    session.save({status: 'halted', halt: await withTestChanges(session, conclusion.halt), pick: undefined})
    return
  }
  const {winner, reasons} = conclusion.pick
  markPhase(run, 'referee', 'closed')
  journal(run, {span: 'evaluation', node, status: 'accepted', detail: {winner, reasons}})
  // In this format a halt stands until something is pending after it.
  journal(run, {span: 'plan_node', node: phaseId(run, 'land'), status: 'pending'})
  session.save({status: 'won', pick: {winner, reasons: [...reasons]}})
  for (const {doubt, resolvesIf} of doubtsOf(run, rules)) {
    journal(run, {span: 'evaluation', node, status: 'doubt', detail: {evidence: doubt, resolves_if: resolvesIf}})
  }
}

/** A person who is asked to accept a candidate is shown what it did to the tests. */
async function withTestChanges({run, pool}: Session, halt: Halt): Promise<Halt> {
  const held = run.state.candidates.find((candidate) => standingOf(candidate, rulesOf(run)).needsPerson)
  const paths = held?.measurement?.withBaseJudges?.paths
  if (halt.kind !== 'needs-person' || held?.build === undefined || paths === undefined) return halt
  const patch = await readablePatch(pool.store, baseOf(run).tree, held.build.tree, paths)
  return {...halt, changes: clip(maskSecrets(patch), LONGEST_TEST_CHANGES)}
}

/** Beats bind the landing, not the building. So nothing here stops the run, not even a broken declaration. */
function beatWarnings({repo, plan}: Run): Promise<string[]> {
  return beatsAheadOfScope(repo, plan.task.scope).then(
    (unmet) => unmet.map(({message}) => message),
    (error: unknown) => [`Nothing can land until this is put right: ${asWerkError(error).message}`],
  )
}

/** The run's candidates. One that is not built yet goes to the agent that is cast for it now. */
function entrants({plan, state}: Run, {builders}: Cast): Candidate[] {
  return plan.angles.map((angle, at) => {
    const known = state.candidates[at]
    if (known?.build !== undefined || known?.unsaved?.finished !== undefined) return known
    return {id: `c${at + 1}`, angle, ms: 0, ...known, agent: builders[at]?.name ?? ''}
  })
}

/** Says at once if an agent that is still needed is not installed or not logged in. */
async function checkAgents(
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
  if (needed.some((agent) => agent?.kind === 'claude')) await checkLogin()
}

function defined<T extends object>(values: T | undefined): Partial<T> {
  return Object.fromEntries(Object.entries(values ?? {}).filter(([, value]) => value !== undefined)) as Partial<T>
}
