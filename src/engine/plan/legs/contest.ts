// The legs in which candidates are built or judged. All three change who is in the contest, and then play it out.

import {conclude, type Halt} from '../../contest/conclusion.ts'
import {pick} from '../../contest/pick.ts'
import type {Candidate} from '../../contest/records.ts'
import {standingOf, stateOfCriterion} from '../../contest/standing.ts'
import {someOf} from '../../words.ts'
import {leaderOf} from '../record/candidates.ts'
import {markPhase} from '../record/journal.ts'
import type {Run} from '../record/runs.ts'
import type {State} from '../record/state.ts'
import {rulesOf} from '../record/terms.ts'
import {type Crew, playersOf} from '../session/crew.ts'
import {recordContest} from '../session/finish.ts'
import {layGround} from '../session/groundwork.ts'
import {batchOf, entered, recast} from '../session/line-up.ts'
import type {Session} from '../session/session.ts'
import {viewOf} from '../view/view.ts'
import type {ContestLeg} from '../workflow/course.ts'
import type {Phase} from '../workflow/workflow.ts'
import {handOver} from './by-hand.ts'
import {compete} from './compete.ts'
import {workSoFar} from './outputs.ts'

export function contest(session: Session, crew: Crew, leg: ContestLeg): Promise<Halt | undefined> {
  return playOut(session, crew, leg.phase, entered(session.run, leg))
}

/** Has the candidates that stand accepted judged by one more referee. */
export async function hearing(session: Session, crew: Crew, phase: Phase): Promise<Halt | undefined> {
  const {run} = session
  const {contest} = run.state
  if (contest === undefined || !run.state.candidates.some(({build}) => build))
    return void markPhase(run, phase, 'closed')
  const candidates = run.state.candidates.map((each) => {
    if (standingOf(each, rulesOf(run)).outcome !== 'accepted') return each
    const heardIn = [...new Set([...(each.heardIn ?? []), contest.referee ?? []].flat())]
    return {...each, heardIn, review: heardIn.includes(phase.id) ? each.review : undefined}
  })
  return playOut(
    session,
    crew,
    phase,
    contest.referee === phase.id ? {} : {contest: {...contest, referee: phase.id}, candidates},
  )
}

/** A candidate that is amended or added meets only the latest referee. This takes it to the contest's others. */
export async function missedHearings(session: Session, crew: Crew): Promise<Halt | undefined> {
  const {run} = session
  const {legs, phases} = run.plan
  for (const leg of legs.slice(
    Math.max(
      0,
      legs.findIndex(({phase}) => phase === phases.build),
    ),
  )) {
    const phase = leg.kind === 'contest' ? leg.referee : leg.kind === 'hearing' ? leg.phase : undefined
    if (phase === undefined || phase.id === run.state.contest?.referee) continue
    const hasMissed = (each: Candidate): boolean =>
      standingOf(each, rulesOf(run)).outcome === 'accepted' && !each.heardIn?.includes(phase.id)
    const halt = run.state.candidates.some(hasMissed) ? await hearing(session, crew, phase) : undefined
    if (halt !== undefined) return halt
  }
  return undefined
}

/** Has one more candidate made from the others, if there is a criterion on which it could beat the best of them. */
export async function synthesis(session: Session, crew: Crew, phase: Phase): Promise<Halt | undefined> {
  const {run} = session
  const {candidates} = run.state
  let change = {}
  if (!candidates.some((each) => each.phase === phase.id)) {
    const leader = leaderOf(run)
    const named = run.plan.task.criteria.filter(({id}) => phase.borrowGate?.mustBeatWinnerOn.includes(id))
    const mustBeat = named.filter((each) => !leader || stateOfCriterion(leader, each) !== 'met').map(({id}) => id)
    const {commit, tree} = workSoFar(run)
    const hasWinner = pick(candidates, rulesOf(run)) !== undefined
    if (mustBeat.length === 0 && hasWinner) {
      const summary = `not needed, since nothing can beat ${leader?.id} on ${someOf(named.map(({id}) => id))}`
      session.save({outcomes: {...run.state.outcomes, [phase.id]: {tree, summary, doubts: []}}})
      return void markPhase(run, phase, 'closed')
    }
    // With no winner there is nobody to beat, and meeting every criterion is enough.
    const terms = {
      phase: phase.id,
      from: {commit, tree},
      batch: candidates.at(-1)?.batch,
      mustBeat: hasWinner ? mustBeat : run.plan.task.criteria.map(({id}) => id),
    }
    change = {candidates: [...candidates, ...batchOf(run, ['the best of the other candidates, put together'], terms)]}
  }
  markPhase(run, phase, 'opened')
  return playOut(session, crew, phase, change)
}

async function playOut(session: Session, crew: Crew, phase: Phase, change: Partial<State>): Promise<Halt | undefined> {
  const {run} = session
  session.save(recast(run, crew.cast, change))
  session.onProgress({kind: 'view', view: viewOf(run, true)})
  const ground = await layGround(session)
  if ('halt' in ground) return ground.halt

  const players = playersOf(run, crew)
  const waiting = crew.cast.isByHand ? await handOver(session, players) : undefined
  if (waiting !== undefined) return waiting
  await compete(session, crew.cast, ground, crew.cast.isByHand ? players.filter(({build}) => build) : players)

  const conclusion = conclude(run.state.candidates, rulesOf(run), run.plan.breaker)
  const halt = 'halt' in conclusion && !isMadeGoodLater(run, phase, conclusion.halt) ? conclusion.halt : undefined
  await recordContest(session, halt === undefined)
  if (halt === undefined || halt.kind === 'no-winner' || halt.kind === 'needs-person') markPhase(run, phase, 'closed')
  return halt
}

/** No winner is no end while a later phase brings more candidates, or has something to build on. */
function isMadeGoodLater(run: Run, {id}: Phase, {kind}: Halt): boolean {
  const {legs} = run.plan
  const {phases, contest, candidates} = run.state
  const later = legs.slice(legs.findIndex(({phase}) => phase.id === id) + 1)
  const next = later.find(
    (leg) => leg.kind === 'contest' || (leg.kind === 'synthesis' && phases[leg.phase.id] !== 'closed'),
  )
  if (next === undefined) return false
  const addsRivals = next.kind !== 'contest' || next.on === contest?.on
  if (kind === 'needs-person') return addsRivals && !candidates.some(({held}) => held)
  return kind === 'no-winner' && (addsRivals || leaderOf(run) !== undefined)
}
