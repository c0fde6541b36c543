import {relative} from 'node:path'
import {isWithin} from '../project/links.ts'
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

/** Its files are named from the folder that was asked about. */
export interface BeatsReport extends TaktStatus {
  readonly markers: readonly Marker[]
}

export async function beatsReportOf(folder: string): Promise<BeatsReport> {
  const declarations = await declarationsAround(folder)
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
    return {path: beat.marker, exists, producer: producerOf(beat), beats: group.map(({at}) => at)}
  })
  return {
    ...status,
    files: status.files.map((file) => relative(folder, file)),
    beats: status.beats.map((beat) => ({...beat, file: relative(folder, beat.file)})),
    markers,
  }
}

function producerOf(beat: Beat): string {
  if (beat.proof !== undefined) return `${markCommand(beat)}, once "${beat.proof}" passes`
  return isWithin(beat.marker, MARKER_FOLDER) ? markCommand(beat) : 'the step that writes it'
}
