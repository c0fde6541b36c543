import {spawn} from 'node:child_process'
import {once} from 'node:events'
import {closeSync, mkdirSync, openSync} from 'node:fs'
import {join} from 'node:path'
import {setTimeout as sleep} from 'node:timers/promises'
import {EXIT, hasCode, WerkError} from '../errors.ts'
import {daysUnchanged, readText, remove} from '../store/files.ts'
import {isLocked} from '../store/lock.ts'
import {lastLines} from '../words.ts'
import {FILES, type Job, jobIds, jobsDirOf, readJob} from './jobs.ts'
import {JOB_VARIABLE} from './variable.ts'

const POLL_MS = 10
const KEPT_DAYS = 7

/** Starts werk with `args` in a session of its own, which no hangup or kill of the caller's group reaches. */
export async function startJob(args: readonly string[], cwd: string): Promise<Job> {
  const jobsDir = jobsDirOf(cwd)
  const id = claimNumber(jobsDir)
  const dir = join(jobsDir, id)
  removeOldJobs(jobsDir)

  const outputs = [FILES.stdout, FILES.stderr].map((name) => openSync(join(dir, name), 'a'))
  const env = {...process.env, [JOB_VARIABLE]: dir}
  const child = spawn(process.execPath, args, {cwd, env, detached: true, stdio: ['ignore', ...outputs]})
  for (const descriptor of outputs) closeSync(descriptor)
  await once(child, 'spawn')
  child.unref()

  for (;;) {
    const hasEnded = (child.exitCode ?? child.signalCode) !== null
    const job = readJob(jobsDir, id)
    if (job !== undefined) return job
    if (hasEnded) throw notStarted(dir)
    await sleep(POLL_MS)
  }
}

function claimNumber(jobsDir: string): string {
  mkdirSync(jobsDir, {recursive: true})
  for (let number = Number(jobIds(jobsDir)[0] ?? 0) + 1; ; number++) {
    try {
      mkdirSync(join(jobsDir, String(number)), {mode: 0o700})
      return String(number)
    } catch (error) {
      if (!hasCode(error, 'EEXIST')) throw error
    }
  }
}

/** The newest has just been made, so no number is ever given twice. */
function removeOldJobs(jobsDir: string): void {
  for (const id of jobIds(jobsDir)) {
    const dir = join(jobsDir, id)
    if ((daysUnchanged(dir) ?? 0) > KEPT_DAYS && !isLocked(join(dir, FILES.lock))) remove(dir)
  }
}

function notStarted(dir: string): WerkError {
  return new WerkError('The job did not start', {
    code: 'job-not-started',
    reason: lastLines(readText(join(dir, FILES.stderr)) ?? '', 5) || undefined,
    hint: 'Run the same command without --detach.',
    exit: EXIT.unmeasured,
  })
}
