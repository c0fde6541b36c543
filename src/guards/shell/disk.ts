import {type Dirent, lstatSync, readdirSync} from 'node:fs'
import {basename, join} from 'node:path'
import {hasCode} from '../../engine/errors.ts'
import {UNKNOWN} from '../../engine/globs.ts'
import {isFolder, resolveLinks, statOf} from '../../engine/store/links.ts'
import type {Budget} from '../budget.ts'
import {type Effect, locate, writeTo} from '../write.ts'
import type {Changes} from './changes.ts'
import {MOST_SPELLED_OUT} from './limits.ts'
import {STEPS_TO_LIST} from './listings.ts'

interface CopyOptions {
  /** Undefined where only the disk can tell. */
  readonly into: boolean | undefined
  /** A source that is not spelled out may then be a folder. */
  readonly recursive?: boolean
}

/** The file system as seen from one folder. It changes nothing, and notes in `changes` what would be changed. */
export class Disk {
  constructor(
    readonly folder: string,
    private readonly changes: Changes,
  ) {}

  get budget(): Budget {
    return this.changes.surroundings.budget
  }

  at(folder: string): Disk {
    return new Disk(locate(this.folder, folder), this.changes)
  }

  note(effect: Effect, paths: readonly (string | undefined)[]): void {
    for (const path of paths)
      if (path) this.changes.add(writeTo(locate(this.folder, path), effect, 'Bash', this.budget))
  }

  remove(path: string, {recursive}: {readonly recursive: boolean}): void {
    const stats = statOf(locate(this.folder, path), lstatSync)
    if (stats?.isDirectory()) {
      const files = recursive ? this.filesBelow(path) : []
      this.note('remove-folder', [path])
      this.note('remove', files)
    } else this.note('remove', recursive && path.includes(UNKNOWN) ? [path, `${path}/${UNKNOWN}`] : [path])
  }

  /** Copies each source to `destination`, or into it if that is a folder. */
  copy(sources: readonly string[], destination: string, {into, recursive = false}: CopyOptions): void {
    const isInto = into ?? (sources.length > 1 || this.folderAt(destination))
    for (const source of sources) {
      const isLost = recursive && locate(this.folder, source).includes(UNKNOWN)
      const isTree = isLost ? undefined : this.folderAt(source)
      const inside = `${destination}/${basename(source)}`
      // `cp -r a b/` makes b if there is none, unless a program has made it by then.
      const isEither = isInto === undefined || (!isInto && into === undefined && destination.endsWith('/'))
      const itself = destination.endsWith('/') && isTree === false ? [] : [destination]
      const files = isLost ? [UNKNOWN] : isTree !== false && this.watches(destination) ? this.filesToCopy(source) : []
      for (const target of isEither ? [inside, ...itself] : [isInto ? inside : destination]) {
        if (isTree !== false) this.note('make-folder', [target])
        this.note('write', [...(isTree ? [] : [target]), ...files.map((file) => `${target}/${file}`)])
      }
    }
  }

  exists(path: string): boolean {
    return statOf(locate(this.folder, path)) !== undefined
  }

  /** Also true of what an earlier part of the command writes. */
  mayExist(path: string): boolean {
    if (path.endsWith('/')) return this.folderAt(path) !== false
    if (statOf(locate(this.folder, path), lstatSync) !== undefined) return true
    return this.changes.holds(this.real(path))
  }

  isRemoved(path: string): boolean {
    return this.changes.removes(this.real(path))
  }

  /** Whether a folder is there once the earlier parts of the command have run. Undefined if one may be. */
  folderAt(path: string): boolean | undefined {
    const real = this.real(path)
    const stats = statOf(real)
    const isMade = this.changes.makesFolder(real)
    if (stats?.isDirectory() || (isMade && stats === undefined)) return this.changes.removes(real) ? undefined : true
    return isMade || this.changes.writesBelow(real) ? undefined : false
  }

  /** With what an earlier part of the command writes there. */
  namesIn(folder: string): string[] {
    const real = this.real(folder)
    this.budget.spend('steps', STEPS_TO_LIST)
    return [...new Set([...entriesIn(real).map(({name}) => name), ...this.changes.namesIn(real)])]
  }

  /** The files that git lists below a folder, or all of them without git. None where no guard is watching. */
  filesBelow(path: string, most = MOST_SPELLED_OUT): string[] {
    const folder = locate(this.folder, path)
    if (this.folderAt(path) === false) return folder.includes(UNKNOWN) ? [path, `${path}/${UNKNOWN}`] : [path]
    if (!this.watches(path)) return []
    const real = this.real(path)
    const present = isFolder(folder) ? (this.changes.listings.workIn(real) ?? filesIn(folder)) : []
    const files = [...new Set([...present, ...this.changes.filesBelow(real)])]
    this.budget.spend('steps', files.length)
    return (files.length > most ? [UNKNOWN] : files).map((file) => `${path}/${file}`)
  }

  /** What `git ls-files` would list here. */
  listed(options: readonly string[], pathspecs: readonly string[]): string[] {
    if (!isFolder(this.folder) || !this.watches('.')) return []
    return this.changes.listings.list(this.folder, [...options, '--', ...pathspecs]) ?? []
  }

  watches(path: string): boolean {
    const real = this.real(path)
    return real.includes(UNKNOWN) || this.changes.surroundings.isWatched(real)
  }

  private filesToCopy(source: string): string[] {
    const real = this.real(source)
    const files = [...new Set([...filesIn(real), ...this.changes.filesBelow(real)])]
    this.budget.spend('steps', files.length)
    return files
  }

  private real(path: string): string {
    const located = locate(this.folder, path)
    this.budget.spend('steps', located.length >> 1)
    return located.startsWith(UNKNOWN) ? located : resolveLinks(located).path
  }
}

/** None where there is no folder that this user can read. */
function entriesIn(folder: string): Dirent[] {
  try {
    return isFolder(folder) ? readdirSync(folder, {withFileTypes: true}) : []
  } catch (error) {
    if (hasCode(error, 'EACCES', 'EPERM', 'ENOENT')) return []
    throw error
  }
}

function filesIn(root: string): string[] {
  const files: string[] = []
  const folders = ['']
  for (const folder of folders) {
    for (const entry of entriesIn(join(root, folder))) {
      if (entry.name !== '.git') (entry.isDirectory() ? folders : files).push(join(folder, entry.name))
    }
    if (files.length + folders.length > MOST_SPELLED_OUT) return [UNKNOWN]
  }
  return files
}
