import {existsSync, mkdirSync} from 'node:fs'
import {dirname} from 'node:path'
import {DatabaseSync} from 'node:sqlite'
import {setTimeout as sleep} from 'node:timers/promises'
import type {WerkErrorDetails} from '../errors.ts'
import {WerkError} from '../errors.ts'

const SQLITE_BUSY = 5
const POLL_MS = 25
/** Long enough to outlast `isLocked`, which holds a lock for a moment. */
export const PAST_A_LOOK_MS = 200

/**
 * Takes the lock at `path` unless someone holds it. It is an empty SQLite database in a transaction, because that is
 * the kernel's file lock: it ends with its process, however that ends, so no lock is ever stale.
 * Lock files are never deleted, or two processes could each hold one of the same name.
 */
export function tryLock(path: string, {patienceMs = 0} = {}): Disposable | undefined {
  mkdirSync(dirname(path), {recursive: true})
  return attempt(path, `PRAGMA busy_timeout = ${patienceMs}; PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE`)
}

/** Takes the lock, or throws the error that says who has it. */
export function takeLock(
  path: string,
  busy: string,
  details: WerkErrorDetails,
  patienceMs = PAST_A_LOOK_MS,
): Disposable {
  const lock = tryLock(path, {patienceMs})
  if (lock === undefined) throw new WerkError(busy, details)
  return lock
}

export async function waitForLock(path: string, signal?: AbortSignal): Promise<Disposable> {
  for (;;) {
    const lock = tryLock(path)
    if (lock !== undefined) return lock
    await sleep(POLL_MS, undefined, {signal})
  }
}

export function isLocked(path: string): boolean {
  if (!existsSync(path)) return false
  using reader = attempt(path, 'PRAGMA schema_version')
  return reader === undefined
}

function attempt(path: string, statements: string): Disposable | undefined {
  const database = new DatabaseSync(path)
  try {
    database.exec(statements)
    return {[Symbol.dispose]: () => database.close()}
  } catch (error) {
    database.close()
    if (error instanceof Error && 'errcode' in error && error.errcode === SQLITE_BUSY) return undefined
    throw error
  }
}
