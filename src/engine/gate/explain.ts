import {filesIn} from '../git/files.ts'
import type {Repo} from '../git/repo.ts'
import {passedOver} from '../toolchains/detect.ts'
import {listDirectory} from './directory.ts'
import {gateOf} from './gate.ts'

export interface Explanation {
  readonly directory: string
  readonly projects: readonly {readonly stack: string; readonly folder: string}[]
  /** Folders with a manifest that are taken for examples, docs and the like. */
  readonly passedOver: readonly string[]
  readonly stages: readonly {
    readonly name: string
    readonly isSwitchedOff: boolean
    readonly commands: readonly {readonly command: string; readonly folder: string; readonly why: string}[]
  }[]
}

/** What the gate would run in a repository or in one directory, and why. It runs nothing. */
export async function explainGate(place: Repo | string): Promise<Explanation> {
  const listing = typeof place === 'string' ? listDirectory(place) : {root: place.root, files: await filesIn(place)}
  const {detection, stages} = gateOf(listing)
  return {
    directory: listing.root,
    projects: detection.projects.map(({stack, folder}) => ({stack: stack.name, folder: folder.path})),
    passedOver: passedOver(detection),
    stages: stages.map(({name, isSwitchedOff, jobs}) => {
      return {name, isSwitchedOff, commands: jobs.map(({command, folder, why}) => ({command, folder, why}))}
    }),
  }
}
