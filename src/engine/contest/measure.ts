import {posix} from 'node:path'
import {type CheckRun, unpreparedRun} from '../checks/check-run.ts'
import {describeReading} from '../checks/finding.ts'
import {runCheck} from '../checks/run-check.ts'
import {inTurn} from '../checks/turns.ts'
import {storeGit} from '../git/object-store.ts'
import {changesBetween, commitTree, type Revision, withChanges} from '../git/trees.ts'
import {globMatcher} from '../globs.ts'
import {ignoredFilesNamedIn} from '../slots/included-files.ts'
import {leaseSlot, type Slot} from '../slots/pool.ts'
import {captureSlot, prepareSlot, untrackedIn} from '../slots/prepare.ts'
import {checkoutOf} from '../slots/reset.ts'
import type {Start} from '../slots/start.ts'
import type {Halt} from './conclusion.ts'
import {judgesRestored} from './judges.ts'
import type {Measurement, Probe, Result} from './records.ts'
import {type Bench, freshLog} from './site.ts'
import {suspicionOf} from './suspicion.ts'
import {commandsOf, type Task} from './task.ts'

const MOST_PATHS_KEPT = 200

type Baseline = Pick<Probe, 'results'> | undefined

export interface Subject {
  /** Starts the names of its logs. */
  readonly name: string
  readonly revision: Revision
  /** The commit that HEAD is at while the checks run. */
  readonly head: string
}

/** Runs the checks on the base, before anything is paid for. */
export function probeBase(bench: Bench, name: string, base: Revision): Promise<Probe> {
  return runChecks(bench, {name, revision: base, head: base.commit}, undefined, async (slot, measured, start) => {
    const byproducts = (await untrackedIn(slot)).slice(0, MOST_PATHS_KEPT)
    return {...measured, byproducts, rewritten: await rewrittenIn(slot, start)}
  })
}

/** What the probe found that no change could mend. A test or a script that has yet to be written is simply red. */
export function obstacleIn({results}: Probe, {scope}: Task): Halt | undefined {
  const inScope = globMatcher(scope)
  const obstacle = results.find(({finding, subject = ''}) => {
    if (finding === 'missing-file') return posix.isAbsolute(subject) || !inScope(posix.normalize(subject))
    return ['missing-tool', 'no-service', 'not-prepared', 'read-only'].includes(finding)
  })
  if (obstacle === undefined) return undefined
  const {criterion, exit, tail, log} = obstacle
  const reason = `ACQUISITION PROBLEM: the check for ${criterion} cannot run in a slot: ${describeReading(obstacle, exit)}.`
  return {kind: 'environment', reason, tail, log}
}

/** `baseline` is how the same checks went on another tree, which tells whose fault a check is that cannot run. */
export function measureTree(bench: Bench, subject: Subject, baseline: Baseline): Promise<Measurement> {
  return runChecks(bench, subject, baseline, async (_, measured) => measured)
}

/** Measures a candidate as it stands and, if it touched files that judge it, again with those as in the base. */
export async function measureCandidate(
  bench: Bench,
  {name, revision, base}: {readonly name: string; readonly revision: Revision; readonly base: Revision},
  probe: Probe,
): Promise<Measurement> {
  const {store} = bench.pool
  const measurement = await runChecks(
    bench,
    {name, revision, head: base.commit},
    probe,
    async (slot, measured, start) =>
      hasPassed(measured) ? {...measured, rewritten: await rewrittenIn(slot, start)} : measured,
  )
  if (!hasPassed(measurement)) return withUnreachedTools(bench, measurement, {base, revision, probe})
  const rerun = async (label: string, tree: string): Promise<Result[]> => {
    const variant = await commitTree(store, tree, base.commit, label)
    const subject = {name: `${name}.${label}`, revision: variant, head: base.commit}
    return (await measureTree(bench, subject, measurement)).results
  }

  const restored = await judgesRestored(bench, base.tree, revision.tree)
  const tree = await withChanges(store, revision.tree, restored)
  const results = restored.length === 0 ? measurement.results : await rerun('base-tests', tree)
  const paths = restored.slice(0, MOST_PATHS_KEPT).map(({path}) => path)
  const judged = restored.length === 0 ? measurement : {...measurement, withBaseJudges: {paths, results}}
  if (results.some(({status}) => status !== 'passed')) return judged
  const pass = {base: base.tree, handedIn: revision.tree, tree, results, onBase: probe.results}
  return {...judged, suspicion: await suspicionOf(bench, pass, rerun)}
}

