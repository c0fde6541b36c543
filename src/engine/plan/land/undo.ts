import {git} from '../../git/git.ts'
import {type ObjectStore, openStore} from '../../git/object-store.ts'
import {snapshot} from '../../git/snapshot.ts'
import {lockCheckout, type Move, type Transition} from '../../git/transition.ts'
import {carryOver, changesBetween, treeOf} from '../../git/trees.ts'
import {journal, phaseId} from '../record/journal.ts'
import {withdrawMarker} from '../record/markers.ts'
import {explainingPrunedBase} from '../record/pruned.ts'
import {type Run, saveState} from '../record/runs.ts'
import {indexMove} from './commit.ts'
import {recordUndoing} from './landed.ts'
import {changeCheckout, merged, refusal, requireRef, resumeUnderway, type Underway} from './underway.ts'

export interface Undone {
  readonly runId: string
  readonly candidate: string
  readonly paths: readonly string[]
  /** The commit that was taken off the branch. */
  readonly commit: string | null
  readonly redo: string
}

/** Takes back what rests on a landing. If it fails or is killed, the same command calls it again. */
type Follower = (run: Run, redo: string) => Promise<void>

/** Takes a landing back out of the checkout, and keeps whatever was changed since. */
export function undoRun(run: Run, signal: AbortSignal, follow: Follower): Promise<Undone> {
  return explainingPrunedBase(run, () => undo(run, signal, follow))
}

async function undo(run: Run, signal: AbortSignal, follow: Follower): Promise<Undone> {
  const store = openStore(run.repo, run.id)
  using _checkout = await lockCheckout(run.repo, signal)
  const {candidate, transition} = (await resumeUnderway(run, store, 'undo')) ?? (await takeBack(run, store))

  const paths = (await changesBetween(store, transition.files.from, transition.files.to)).map(({path}) => path)
  const redo = `werk plan land ${run.id} --candidate ${candidate}`
  await follow(run, redo)
  recordUndoing(run)
  journal(run, {span: 'execute_tool undo_landing', node: candidate, status: 'accepted', step: 'land', detail: {paths}})
  if (run.plan.phases.land) withdrawMarker(run, run.plan.phases.land)
  const {[phaseId(run, 'land')]: _, ...phases} = run.state.phases
  saveState(run, {status: 'undone', landing: undefined, underway: undefined, phases})
  return {
    runId: run.id,
    candidate,
    paths,
    commit: transition.head?.from ?? null,
    redo,
  }
}

async function takeBack(run: Run, store: ObjectStore): Promise<Underway> {
  if (run.state.landing === undefined) {
    throw refusal('not-landed', `Run ${run.id} has nothing landed`, {hint: 'To see which run has, run: werk plan list'})
  }
  const {candidate, transition: landed} = run.state.landing
  await requireRef(run, landed)
  const now = await snapshot(store)
  const hint = `Take those edits back first, or remove the change by hand. To see it, run: werk plan diff ${run.id}`
  const merge = await carryOver(store, {from: landed.files.to, to: landed.files.from, onto: now.tree})
  const files = {from: now.tree, to: merged(merge, (paths) => `What landed in ${paths} has been edited since`, hint)}
  const transition = {files, ref: landed.ref, ...(landed.head && (await uncommit(store, landed.head, now.head)))}
  const underway = {action: 'undo', candidate, transition} as const
  await changeCheckout(run, store, underway)
  return underway
}

/** A commit comes off the branch only while it is the newest, and nobody else can have it. */
async function uncommit(
  store: ObjectStore,
  {from: parent, to: commit}: Move,
  head: string,
): Promise<Omit<Transition, 'files'>> {
  const hint = `To undo it with a new commit, run: git revert ${commit.slice(0, 12)}`
  if (head !== commit) throw refusal('commit-buried', `HEAD is no longer the commit that landed`, {hint})
  const remote = await git(
    ['for-each-ref', '--count=1', '--format=%(refname:short)', '--contains', commit, 'refs/remotes'],
    {cwd: store.repo.root},
  )
  if (remote !== '') throw refusal('commit-pushed', `The commit that landed is on ${remote} already`, {hint})
  const trees = {from: await treeOf(store, commit), to: await treeOf(store, parent)}
  return {index: await indexMove(store, trees, hint), head: {from: commit, to: parent}}
}
