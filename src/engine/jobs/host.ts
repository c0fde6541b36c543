import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {writeAtomically} from '../store/files.ts'
import {waitForLock} from '../store/lock.ts'
import {FILES, type JobRecord} from './jobs.ts'

const POLL_MS = 100
/** How long a cancelled job has to stop by itself. After that its watchdog kills its children. */
export const GRACE_MS = 30_000

/** Makes this process the job in `dir`: it holds the lock, obeys a cancellation and records its exit code. */
export async function hostJob(dir: string, args: readonly string[]): Promise<void> {
  const lock = await waitForLock(join(dir, FILES.lock))
  const startedAt = new Date().toISOString()
  const record: JobRecord = {version: 1, args: [...args], cwd: process.cwd(), pid: process.pid, startedAt}
  const save = (more: Partial<JobRecord>): void =>
    writeAtomically(join(dir, FILES.record), `${JSON.stringify({...record, ...more}, null, 2)}\n`)
  save({})

  // Only now, so that it runs after the handler that kills what the command left running.
  process.once('beforeExit', () =>
    process.once('exit', (exit) => {
      using _held = lock
      if (existsSync(dir)) save({exit, endedAt: new Date().toISOString()})
    }),
  )

  const watch = setInterval(() => {
    if (!existsSync(join(dir, FILES.cancel))) return
    clearInterval(watch)
    setTimeout(() => process.kill(process.pid, 'SIGKILL'), GRACE_MS).unref()
    process.kill(process.pid, 'SIGTERM')
  }, POLL_MS).unref()
}
