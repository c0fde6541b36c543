import {readFileSync} from 'node:fs'
import {availableParallelism} from 'node:os'
import {join} from 'node:path'
import pLimit from 'p-limit'
import type {CheckRun} from '../checks/check-run.ts'
import {describeReading} from '../checks/finding.ts'
import {runCheckAt, type Venue} from '../checks/run-check.ts'
import type {Job, Stage} from '../checks/stages.ts'
import {duration} from '../words.ts'
import type {Gate} from './gate.ts'
import {ACTIVE_VARIABLE} from './re-entry.ts'
import {type Reach, reachOf} from './scopes.ts'
import {type CommandResult, type StageResult, stageResultOf, type VerifyOptions} from './verdict.ts'

// Even on a small machine a few at once pay: most of them wait on the disk or on one slow process.
const AT_ONCE = Math.max(4, availableParallelism())
const FAILED_TEST = /^(?:not ok \d|--- FAIL: ).{0,200}/gm
const MOST_FAILURES_SHOWN = 10
const ONLY_MUTATES = /^[^;&|\n]*\bgate\s+mutate\b[^;&|\n]*\n?$/
const NOTHING_TO_MUTATE = /^\W*Nothing to mutate in |"verdict": ?"nothing-to-mutate"/m
const PORT_TAKEN = /EADDRINUSE|address already in use/i

export interface StagesRequest extends Omit<VerifyOptions, 'cache'> {
  readonly run: Venue['run']
  readonly logDir: string
  /** The jobs that have passed before, and need not run. */
  readonly remembered: ReadonlySet<Job>
  readonly keepGoing?: boolean | undefined
}

/** Runs the stages in order, up to the first that does not pass. */
export async function runStages(gate: Gate, request: StagesRequest): Promise<StageResult[]> {
  const results: StageResult[] = []
  for (const stage of gate.stages) {
    if (!request.keepGoing && results.some(({status}) => status !== 'pass' && status !== 'skip')) {
      results.push({name: stage.name, status: 'not-run', cached: false, ms: 0, commands: stage.jobs.map(notRun)})
      continue
    }
    const started = performance.now()
    const result = stageResultOf(stage, await runStage(gate, stage, request), Math.round(performance.now() - started))
    request.listener.onStage(result)
    results.push(result)
  }
  return results
}

async function runStage(gate: Gate, stage: Stage, request: StagesRequest): Promise<CommandResult[]> {
  const {checks, before, after} = gate.settings
  // `before` and `after` set up one database, and end-to-end suites take ports and browsers.
  const isParallel = checks.parallel ?? (before === undefined && after === undefined && stage.name !== 'e2e')
  const limit = pLimit(isParallel ? AT_ONCE : 1)
  const reach = reachOf(gate.detection.members)
  const size = (job: Job): number => reach.get(job.folder)?.size ?? 0
  const failed = new AbortController()
  const signal = AbortSignal.any([request.signal, failed.signal])
  const collided = (result: CommandResult): boolean =>
    isParallel && stage.jobs.length > 1 && result.status === 'fail' && PORT_TAKEN.test(result.tail ?? '')

  const attempt = async (job: Job): Promise<CommandResult> => {
    try {
      const result = await runJob(gate, stage, job, {...request, signal})
      if (result.status === 'fail' && !collided(result) && !request.keepGoing) failed.abort()
      return result
    } catch (error) {
      if (signal.aborted) return notRun(job)
      throw error
    }
  }
  const running = new Map<Job, Promise<CommandResult>>()
  // A package reaches more than any that it uses, so this order starts those first.
  for (const job of stage.jobs.toSorted((a, b) => size(a) - size(b))) {
    const earlier = [...running].flatMap(([other, result]) => (mustFollow(job, other, reach) ? result : []))
    running.set(
      job,
      Promise.all(earlier).then(() => limit(attempt, job)),
    )
  }
  const results = await Promise.all(stage.jobs.map((job) => running.get(job) ?? notRun(job)))
  // Two commands that want the same port were not independent after all. Each gets a try alone.
  for (const [at, job] of stage.jobs.entries()) {
    if (results[at] !== undefined && collided(results[at])) results[at] = await attempt(job)
  }
  request.signal.throwIfAborted()
  return results
}

