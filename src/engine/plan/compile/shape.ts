import {MOST_CANDIDATES} from '../../config/limits.ts'
import {sourceFaults} from '../rules/phase.ts'
import type {Scoping} from './scoper.ts'

/** How wide a plan is, and why. */
export interface Shape {
  readonly candidates: number
  readonly why: string
  /** The parts of the repository that are read first, one reader each. */
  readonly sources: readonly string[]
}

interface Facts {
  readonly criteria: readonly {readonly check?: string | null | undefined}[]
  readonly candidates: number
  /** Somebody asked for that many. */
  readonly isWidthChosen: boolean
  readonly scoping: Pick<Scoping, 'oneRightAnswer' | 'sources'> | undefined
}

/** The scoper says what kind of change it is. This decides what that is worth. */
export function shapeOf({criteria, candidates, isWidthChosen, scoping}: Facts): Shape {
  const parts = [...new Set(scoping?.sources)]
  const isPartition = parts.length > 1 && parts.length <= MOST_CANDIDATES && sourceFaults({sources: parts}).next().done
  const sources = isPartition ? parts : []
  if (isWidthChosen) return {candidates, sources, why: 'the width is the one that you chose'}
  if (!scoping?.oneRightAnswer) return {candidates, sources, why: 'no one way is known to be the best'}
  if (criteria.every(({check}) => check?.trim()))
    return {
      candidates: 1,
      sources,
      why: 'there is one right answer and the checks can tell it, so one builder is enough',
    }
  return {candidates, sources, why: 'there is one right answer, but no check covers all of it'}
}
