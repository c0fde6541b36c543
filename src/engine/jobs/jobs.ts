// A job is a werk command that runs apart from the shell that started it. It is a folder, named by its number.
import {existsSync} from 'node:fs'
import {join} from 'node:path'
import * as z from 'zod/mini'
import {WerkError} from '../errors.ts'
import {findRepo} from '../git/repo.ts'
import {cacheDir} from '../slots/cache.ts'
import {namesIn} from '../store/files.ts'
import {isLocked} from '../store/lock.ts'
import {readStored} from '../store/stored.ts'
import {hintQuote} from '../words.ts'

export const FILES = {
  record: 'job.json',
  /** Held for as long as the job's process lives. */
  lock: 'lock',
  /** Asks the job to stop. A file and not a signal, since a process id means nothing in another sandbox. */
  cancel: 'cancel',
  stdout: 'stdout',
  stderr: 'stderr',
} as const

const recordSchema = z.object({
  version: z.literal(1),
  args: z.array(z.string()),
  cwd: z.string(),
  pid: z.int(),
  startedAt: z.iso.datetime(),
  endedAt: z.optional(z.iso.datetime()),
  exit: z.optional(z.int()),
})
export type JobRecord = z.infer<typeof recordSchema>

export interface Job extends Omit<JobRecord, 'version'> {
  readonly id: string
  readonly dir: string
  readonly command: string
  /** `killed` means that it ended without an exit code, as by `kill -9` or a restart. */
  readonly state: 'running' | 'exited' | 'cancelled' | 'killed'
}

/** Each checkout has its own jobs, as it has its own runs. */
export function jobsDirOf(folder: string): string {
  const repo = findRepo(folder)
  return repo === undefined ? join(cacheDir(), 'jobs') : join(repo.gitDir, 'werk/jobs')
}

/** Newest first. */
export function jobIds(jobsDir: string): string[] {
  return namesIn(jobsDir)
    .filter((name) => /^\d+$/.test(name))
    .sort((a, b) => Number(b) - Number(a))
}

/** Newest first. One job that cannot be read hides no other. */
export function listJobs(folder: string): Job[] {
  const jobsDir = jobsDirOf(folder)
  return jobIds(jobsDir).flatMap((id) => {
    try {
      return readJob(jobsDir, id) ?? []
    } catch (error) {
      if (error instanceof WerkError) return []
      throw error
    }
  })
}

/** The job with this number, or else the newest. */
export function findJob(folder: string, typed: string | undefined): Job {
  const jobsDir = jobsDirOf(folder)
  const id = typed?.replace(/^[#%]/, '')
  const job = id === undefined ? listJobs(folder)[0] : jobIds(jobsDir).includes(id) && readJob(jobsDir, id)
  if (job) return job
  throw new WerkError(typed === undefined ? 'There is no job here' : `There is no job "${typed}" here`, {
    code: 'no-job',
    hint: typed === undefined ? 'To start one, add --detach to a command.' : 'To list the jobs, run: werk job list',
  })
}

/** Undefined until the job's process has begun. */
export function readJob(jobsDir: string, id: string): Job | undefined {
  const dir = join(jobsDir, id)
  const file = join(dir, FILES.record)
  // In this order: the lock is taken before the record is first written, and released after it is last written.
  if (!existsSync(file)) return undefined
  const isRunning = isLocked(join(dir, FILES.lock))
  const stored = readStored(file, recordSchema, `Remove ${dir}.`)
  if (stored === undefined) return undefined

  const {version: _version, ...record} = stored
  const command = ['werk', ...record.args].map(hintQuote).join(' ')
  return {id, state: isRunning ? 'running' : endingOf(record.exit, dir), command, ...record, dir}
}

function endingOf(exit: number | undefined, dir: string): Job['state'] {
  // A job that was done before it saw the request was not cancelled.
  if (exit !== 0 && existsSync(join(dir, FILES.cancel))) return 'cancelled'
  return exit === undefined ? 'killed' : 'exited'
}
