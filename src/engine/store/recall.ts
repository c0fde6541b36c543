// Keeps what was worked out from some files for as long as they stay the same. The hook starts anew for every call.
import {statSync} from 'node:fs'
import {isObject, type JsonObject, tryJson} from '../values.ts'
import {readText, writeAtomically} from './files.ts'

const VERSION = 2
// Two writes within one tick of a file system's clock leave the same time, so a result is kept only once it has ticked.
// A clock that shows fractions of a second ticks every 10 ms at most, and the others every two seconds.
const SETTLED_MS = {fine: 100, coarse: 2500}

/** Tells a file's state from every other. Undefined while it is too new for that. */
export type StampOf = (file: string) => string | undefined

export interface Sources {
  readonly files: readonly string[]
  /** All else that the result depends on. */
  readonly conditions: readonly string[]
}

export interface Recalled<T> {
  /** The result from before, if no source has changed. */
  readonly kept: T | undefined
  readonly stampOf: StampOf
  /** Keeps a result, which is plain JSON, and returns it. */
  keep(value: T): T
}

/** Call it before the sources are read, so that a change made meanwhile is noticed next time. */
export function recall<T>(cache: string, sources: Sources): Recalled<T> {
  const startedAt = Date.now()
  const files = [process.execPath, ...sources.files]
  const stamps = stampsOf(files)
  const key = [...sources.conditions, Buffer.from(stamps.buffer).toString('base64')].join('\n')
  const isSettled = (at: number): boolean => {
    const time = stamps[3 * at] ?? 0
    return time + SETTLED_MS[time % 1000 === 0 ? 'coarse' : 'fine'] < startedAt
  }
  let places: Map<string, number> | undefined
  return {
    kept: readCache(cache, key)?.value as T | undefined,
    stampOf: (file) => {
      places ??= new Map(files.map((each, at) => [each, at]))
      const at = places.get(file)
      return at !== undefined && isSettled(at)
        ? `${stamps[3 * at]} ${stamps[3 * at + 1]} ${stamps[3 * at + 2]}`
        : undefined
    },
    keep: (value) => {
      if (files.every((_, at) => isSettled(at))) writeCache(cache, key, value)
      return value
    },
  }
}

/** What was read from each of many files, so that a change to one does not cost them all. */
export class Readings {
  private readonly key: string
  private readonly kept: JsonObject
  private readonly current: Record<string, unknown> = {}
  private fresh = 0

  constructor(
    private readonly cache: string,
    private readonly stampOf: StampOf,
  ) {
    this.key = String(stampsOf([process.execPath]))
    const kept = readCache(cache, this.key)?.value
    this.kept = isObject(kept) ? kept : {}
  }

  of<T>(file: string, read: () => T): T {
    const stamp = this.stampOf(file)
    if (stamp === undefined) return read()
    const key = `${file} ${stamp}`
    if (this.kept[key] === undefined) this.fresh += 1
    this.current[key] = this.kept[key] ?? read()
    return this.current[key] as T
  }

  /** Writing them all takes longer than reading a few again. */
  saveIfMoreThan(fresh: number): void {
    if (this.fresh > fresh) writeCache(this.cache, this.key, this.current)
  }
}

/** The time of a file's last change is the kernel's own: unlike its modification time, no program can set it back. */
function stampsOf(files: readonly string[]): Float64Array {
  const numbers = new Float64Array(3 * files.length)
  files.forEach((file, at) => {
    const stats = statSync(file, {throwIfNoEntry: false})
    if (stats === undefined) return
    numbers[3 * at] = stats.ctimeMs
    numbers[3 * at + 1] = stats.size
    numbers[3 * at + 2] = stats.ino
  })
  return numbers
}

function readCache(cache: string, key: string): JsonObject | undefined {
  const kept = attempt(() => tryJson(readText(cache, {maxMegabytes: 256}) ?? ''))
  return isObject(kept) && kept.version === VERSION && kept.key === key ? kept : undefined
}

function writeCache(cache: string, key: string, value: unknown): void {
  attempt(() => writeAtomically(cache, JSON.stringify({version: VERSION, key, value})))
}

/** A cache that cannot be read or written only costs time. */
function attempt<T>(work: () => T): T | undefined {
  try {
    return work()
  } catch {
    return undefined
  }
}
