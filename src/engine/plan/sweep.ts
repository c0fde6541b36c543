import {existsSync} from 'node:fs'
import {basename, dirname, join} from 'node:path'
import {holderName} from '../contest/commission.ts'
import {WerkError} from '../errors.ts'
import {storeAt} from '../git/object-store.ts'
import type {Repo} from '../git/repo.ts'
import {poolDirOf} from '../slots/cache.ts'
import {holderOf} from '../slots/holds.ts'
import {diskUse, freeSlot, isInUse, pooledSlots} from '../slots/inventory.ts'
import {remove} from '../store/files.ts'
import {abandonedCompiles} from './compile/workspace.ts'
import {editedCheckout} from './record/amend.ts'
import {hasOwnMarkers, markerFolder} from './record/markers.ts'
import {lockRun, type Run, runDir, runIds} from './record/runs.ts'
import {type RunView, viewOf} from './view/view.ts'

interface Leftover {
  readonly kind: 'slot' | 'logs' | 'run' | 'objects' | 'markers'
  readonly path: string
  readonly bytes: number
}

export interface Sweep {
  readonly applied: boolean
  readonly removed: readonly Leftover[]
  readonly kept: readonly {readonly runId: string; readonly why: string}[]
}

export interface SweepRequest {
  readonly apply: boolean
  /** Also removes the candidates and the record of each finished run. */
  readonly candidates: boolean
}

/** A run of another kind, in the same folder. */
export interface OtherRun extends Pick<Run, 'id' | 'repo' | 'dir'> {
  readonly whyKept: string | undefined
}

type Found = Omit<Leftover, 'bytes'>

/** Frees idle slots and the logs of finished runs. A dry run lists the very things that a real one removes. */
export async function sweep(repo: Repo, request: SweepRequest, others: Iterable<OtherRun>): Promise<Sweep> {
  const removed: Leftover[] = []
  const kept: {runId: string; why: string}[] = []
  const clear = async (found: readonly Found[]): Promise<void> => {
    for (const {kind, path} of found) {
      if (!existsSync(path) || removed.some((each) => each.path === path)) continue
      const bytes = await diskUse([path])
      if (request.apply && kind === 'slot' && !freeSlot(path)) continue
      if (request.apply && kind !== 'slot') removeFolder({kind, path})
      removed.push({kind, path, bytes})
    }
  }

  for (const runId of runIds(repo)) {
    try {
      using run = lockRun(repo, runId)
      const why = await whyUnfinished(run)
      if (why === undefined) await clear(leftoversOf(run, request, run.state.opened))
      else kept.push({runId, why})
    } catch (error) {
      if (!(error instanceof WerkError)) throw error
      kept.push({runId, why: error.message})
    }
  }
  for (const other of others) {
    if (other.whyKept === undefined) await clear(leftoversOf(other, request))
    else kept.push({runId: other.id, why: other.whyKept})
  }
  await clear(abandonedCompiles(repo))
  const idle = pooledSlots(poolDirOf(repo)).filter((path) => !isInUse(path) || isHeldForNoRun(repo, path))
  await clear(idle.map((path) => ({kind: 'slot', path})))
  return {applied: request.apply, removed, kept}
}

async function whyUnfinished(run: Run): Promise<string | undefined> {
  const view = viewOf(run, false)
  if (run.state.underway !== undefined || !hasEnded(view)) return `it is not finished (${view.state})`
  const edited = await editedCheckout(run)
  return edited && `${edited} holds edits of yours`
}

function hasEnded({state, halt, candidates}: RunView): boolean {
  if (halt?.kind === 'no-winner') return candidates.every(({due}) => due === undefined)
  return state === 'done' || state === 'landed' || state === 'undone' || halt?.kind === 'contract'
}

function leftoversOf(
  run: Pick<Run, 'id' | 'repo' | 'dir'>,
  {candidates}: SweepRequest,
  checkouts: Run['state']['opened'] = {},
): Found[] {
  const store = storeAt(run.repo, run.id)
  const held = pooledSlots(poolDirOf(run.repo)).filter((path) => holderOf(path)?.startsWith(holderName(store)))
  const opened = Object.values(checkouts).map(({path}) => dirname(path))
  // The record names paths, and nothing outside the pool is removed on its word.
  const slots = [...held, ...opened.filter((path) => /\/open-c\d+-[0-9a-f]{8}$/.test(path))]
  const stored: Found[] = candidates
    ? [
        {kind: 'objects', path: store.objects},
        ...(hasOwnMarkers(run) ? [{kind: 'markers', path: markerFolder(run)} as const] : []),
        {kind: 'run', path: run.dir},
      ]
    : [{kind: 'logs', path: join(run.dir, 'logs')}]
  return [...slots.map((path) => ({kind: 'slot', path}) as const), ...stored]
}

/** Whether a slot is held for a run of this checkout whose folder someone has deleted. */
function isHeldForNoRun(repo: Repo, slotDir: string): boolean {
  const holder = holderOf(slotDir) ?? ''
  const runId = basename(holder.split('\n', 1)[0] ?? '').replace(/@.*/, '')
  return holder.startsWith(holderName(storeAt(repo, runId))) && !existsSync(runDir(repo, runId))
}

/** A run goes in an order that leaves it a finished run, and ignored by git, for as long as a crash could strike. */
function removeFolder({kind, path}: Found): void {
  if (kind === 'run')
    for (const name of ['logs', 'candidates', 'referee', 'workflow.json', 'waves.json']) remove(join(path, name))
  remove(path)
}
