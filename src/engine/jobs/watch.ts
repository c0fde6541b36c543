import {closeSync, openSync, readSync} from 'node:fs'
import {dirname, join} from 'node:path'
import {StringDecoder} from 'node:string_decoder'
import {setTimeout as sleep} from 'node:timers/promises'
import {EXIT} from '../errors.ts'
import {writeOnce} from '../store/files.ts'
import {tryJson} from '../values.ts'
import {lastLines} from '../words.ts'
import {GRACE_MS} from './host.ts'
import {FILES, type Job, readJob} from './jobs.ts'

const POLL_MS = 100
const CHUNK_BYTES = 64 * 1024
const PROGRESS_LINES = 20
const PROGRESS_CHARACTERS = 64 * 1024

export interface Watching {
  /** Without it, until the job ends. */
  readonly seconds?: number | undefined
  readonly onOutput?: (text: string, stream: 'stdout' | 'stderr') => void
}

export interface Watched {
  readonly job: Job
  /** What the command printed, once it has ended: an object if it was given `--json`, and otherwise text. */
  readonly result: unknown
  /** The last lines of its stderr. */
  readonly progress: string
}

/** Reads a job's output from its start, until it ends or the time is up. */
export async function watchJob(started: Job, {seconds = Infinity, onOutput}: Watching): Promise<Watched> {
  const deadline = performance.now() + seconds * 1000
  using stderr = new Tail(join(started.dir, FILES.stderr))
  using stdout = new Tail(join(started.dir, FILES.stdout))
  let [printed, narrated] = ['', '']
  for (let job = started; ; ) {
    // The state is read first, so that nothing is written after the last read.
    job = readJob(dirname(job.dir), job.id) ?? {...job, state: 'killed'}
    for (const text of stderr.read()) {
      narrated = (narrated + text).slice(-PROGRESS_CHARACTERS)
      onOutput?.(text, 'stderr')
    }
    for (const text of stdout.read()) {
      printed += text
      onOutput?.(text, 'stdout')
    }
    const progress = lastLines(narrated, PROGRESS_LINES)
    if (job.state !== 'running') {
      return {job, result: job.args.includes('--json') ? (tryJson(printed) ?? null) : printed, progress}
    }
    if (performance.now() >= deadline) return {job, result: null, progress}
    await sleep(POLL_MS)
  }
}

/** Stops a job as Ctrl-C would, and waits for that. A job that has ended is left as it is. */
export function cancelJob(job: Job): Promise<Watched> {
  if (job.state === 'running') writeOnce(join(job.dir, FILES.cancel), '')
  return watchJob(job, {seconds: (2 * GRACE_MS) / 1000})
}

/** The exit code of a command that waited for this job. */
export function exitOfJob({state, exit}: Job): number {
  if (state === 'running') return EXIT.running
  return state === 'cancelled' ? EXIT.interrupted : (exit ?? EXIT.unmeasured)
}

/** Reads what has been added to a file since the last time. */
class Tail implements Disposable {
  private readonly descriptor: number
  private readonly decoder = new StringDecoder('utf8')
  private readonly buffer = Buffer.alloc(CHUNK_BYTES)

  constructor(path: string) {
    this.descriptor = openSync(path, 'r')
  }

  *read(): Generator<string> {
    for (;;) {
      const size = readSync(this.descriptor, this.buffer)
      if (size === 0) return
      yield this.decoder.write(this.buffer.subarray(0, size))
    }
  }

  [Symbol.dispose](): void {
    closeSync(this.descriptor)
  }
}
