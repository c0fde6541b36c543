import {lstatSync, readdirSync} from 'node:fs'
import {basename, join} from 'node:path'
import {UNKNOWN} from '../../engine/globs.ts'
import {isFolder, resolveLinks, statOf} from '../../engine/store/links.ts'
import {listedByGit} from '../ask-git.ts'
import type {Surroundings} from '../tool-call.ts'
import {type Effect, locate, type Write, writeTo} from '../write.ts'
import {enforceLimit, MOST_SPELLED_OUT} from './limits.ts'

/** The options of `git ls-files` for all that counts as somebody's work. Ignored files can be built again. */
const WORK = ['--cached', '--others', '--exclude-standard']

/** The file system as seen from one folder. It changes nothing, and notes in `writes` what would be changed. */
export class Disk {
  constructor(
    readonly folder: string,
    private readonly writes: Write[],
    private readonly isWatched: Surroundings['isWatched'],
  ) {}

  at(folder: string): Disk {
    return new Disk(locate(this.folder, folder), this.writes, this.isWatched)
  }

  note(effect: Effect, paths: readonly (string | undefined)[]): void {
    for (const path of paths) if (path) this.writes.push(writeTo(locate(this.folder, path), effect, 'Bash'))
    enforceLimit('files', this.writes.length)
  }

  remove(path: string, {recursive}: {readonly recursive: boolean}): void {
    if (statOf(locate(this.folder, path), lstatSync)?.isDirectory()) {
      this.note('remove-folder', [path])
      if (recursive) this.note('remove', this.filesBelow(path))
    } else this.note('remove', recursive && path.includes(UNKNOWN) ? [path, `${path}/${UNKNOWN}`] : [path])
  }

  /** Copies each source to `destination`, or into it if that is a folder. */
  copy(sources: readonly string[], destination: string, {into}: {readonly into: boolean | undefined}): void {
    const isInto = into ?? (sources.length > 1 || destination.endsWith('/') || this.isFolder(destination))
    for (const source of sources) {
      const target = isInto ? `${destination}/${basename(source)}` : destination
      const from = locate(this.folder, source)
      this.note(isFolder(from) ? 'make-folder' : 'write', [target])
      if (!isFolder(from) || !this.watches(target)) continue
      this.note(
        'write',
        filesIn(from).map((file) => `${target}/${file}`),
      )
    }
  }

  exists(path: string): boolean {
    return statOf(locate(this.folder, path)) !== undefined
  }

  /** Also true of a folder that an earlier part of the command makes. */
  isFolder(path: string): boolean {
    const real = this.real(path)
    return isFolder(real) || this.writes.some((write) => write.effect === 'make-folder' && write.path === real)
  }

  /** The files that git lists below a folder, or all of them without git. None where no guard is watching. */
  filesBelow(path: string, most = MOST_SPELLED_OUT): string[] {
    const folder = locate(this.folder, path)
    if (!isFolder(folder)) return path.includes(UNKNOWN) ? [`${path}/${UNKNOWN}`] : [path]
    if (!this.watches(path)) return []
    const files = listedByGit(folder, WORK) ?? filesIn(folder)
    return (files.length > most ? [UNKNOWN] : files).map((file) => `${path}/${file}`)
  }

  /** What `git ls-files` would list here. */
  listed(options: readonly string[], pathspecs: readonly string[]): string[] {
    if (!isFolder(this.folder) || !this.watches('.')) return []
    return listedByGit(this.folder, [...options, '--', ...pathspecs]) ?? []
  }

  watches(path: string): boolean {
    const real = this.real(path)
    return real.includes(UNKNOWN) || this.isWatched(real)
  }

  private real(path: string): string {
    const located = locate(this.folder, path)
    return located.startsWith(UNKNOWN) ? located : resolveLinks(located).path
  }
}

function filesIn(root: string): string[] {
  const files: string[] = []
  const folders = ['']
  for (const folder of folders) {
    for (const entry of readdirSync(join(root, folder), {withFileTypes: true})) {
      if (entry.name !== '.git') (entry.isDirectory() ? folders : files).push(join(folder, entry.name))
    }
    if (files.length + folders.length > MOST_SPELLED_OUT) return [UNKNOWN]
  }
  return files
}
