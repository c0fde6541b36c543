import {count, someOf} from '../words.ts'
import type {Candidate} from './records.ts'
import {type Rules, standingOf, stateOfCriterion} from './standing.ts'

export interface Pick {
  readonly winner: string
  readonly reasons: readonly string[]
}

interface TieBreak {
  /** Lower is better. A candidate without a score neither wins nor loses by this rule. */
  readonly score: (candidate: Candidate, rules: Rules) => number | undefined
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
  {
    // werk-equivalent(condition): only the compiler needs the second test
    score: ({mutants}) => (mutants && 'survived' in mutants ? mutants.survived : undefined),
    why: (winner, loser) => `fewer of its mutants survive (${winner} against ${loser})`,
  },
  {score: ({rank = Number.MAX_SAFE_INTEGER}) => rank, why: () => 'the referee ranks it higher side by side'},
  {
    score: ({borrowedStrings}) => borrowedStrings,
    why: (winner, loser) => `it copies fewer strings from the tests into the product (${winner} against ${loser})`,
  },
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

interface Defeat {
  readonly loser: Candidate
  /** Those that were best by the rule that put it out. */
  readonly victors: readonly Candidate[]
  readonly why: string
}

/** The best accepted candidate, and why. Each rule in turn puts out all but its best. No model takes part in this. */
export function pick(candidates: readonly Candidate[], rules: Rules): Pick | undefined {
  let field = candidates.filter((candidate) => standingOf(candidate, rules).outcome === 'accepted')
  const defeats: Defeat[] = []
  for (const {score, why} of TIE_BREAKS) {
    const best = Math.min(...field.flatMap((each) => score(each, rules) ?? []))
    const scoreOf = (candidate: Candidate): number => score(candidate, rules) ?? best
    const victors = field.filter((each) => score(each, rules) === best)
    const losers = field.filter((each) => scoreOf(each) > best).sort((a, b) => scoreOf(a) - scoreOf(b))
    defeats.unshift(...losers.map((loser) => ({loser, victors, why: why(best, scoreOf(loser))})))
    field = field.filter((each) => !losers.includes(each))
  }
  const [winner] = field
  if (winner === undefined) return undefined
  if (defeats.length === 0) {
    return {winner: winner.id, reasons: [`It is the only one accepted of ${count(candidates.length, 'candidate')}.`]}
  }

  const explain = ({loser, victors, why}: Defeat): string => {
    if (loser.build?.tree === winner.build?.tree) return 'they are the same diff'
    return victors.includes(winner) ? why : `${victors[0]?.id} is better, since ${why}`
  }
  const reasons = [...Map.groupBy(defeats, explain)].map(
    ([why, beaten]) => `Over ${someOf(beaten.map(({loser}) => loser.id))}: ${why}.`,
  )
  return {winner: winner.id, reasons}
}
