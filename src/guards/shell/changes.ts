import {basename, dirname} from 'node:path'
import type {Surroundings} from '../tool-call.ts'
import type {Write} from '../write.ts'
import {Listings} from './listings.ts'

/** What the parts of a command that have been read would do. A later part finds the disk as they leave it. */
export class Changes {
  readonly writes: Write[] = []
  readonly listings: Listings
  private readonly names = new Map<string, Set<string>>()
  private readonly folders = new Set<string>()
  private readonly removed = new Set<string>()

  constructor(readonly surroundings: Surroundings) {
    this.listings = new Listings(surroundings.budget)
  }

  add(write: Write): void {
    const {path, effect} = write
    this.writes.push(write)
    if (effect === 'lock') return
    if (effect.startsWith('remove')) {
      this.removed.add(path)
      return
    }
    if (effect === 'make-folder') this.removed.delete(path)
    for (const each of lineOf(path)) {
      if (effect === 'make-folder') this.folders.add(each)
      this.names.set(dirname(each), (this.names.get(dirname(each)) ?? new Set<string>()).add(basename(each)))
    }
  }

  makesFolder(path: string): boolean {
    return this.folders.has(path)
  }

  /** Also true of what lies in a folder that is removed. */
  removes(path: string): boolean {
    return this.removed.size > 0 && lineOf(path).some((each) => this.removed.has(each))
  }

  /** Whether something is written or made at `path`. */
  holds(path: string): boolean {
    return this.names.get(dirname(path))?.has(basename(path)) === true
  }

  writesBelow(path: string): boolean {
    return this.names.has(path)
  }

  /** What is written or made in a folder. */
  namesIn(folder: string): string[] {
    return [...(this.names.get(folder) ?? [])]
  }

  /** The files that are written below a folder, relative to it. */
  filesBelow(folder: string): string[] {
    return this.namesIn(folder).flatMap((name) => {
      const path = `${folder}/${name}`
      this.surroundings.budget.spend('steps')
      const below = this.filesBelow(path).map((file) => `${name}/${file}`)
      return below.length > 0 || this.folders.has(path) ? below : name
    })
  }
}

/** A path and the folders above it, short of the root. */
function lineOf(path: string): string[] {
  const line: string[] = []
  for (let each = path; each !== dirname(each); each = dirname(each)) line.push(each)
  return line
}
