import {basename, dirname, join} from 'node:path'
import {capture} from '../process/capture.ts'
import {daysUnchanged, namesIn, remove} from '../store/files.ts'
import {isLocked, tryLock} from '../store/lock.ts'
import {allPoolsDir} from './cache.ts'
import {holderOf} from './holds.ts'
import {slotLock} from './pool.ts'

export const IDLE_DAYS = 14

/** The folders of a pool's reusable slots. A slot that was opened for a person is not among them. */
export function pooledSlots(poolDir: string): string[] {
  return namesIn(poolDir)
    .filter((name) => /^(?:build|measure)-\d+$/.test(name))
    .map((name) => join(poolDir, name))
}

/** Whether a slot is leased, or holds work that is not saved yet. */
export function isInUse(slotDir: string): boolean {
  return isLocked(lockOf(slotDir)) || holderOf(slotDir) !== undefined
}

/** Removes a slot unless it is leased. Says whether it did. */
export function freeSlot(slotDir: string): boolean {
  using lock = tryLock(lockOf(slotDir))
  if (lock === undefined) return false
  // The record of what is installed goes first: a half-removed slot must not look warm.
  remove(join(slotDir, '.control'))
  remove(slotDir)
  return true
}

/** Removes the slots, of any repository, that nothing has used for `IDLE_DAYS`. */
export function expireIdleSlots(): void {
  for (const slotDir of namesIn(allPoolsDir()).flatMap((pool) => pooledSlots(join(allPoolsDir(), pool)))) {
    if ((daysUnchanged(join(slotDir, '.control')) ?? Number.POSITIVE_INFINITY) > IDLE_DAYS) freeSlot(slotDir)
  }
}

/** The bytes that these files and folders take on disk. */
export async function diskUse(paths: readonly string[]): Promise<number> {
  if (paths.length === 0) return 0
  const {stdout} = await capture('du', ['-sk', ...paths])
  return stdout
    .toString()
    .split('\n')
    .reduce((sum, line) => sum + (Number.parseInt(line, 10) || 0) * 1024, 0)
}

function lockOf(slotDir: string): string {
  return slotLock(dirname(slotDir), basename(slotDir))
}
