import type {Settings} from '../config/settings.ts'
import {WerkError} from '../errors.ts'
import {pathsIn} from '../git/trees.ts'
import type {Slot} from '../slots/pool.ts'
import {detect} from '../toolchains/detect.ts'
import type {Listing} from '../toolchains/folder.ts'
import {inFolder} from '../words.ts'
import {planStages} from './stages.ts'

/** The gate's commands for the tree that a slot holds, as they are typed at its root. */
export async function gateCommandsIn({root, pool}: Slot, tree: string): Promise<string[]> {
  return gateCommands({root, files: await pathsIn(pool.store, tree)}, pool.settings)
}

/** None if the gate cannot be worked out: a broken manifest may be the very thing that an agent is to repair. */
export function gateCommands(listing: Listing, {gate}: Settings, onlyStage?: string): string[] {
  try {
    return planStages(detect(listing), gate)
      .filter(({name}) => onlyStage === undefined || name === onlyStage)
      .flatMap(({jobs}) => jobs.filter(({settled}) => settled === undefined))
      .map(({folder, command}) => inFolder(folder, command))
  } catch (error) {
    if (error instanceof WerkError) return []
    throw error
  }
}
