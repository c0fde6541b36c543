import {relative} from 'node:path'
import {isWithin} from '../store/links.ts'
import {type Beat, MARKER_FOLDER} from './beat.ts'
import {markCommand} from './decide.ts'
import {declarationsAround} from './declaration.ts'
import {markerState} from './state.ts'
import {statusIn, type TaktStatus} from './status.ts'

export interface Marker {
  readonly path: string
  readonly exists: boolean
  /** What brings it about, in words. */
  readonly producer: string
  /** The beats that require it, by their place in `beats`. */
  readonly beats: readonly number[]
}

/** What runs and plugins know, and a declaration does not. */
export interface Origins {
  readonly producerOf: (marker: string) => string | undefined
  /** The order that plugins ask for, and that cannot become a beat. */
  readonly unenforced: readonly {readonly state: 'dropped' | 'refused'; readonly id: string; readonly why: string}[]
}

/** Its files are named from the folder that was asked about. */
export interface BeatsReport extends TaktStatus, Pick<Origins, 'unenforced'> {
  readonly markers: readonly Marker[]
}

export function beatsReportOf(folder: string, origins: Origins | undefined): BeatsReport {
  const declarations = declarationsAround(folder)
  const status = statusIn(declarations)
  const placed = declarations
    .flatMap(({project, beats}) => beats.map((beat) => ({beat, project})))
    .map((each, at) => ({...each, at}))
  const groups = Map.groupBy(placed, ({beat, project}) => [project.root, beat.marker, beat.requireKind].join('\0'))
  const markers = [...groups.values()].flatMap((group) => {
    const first = group.find(({beat}) => beat.proof !== undefined) ?? group[0]
    if (first === undefined) return []
    const {beat, project} = first
    const exists = markerState(beat, project).state === 'satisfied'
    return {path: beat.marker, exists, producer: producerOf(beat, origins), beats: group.map(({at}) => at)}
  })
  return {
    ...status,
    files: status.files.map((file) => relative(folder, file)),
    beats: status.beats.map((beat) => ({...beat, file: relative(folder, beat.file)})),
    markers,
    unenforced: origins?.unenforced ?? [],
  }
}

function producerOf(beat: Beat, origins: Origins | undefined): string {
  if (beat.proof !== undefined) return `${markCommand(beat)}, once "${beat.proof}" passes`
  const byHand = isWithin(beat.marker, MARKER_FOLDER) ? markCommand(beat) : 'the step that writes it'
  return origins?.producerOf(beat.marker) ?? byHand
}