/** Where the base could run a check, a timeout, a missing command or a run without tests is the candidate's doing. */
export function statusOf({finding}: CheckRun, onBase: CheckRun | undefined): Result['status'] {
  if (finding === 'passed') return 'passed'
  if (finding === 'no-service' || finding === 'read-only') return 'unmeasured'
  const isUnfair = finding === 'timeout' || finding === 'no-tests' || finding === 'missing-tool'
  return isUnfair && onBase?.finding === finding ? 'unmeasured' : 'failed'
}

function hasPassed({results}: Measurement): boolean {
  return results.every(({status}) => status === 'passed')
}

/** A check that is red on the base may not have got as far as a tool. Missing it is no fault of a diff that never names it. */
async function withUnreachedTools(
  {pool}: Bench,
  measurement: Measurement,
  {base, revision, probe}: {readonly base: Revision; readonly revision: Revision; readonly probe: Probe},
): Promise<Measurement> {
  const excused = async (result: Result, at: number): Promise<Result> => {
    const {finding, subject} = result
    if (finding !== 'missing-tool' || subject === undefined || probe.results[at]?.status === 'passed') return result
    const naming = await storeGit(pool.store, [
      'diff-tree',
      '-r',
      '--name-only',
      `-S${subject}`,
      base.tree,
      revision.tree,
    ])
    return naming === '' ? {...result, status: 'unmeasured'} : result
  }
  return {...measurement, results: await Promise.all(measurement.results.map(excused))}
}

async function rewrittenIn(slot: Slot, start: Start | undefined): Promise<Measurement['rewritten']> {
  // Most checks change nothing, and this spares the search for new files.
  const suspects = ['diff-files', '--name-only', '--ignore-submodules=all']
  if (start === undefined || (await storeGit(slot.pool.store, suspects, checkoutOf(slot))) === '') return undefined
  const tree = await captureSlot(slot, start, () => true)
  if (tree === start.tree) return undefined
  const changes = await changesBetween(slot.pool.store, start.tree, tree)
  return {tree, paths: changes.slice(0, MOST_PATHS_KEPT).map(({path}) => path)}
}

function runChecks<T>(
  bench: Bench,
  {name, revision, head}: Subject,
  baseline: Baseline,
  finish: (slot: Slot, measured: Measurement, start: Start | undefined) => Promise<T>,
): Promise<T> {
  const {pool, task, signal} = bench
  const checks = task.criteria.flatMap(({id, checks}) => checks.map((command) => ({criterion: id, command})))
  const resultOf = (criterion: string, run: CheckRun): Result => {
    const onBase = baseline?.results.find(({command}) => command === run.command)
    return {criterion, status: statusOf(run, onBase), ...run}
  }

  return pool.onACore(async () => {
    using slot = leaseSlot(pool, 'measure')
    const prepared = await prepareSlot(slot, {
      revision,
      head,
      setupLog: freshLog(bench, `${name}.setup`),
      usersOwn: bench.usersOwn?.(),
      signal,
    })
    const results: Result[] = []
    if ('failure' in prepared) {
      for (const {criterion, command} of checks)
        results.push(resultOf(criterion, unpreparedRun(command, prepared.failure)))
    } else {
      const expectedMs = baseline?.results.reduce((sum, {ms}) => sum + ms, 0)
      await inTurn(pool, {tree: revision.tree, commands: commandsOf(task), expectedMs}, signal, async () => {
        for (const {criterion, command} of checks) {
          results.push(
            resultOf(criterion, await runCheck(slot, {command, log: freshLog(bench, `${name}.${criterion}`), signal})),
          )
        }
      })
    }
    const complaints = results.flatMap(({status, tail}) => (status === 'passed' ? [] : [tail])).join('\n')
    const missing = await ignoredFilesNamedIn(pool.store.repo, slot.root, complaints)
    return await finish(slot, {results, missing}, 'start' in prepared ? prepared.start : undefined)
  })
}
