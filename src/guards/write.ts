import {basename, dirname, isAbsolute, join} from 'node:path'
import {mayMatch, UNKNOWN} from '../engine/globs.ts'
import {isFolder, isWithin, type ResolvedPath, resolveLinks, statOf} from '../engine/store/links.ts'
import type {Tool} from '../engine/takt/beat.ts'
import type {Budget} from './budget.ts'

/**
 * `restore` has git put a file back as it was. The files of a folder that is removed or copied are writes of their
 * own, except those that git ignores. `lock` takes away rights, and counts only where that could blind a guard.
 */
export type Effect = 'write' | 'restore' | 'remove' | 'make-folder' | 'remove-folder' | 'lock'

/** A change to one path. From a shell, the path may have `UNKNOWN` parts, and is not absolute if it starts with one. */
export interface Write extends ResolvedPath {
  readonly effect: Effect
  readonly tool: Tool
}

/** `path` as seen from `folder`. A `..` is kept, because after a link it does not lead where it seems to. */
export function locate(folder: string, path: string): string {
  return isAbsolute(path) || path.startsWith(UNKNOWN) ? path : `${folder}/${path}`
}

export function writeTo(path: string, effect: Effect, tool: Tool, budget: Budget): Write {
  budget.spend('files')
  budget.spend('steps', path.length >> 1)
  if (path.startsWith(UNKNOWN)) return {path, aliases: [], effect, tool}
  // A device such as /dev/stdout is a link to whatever the hook has open, not to what the shell has.
  if (isWithin(join(path), '/dev') && !path.startsWith('/dev/shm/')) return {path, aliases: [], effect, tool}
  return {...resolveLinks(path, {followLast: effect === 'write' || effect === 'lock'}), effect, tool}
}

/** The folder that is known to hold the path. Undefined if it may be anywhere. */
export function folderOf({path}: Write): string | undefined {
  return path.startsWith(UNKNOWN) ? undefined : dirname(`${path.split(UNKNOWN)[0]}_`)
}

export function namesOf({path, aliases}: Write): string[] {
  return [...aliases, path]
}

export function isFolderChange({effect}: Write): boolean {
  return effect === 'make-folder' || effect === 'remove-folder'
}

/** Whether a write changes `place`, a file or folder that a guard keeps. Case is ignored, as some file systems do. */
export function reaches(write: Write, place: string): boolean {
  const kept = place.toLowerCase()
  return namesOf(write).some((spelled) => {
    const name = spelled.toLowerCase()
    if (isWithin(name, kept)) return true
    if (name.includes(UNKNOWN)) return aimsAt(name, kept)
    if (!isWithin(kept, name)) return false
    // It is a folder on the way there: taken away with all it holds, locked, or replaced by a link.
    return write.effect.startsWith('remove') || write.effect === 'lock'
      ? statOf(place) !== undefined
      : write.effect === 'write' && !isFolder(spelled)
  })
}

/** A path that is mostly unknown could be any file. It counts only if it spells out the folder or the name. */
function aimsAt(path: string, place: string): boolean {
  const namesIt = path.startsWith(`${dirname(place)}/`) || path.endsWith(basename(place))
  return namesIt && mayMatch([place], path.replace(/^\//, ''))
}
