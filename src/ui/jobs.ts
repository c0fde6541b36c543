import type {Job} from '../engine/jobs/jobs.ts'
import type {Watched} from '../engine/jobs/watch.ts'
import {duration} from '../engine/words.ts'
import {absent, bad, good, type Mark, show, unsure} from './marks.ts'
import {fitToTerminal, oneLine, paint, print, table} from './text.ts'

// An agent's shell call ends after two minutes.
const SAFE_SECONDS = 100

export function waitCommand({id}: Job): string {
  return `werk job wait ${id} --seconds ${SAFE_SECONDS}`
}

export function renderStarted({job}: {readonly job: Job}): string {
  return [
    `Started job ${job.id}: ${oneLine(job.command)}`,
    ...table([
      ['To wait:', waitCommand(job)],
      ['To follow:', `werk job follow ${job.id}`],
      ['To cancel:', `werk job cancel ${job.id}`],
    ]),
  ].join('\n')
}

export function renderJobs({jobs}: {readonly jobs: readonly Job[]}): string {
  if (jobs.length === 0) return 'No jobs. To start one, add --detach to a command.'
  const header = ['job', 'state', 'time', 'command'].map((cell) => paint('dim', cell))
  const rows = jobs.map((job) => [job.id, show(markOf(job)), timeOf(job), oneLine(job.command)])
  return table([header, ...rows], '')
    .map(fitToTerminal)
    .join('\n')
}

/** What the job's own output does not say. Nothing, for one that exited. */
export function describeEnding(job: Job): string | undefined {
  const again = `To go on, run: ${oneLine(job.command)} --detach`
  return {
    running: `Job ${job.id} is still running after ${timeOf(job)}. To wait again, run: ${waitCommand(job)}`,
    cancelled: `Job ${job.id} was cancelled. What it had finished is kept. ${again}`,
    killed: `Job ${job.id} was killed before it ended. If it was started in an agent's sandbox, which ends with its call, run werk outside that. ${again}`,
    exited: undefined,
  }[job.state]
}

export function renderCancelled({job}: Watched): string {
  if (job.state === 'running') return `Job ${job.id} does not answer. To kill it, run: kill -9 ${job.pid}`
  return describeEnding(job) ?? `Job ${job.id} has ended, with exit code ${job.exit}.`
}

/** A job's output goes to the stream that it was written to. */
export function relay(text: string, stream: 'stdout' | 'stderr'): void {
  print(text, process[stream])
}

function markOf({state, exit}: Job): Mark {
  if (state === 'running') return {glyph: '●', word: state, tone: 'cyan'}
  if (state !== 'exited') return state === 'cancelled' ? absent(state) : unsure(state)
  return (exit === 0 ? good : bad)(`exit ${exit}`)
}

function timeOf({state, startedAt, endedAt}: Job): string {
  const end = state === 'running' ? Date.now() : endedAt && Date.parse(endedAt)
  return end ? duration(end - Date.parse(startedAt)) : '–'
}
