import type {Spent} from '../../engine/agents/budget.ts'
import type {CriterionState} from '../../engine/contest/standing.ts'
import type {CandidateView, RunView} from '../../engine/plan/view/view.ts'
import {dollars} from '../../engine/words.ts'
import {absent, bad, chosen, good, type Mark, unsure} from '../marks.ts'

export const CRITERION_MARKS: Record<CriterionState, Mark> = {
  met: good('met'),
  unmet: bad('NOT met'),
  flaky: unsure('flaky'),
  unmeasured: absent('not measured'),
  unjudged: absent('not judged'),
}

export function candidateMark({id, outcome, needsPerson}: CandidateView, {winner, landed}: RunView): Mark {
  if (id === landed) return chosen('landed')
  if (id === winner && landed === null) return chosen('winner')
  // Beside a winner, nobody has to look at a candidate that was caught.
  if (needsPerson && winner === null) return unsure('needs you')
  return {accepted: good, rejected: bad, unmeasured: unsure}[outcome](outcome)
}

/** Dollars on a subscription are marked with a tilde. An agent that names no cost is shown none. */
export function costOf(
  {usd, uncounted}: {readonly usd?: number | undefined; readonly uncounted?: number | boolean | undefined},
  {notional}: Pick<Spent, 'notional'>,
): string {
  if (uncounted && !usd) return '?'
  return usd === undefined ? '–' : (notional ? '~' : '') + dollars(usd) + (uncounted ? '+' : '')
}
