import {availableParallelism} from 'node:os'
import {inTurn, sharesNothing} from '../../checks/turns.ts'
import type {Specimen} from '../survey.ts'
import {type Fate, type Ground, Lane} from './lane.ts'
import type {Suite} from './trial.ts'

// Every lane pays for a slot and a baseline, which a few mutants do not earn back.
const MUTANTS_PER_LANE = 4

export interface Job {
  readonly specimen: Specimen
  readonly suites: readonly Suite[]
}

/** Tries every mutant, side by side in a slot for each core unless the tests share a port or a database. */
export async function tryAll(
  ground: Ground,
  jobs: readonly Job[],
  onFate: (job: Job, fate: Fate) => void,
): Promise<void> {
  const {pool, revision, signal} = ground
  const commands = [...new Set(jobs.flatMap(({suites}) => suites.map(({whole}) => whole.command)))]
  const sharing = {tree: revision.tree, commands, expectedMs: Number.POSITIVE_INFINITY}
  const queue = batchesOf(jobs).values()
  if (!(await sharesNothing(pool, sharing))) return inTurn(pool, sharing, signal, () => work(ground, queue, onFate))

  // When one lane fails, the others are stopped, and waited for so that nothing is left running.
  const failed = new AbortController()
  const shared = {...ground, signal: AbortSignal.any([signal, failed.signal])}
  const length = Math.min(availableParallelism(), Math.ceil(jobs.length / MUTANTS_PER_LANE))
  await Promise.all(
    Array.from({length}, () => work(shared, queue, onFate).catch((error: unknown) => failed.abort(error))),
  )
  signal.throwIfAborted()
  failed.signal.throwIfAborted()
}

/** Where there are enough files to go round, each stays in one lane, so that its baseline is run only once. */
function batchesOf(jobs: readonly Job[]): Job[][] {
  const fairShare = jobs.length / availableParallelism() / 4
  const byFile = [...Map.groupBy(jobs, ({specimen}) => specimen.mutant.file).values()]
  return byFile.flatMap((ofFile) => (ofFile.length <= fairShare ? [ofFile] : ofFile.map((job) => [job])))
}

async function work(
  ground: Ground,
  queue: Iterable<readonly Job[]>,
  onFate: (job: Job, fate: Fate) => void,
): Promise<void> {
  await using lane = new Lane(ground)
  await lane.reset()
  const done: Job[] = []
  for (const batch of queue) {
    for (const job of batch) onFate(job, await lane.judge(job.specimen, job.suites))
    done.push(...batch)
  }
  if (await lane.isStillGreen()) return

  // A mutant has left something behind that fails the tests, which may be all that "caught" the ones after it.
  for (const job of done) {
    await lane.reset()
    onFate(job, await lane.judge(job.specimen, job.suites))
  }
}
