import {count, someOf} from '../words.ts'
import type {Candidate} from './records.ts'
import {type Rules, standingOf, stateOfCriterion} from './standing.ts'

export interface Pick {
  readonly winner: string
  readonly reasons: readonly string[]
}

interface TieBreak {
  /** Lower is better. */
  readonly score: (candidate: Candidate, rules: Rules) => number
  readonly why: (winner: number, loser: number) => string
}

const TIE_BREAKS: readonly TieBreak[] = [
  {score: ({build}) => (build?.amendedFrom === undefined ? 1 : 0), why: () => 'you amended it'},
  {
    score: (candidate, {criteria}) => -criteria.filter((each) => stateOfCriterion(candidate, each) === 'met').length,
    why: (winner, loser) => `it meets more criteria (${-winner} against ${-loser})`,
  },
  {
    // A suite that the base fails too may be failing for want of this very change.
    score: ({gate}) => gate?.stillRed.filter(({stage}) => stage === 'unit' || stage === 'e2e').length ?? 0,
    why: (winner, loser) => `it leaves fewer of the gate's test suites red (${winner} against ${loser})`,
  },
  {
    score: ({failsTestsOf = []}) => failsTestsOf.length,
    why: (winner, loser) => `it fails the new tests of fewer rivals (${winner} against ${loser})`,
  },
  {score: ({rank = Number.MAX_SAFE_INTEGER}) => rank, why: () => 'the referee ranks it higher side by side'},
  {
    score: ({build}) => build?.files ?? 0,
    why: (winner, loser) => `it touches fewer files (${winner} against ${loser})`,
  },
  {
    score: ({build}) => (build?.added ?? 0) + (build?.removed ?? 0),
    why: (winner, loser) => `it changes fewer lines (${winner} against ${loser})`,
  },
  {score: ({id}) => Number(id.replace(/\D/g, '')), why: () => 'they tie, and it comes first'},
]

/** The best accepted candidate, and why. No model takes part in this. */
export function pick(candidates: readonly Candidate[], rules: Rules): Pick | undefined {
  const decider = (a: Candidate, b: Candidate): TieBreak | undefined =>
    TIE_BREAKS.find(({score}) => score(a, rules) !== score(b, rules))
  const [winner, ...others] = candidates
    .filter((candidate) => standingOf(candidate, rules).outcome === 'accepted')
    .sort((a, b) => {
      const rule = decider(a, b)
      return rule === undefined ? 0 : rule.score(a, rules) - rule.score(b, rules)
    })
  if (winner === undefined) return undefined
  if (others.length === 0) {
    return {winner: winner.id, reasons: [`It is the only one accepted of ${count(candidates.length, 'candidate')}.`]}
  }

  const whyItBeats = (other: Candidate): string => {
    if (other.build?.tree === winner.build?.tree) return 'they are the same diff'
    const rule = decider(winner, other)
    return rule?.why(rule.score(winner, rules), rule.score(other, rules)) ?? 'they tie'
  }
  const reasons = [...Map.groupBy(others, whyItBeats)].map(
    ([why, beaten]) => `Over ${someOf(beaten.map(({id}) => id))}: ${why}.`,
  )
  return {winner: winner.id, reasons}
}