/** Whether one command may use what another builds, or would fight it for a build folder. */
function mustFollow(job: Job, earlier: Job, reach: Reach): boolean {
  if (job.stack === undefined) return false
  if (job.stack === earlier.stack && job.stack.oneAtATime) return true
  // Nobody knows what a recipe does, and a script at the root of a workspace may do anything in its packages.
  if (job.recipe !== undefined || earlier.recipe !== undefined) return true
  if (job.stack !== earlier.stack || job.stack.members === undefined || job.folder === earlier.folder) return false
  return earlier.folder === '.' || (reach.get(job.folder)?.has(earlier.folder) ?? false)
}

async function runJob(
  {settings, detection}: Gate,
  stage: Stage,
  job: Job,
  request: StagesRequest,
): Promise<CommandResult> {
  const {command, folder} = job
  const {signal, listener, logDir} = request
  if (request.remembered.has(job)) return {command, folder, status: 'pass', cached: true}
  if (job.settled !== undefined) return {command, folder, ...job.settled, cached: false}

  signal.throwIfAborted()
  listener.onJob(job)
  const timeoutMs = (stage.timeoutSeconds ?? settings.checks.timeoutSeconds) * 1000
  const log = join(logDir, `${stage.name}-${stage.jobs.indexOf(job) + 1}.log`)
  const env = {CI: 'true', NO_COLOR: '1', PLAYWRIGHT_HTML_OPEN: 'never', [ACTIVE_VARIABLE]: '1'}
  const venue: Venue = {settings, run: (shell) => request.run({...shell, env: {...shell.env, ...env}})}
  const run = unlessEmpty(job, await runCheckAt(venue, {command, folder, log, timeoutMs, signal}))
  const result = {command, folder, cached: false, ms: run.ms, log: run.log}
  if (run.finding === 'passed' && hadNothingToMutate(run))
    return {...result, status: 'skip', reason: 'nothing to mutate'}
  if (run.finding === 'passed') return {...result, status: 'pass'}

  const notInstalled =
    run.finding === 'failed' ? job.stack?.notInstalled?.(detection.root.at(folder), run.tail) : undefined
  const reason =
    notInstalled ?? describeReading(run, run.exit) + (run.finding === 'timeout' ? ` after ${duration(timeoutMs)}` : '')
  return {
    ...result,
    status: run.finding === 'failed' && !notInstalled ? 'fail' : 'unmeasured',
    reason,
    finding: run.finding,
    tail: withFailures(run),
  }
}

function hadNothingToMutate({command, log}: CheckRun): boolean {
  return ONLY_MUTATES.test(command) && NOTHING_TO_MUTATE.test(readFileSync(log, 'utf8'))
}

function unlessEmpty({stage, stack}: Job, run: CheckRun): CheckRun {
  if (run.finding !== 'passed' || stage !== 'unit' || stack?.ranTests === undefined) return run
  return stack.ranTests.test(readFileSync(run.log, 'utf8')) ? run : {...run, finding: 'no-tests'}
}

/** Some runners report each test as it ends, so the one that failed may be far from the last lines. */
function withFailures({tail, log}: CheckRun): string {
  const failures = readFileSync(log, 'utf8').match(FAILED_TEST) ?? []
  const earlier = failures.filter((line) => !tail.includes(line)).slice(0, MOST_FAILURES_SHOWN)
  return earlier.length === 0 ? tail : [...earlier, '…', tail].join('\n')
}

function notRun({command, folder}: Job): CommandResult {
  return {command, folder, status: 'not-run', cached: false}
}
