import {pausedUntil} from '../project/switches.ts'
import type {Beat} from './beat.ts'
import {howToMeet} from './decide.ts'
import {type Declaration, declarationsAround} from './declaration.ts'
import {type BeatState, stateOf} from './state.ts'

export type BeatStatus = Beat &
  BeatState & {
    /** The declaration that has the beat. */
    readonly file: string
    /** How to meet a blocked beat. */
    readonly next: string | undefined
  }

export interface TaktStatus {
  readonly files: readonly string[]
  readonly pausedUntil: string | null
  readonly beats: readonly BeatStatus[]
}

export function taktStatus(folder: string): TaktStatus {
  return statusIn(declarationsAround(folder))
}

export function statusIn(declarations: readonly Declaration[]): TaktStatus {
  const beats = declarations.flatMap(({project, file, beats}) =>
    beats.map((beat) => {
      const state = stateOf(beat, project)
      return {
        ...beat,
        ...state,
        file,
        next: state.state === 'blocked' && !state.isUndecided ? howToMeet(beat) : undefined,
      }
    }),
  )
  const [nearest] = declarations
  return {
    files: declarations.map(({file}) => file),
    pausedUntil: (nearest && pausedUntil(nearest.project)) ?? null,
    beats,
  }
}
