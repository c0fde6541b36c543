import type {Agent} from '../../agents/agent.ts'
import {pick} from '../../contest/pick.ts'
import type {Candidate} from '../../contest/records.ts'
import {standingOf} from '../../contest/standing.ts'
import type {Run} from '../record/runs.ts'
import {rulesOf} from '../record/terms.ts'
import type {Cast} from '../workflow/cast.ts'
import {isBehind} from './progress.ts'

/** Who one process may put to work. */
export interface Crew {
  readonly cast: Cast
  /** It starts no builder. */
  readonly onlyBuilt: boolean
}

/** Once a contest is decided, those that were never built stay so. */
export function playersOf(run: Run, {onlyBuilt}: Crew): Candidate[] {
  const {candidates, phases} = run.state
  const hasWinner = pick(candidates, rulesOf(run)) !== undefined
  const isOver = ({phase = ''}: Candidate): boolean =>
    run.state.pick !== undefined || (hasWinner && phases[phase] === 'closed')
  return candidates.filter((each) => each.build !== undefined || !(onlyBuilt || isOver(each)))
}

/** The agents that the rest of a run may need. */
export function agentsDue(run: Run, crew: Crew): Agent[] {
  const {cast} = crew
  const {legs, phases} = run.plan
  const referee = cast.refereeOf(phases.referee)
  const rules = {...rulesOf(run), hasReferee: referee !== undefined}
  const now = playersOf(run, crew).flatMap((candidate) => {
    const {due} = standingOf(candidate, rules)
    return [due && referee, due === 'build' && !cast.isByHand && cast.builderOf(candidate)]
  })
  const later = legs.flatMap((leg) => {
    const {kind, phase} = leg
    if (phase === phases.build || isBehind(run, leg) || kind === 'script' || kind === 'selection') return []
    if (kind === 'hearing') return [cast.refereeOf(phase)]
    const isByHand = cast.isByHand && (kind === 'contest' || kind === 'synthesis')
    return [!isByHand && cast.agentOf(phase), leg.kind === 'contest' && cast.refereeOf(leg.referee)]
  })
  return [...now, ...later].filter((agent) => !!agent)
}
