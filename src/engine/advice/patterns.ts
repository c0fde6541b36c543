import {WerkError} from '../errors.ts'
import {type Figure, PATTERNS, type Pattern, REJECTED_PATTERNS, type RejectedPattern} from '../plan/catalog/patterns.ts'
import {didYouMean} from '../suggest.ts'

interface MarkedFigure {
  readonly value: string
  readonly basis: 'measured' | 'reasoned'
}

export type PatternAdvice = Pick<Pattern, 'id' | 'use' | 'command'> &
  Readonly<Record<Figure, MarkedFigure>> & {readonly pluginEvidence: Pattern['evidence']}

export interface Catalog {
  readonly patterns: readonly PatternAdvice[]
  readonly rejected: readonly RejectedPattern[]
}

/** The whole catalog, or one entry of it. A rejected pattern comes with those that replace it. */
export function adviseOnPatterns(typed: string | undefined): Catalog {
  if (typed === undefined) return {patterns: PATTERNS.map(adviceOn), rejected: REJECTED_PATTERNS}
  const wanted = typed
    .trim()
    .toLowerCase()
    .replace(/[\s_]+/g, '-')
  const rejected = REJECTED_PATTERNS.filter(({id}) => id === wanted)
  const patterns = PATTERNS.filter(({id}) => id === wanted || rejected.some(({instead}) => instead.includes(id)))
  if (patterns.length > 0) return {patterns: patterns.map(adviceOn), rejected}

  const ids = [...PATTERNS, ...REJECTED_PATTERNS].map(({id}) => id)
  const guess = didYouMean(wanted, ids) ?? ids.find((id) => id.includes(wanted))
  const hint = guess ? `Did you mean: ${guess}` : 'To list them, run: werk plan patterns'
  throw new WerkError(`There is no pattern "${typed}"`, {code: 'unknown-pattern', hint})
}

function adviceOn(pattern: Pattern): PatternAdvice {
  const {id, use, command, measured, evidence} = pattern
  const marked = (figure: Figure): MarkedFigure => ({
    value: pattern[figure],
    basis: measured.includes(figure) ? 'measured' : 'reasoned',
  })
  const figures = {width: marked('width'), tier: marked('tier'), stops: marked('stops'), cost: marked('cost')}
  return {id, use, ...figures, command, pluginEvidence: evidence}
}
