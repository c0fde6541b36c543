// What a compile keeps while its agent reads. If a run comes of it, the log is moved there and the rest is removed.

import {join} from 'node:path'
import {lockPath, type Repo, werkDir} from '../../git/repo.ts'
import {namesIn} from '../../store/files.ts'
import {isLocked, waitForLock} from '../../store/lock.ts'

export function scoperLogs(repo: Repo, runId: string): string {
  return join(werkDir(repo), 'compiles', runId)
}

/** No run can have this name: an id has no plus sign. */
export function scoperStoreName(runId: string): string {
  return `compile+${runId}`
}

/** Tells `sweep` that the compile is alive. */
export function lockCompile(repo: Repo, runId: string): Promise<Disposable> {
  return waitForLock(lockFile(repo, runId))
}

/** What compiles that failed or were killed have left. */
export function abandonedCompiles(repo: Repo): {readonly kind: 'logs' | 'objects'; readonly path: string}[] {
  const abandoned = (folder: string, naming: RegExp): string[] =>
    namesIn(join(werkDir(repo), folder)).flatMap((name) => {
      const runId = naming.exec(name)?.[1]
      return runId === undefined || isLocked(lockFile(repo, runId)) ? [] : [join(werkDir(repo), folder, name)]
    })
  return [
    ...abandoned('compiles', /(.+)/).map((path) => ({kind: 'logs', path}) as const),
    ...abandoned('objects', /^compile\+([^@]+)/).map((path) => ({kind: 'objects', path}) as const),
  ]
}

function lockFile(repo: Repo, runId: string): string {
  return lockPath(repo, `compile-${runId}`)
}
