// The rule as the hook asks for it before every edit, so a large ledger is not read again while it stays the same.
import {statSync} from 'node:fs'
import {join} from 'node:path'
import {readText, writeAtomically} from '../store/files.ts'
import {isObject, tryJson} from '../values.ts'
import {docNames, readLedger} from './ledger.ts'
import {lineOf, type Ruling, todayInUtc} from './line.ts'
import {DOC_FOLDERS, type LedgerPlace, LOG} from './place.ts'

// Below this many files, reading them takes no longer than reading the cache.
const FEWEST_FILES = 40
// Two writes within one tick of a file system's clock leave the same time, so a ruling is kept only once it has ticked.
// A clock that shows fractions of a second ticks every 10 ms at most, and the others every two seconds.
const SETTLED_MS = {fine: 100, coarse: 2500}

export function rulingOf(place: LedgerPlace, stateDir: string): Ruling {
  const today = todayInUtc()
  const decide = (): Ruling => {
    const {stops, openings} = lineOf(readLedger(place), today)
    return {stops, openings}
  }
  const files = [
    LOG,
    ...DOC_FOLDERS.flatMap((folder) => docNames(place.dir, folder).map((name) => `${folder}/${name}`)),
  ]
  if (files.length < FEWEST_FILES) return decide()

  const startedAt = Date.now()
  const {stamps, settledAt} = stampsOf([process.execPath, ...files.map((file) => `${place.dir}/${file}`)])
  const key = [today, place.dir, place.settings.authorization, files.join('\n'), stamps].join('\n')
  const cache = join(stateDir, 'andon/ruling.json')
  const cached = attempt(() => tryJson(readText(cache, {maxMegabytes: 256}) ?? ''))
  if (isObject(cached) && cached.version === 1 && cached.key === key) return cached.ruling as Ruling

  const ruling = decide()
  if (settledAt < startedAt) attempt(() => writeAtomically(cache, JSON.stringify({version: 1, key, ruling})))
  return ruling
}

/** The time of a file's last change is the kernel's own: unlike its modification time, no program can set it back. */
function stampsOf(files: readonly string[]): {stamps: string; settledAt: number} {
  const numbers = new Float64Array(3 * files.length)
  let settledAt = 0
  for (const [at, file] of files.entries()) {
    const stats = statSync(file, {throwIfNoEntry: false})
    if (stats === undefined) continue
    numbers[3 * at] = stats.ctimeMs
    numbers[3 * at + 1] = stats.size
    numbers[3 * at + 2] = stats.ino
    settledAt = Math.max(settledAt, stats.ctimeMs + SETTLED_MS[stats.ctimeMs % 1000 === 0 ? 'coarse' : 'fine'])
  }
  return {stamps: Buffer.from(numbers.buffer).toString('base64'), settledAt}
}

/** A cache that cannot be read or written only costs time. */
function attempt<T>(work: () => T): T | undefined {
  try {
    return work()
  } catch {
    return undefined
  }
}
