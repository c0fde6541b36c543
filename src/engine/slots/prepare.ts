import {join} from 'node:path'
import {git, splitNul} from '../git/git.ts'
import {storeGit} from '../git/object-store.ts'
import {recordWorkTree} from '../git/snapshot.ts'
import {changesBetween, type Revision, withChanges} from '../git/trees.ts'
import {killStraysIn} from '../process/strays.ts'
import {remove} from '../store/files.ts'
import {DEPENDENCY_PATH} from '../toolchains/installs.ts'
import {type Checkout, checkOut, ensureFolder, removeStubborn, removeUntracked} from './checkout.ts'
import {forgetInstall, type Installed, intactInstall, rememberInstall} from './dependencies.ts'
import {copyIncludedFiles} from './included-files.ts'
import type {Slot} from './pool.ts'
import {planSetup, runSetup, type SetupFailure, type SetupPlan} from './setup.ts'
import type {Start} from './start.ts'

export interface Filling {
  readonly revision: Revision
  /** Puts HEAD at this commit instead, with the difference unstaged and new files marked as intended. */
  readonly head?: string
  /** Where setup's output goes. Without it nothing is installed: enough for an agent that only reads. */
  readonly setupLog?: string
  readonly signal?: AbortSignal
}

export type Prepared = {readonly start: Start} | {readonly failure: SetupFailure}

/** Makes a slot hold one revision and its dependencies, and nothing that was there before. */
export async function prepareSlot(slot: Slot, {revision, head, setupLog, signal}: Filling): Promise<Prepared> {
  signal?.throwIfAborted()
  const {settings, included, store} = slot.pool
  const checkout = checkoutOf(slot)
  const reset = async (): Promise<Reset> => {
    await checkOut(checkout, revision.commit, head ?? revision.commit)
    const [plan] = await Promise.all([
      planSetup(checkout, settings, revision.tree),
      head === undefined || head === revision.commit || git(['reset', '-qN', '--no-refresh'], {cwd: slot.root}),
    ])
    const installed = intactInstall(slot, plan.key)
    await removeUntracked(checkout, revision.commit, installed?.paths ?? [])
    return {plan, installed}
  }
  // Whatever was left in a slot that git cannot reset, a new one has none of it.
  const {plan, installed} = await reset().catch(() =>
    removeStubborn(slot.root)
      .then(() => remove(checkout.index))
      .then(reset),
  )
  copyIncludedFiles(included, store.repo.root, slot.root)

  const {tree} = revision
  if (setupLog === undefined || plan.installs.length === 0 || installed?.reusable) {
    return {start: {tree, afterSetup: tree, provided: [...included, ...(installed?.paths ?? [])]}}
  }

  forgetInstall(slot)
  const failure = await runSetup(slot, plan.installs, {log: setupLog, signal})
  if (failure !== undefined) return {failure}
  const written = splitNul(await storeGit(store, ['ls-files', '-z', '--others', '--directory'], checkout))
  const paths = written.filter((path) => DEPENDENCY_PATH.test(path))
  const provided = [...included, ...paths]
  const afterSetup = await recordWorkTree(store, checkout, {isNoise: isBelow(provided)})
  const isIncluded = (path: string): boolean => included.some((file) => file === path || file.startsWith(path))
  const onlyDependencies = written.every(
    (path) => paths.includes(path) || isIncluded(path) || path.endsWith('__pycache__/'),
  )
  rememberInstall(slot, {key: plan.key, paths, reusable: plan.isPlain && onlyDependencies && afterSetup === tree})
  return {start: {tree, afterSetup, provided}}
}

/** The slot's tree now, less what setup wrote, however it got that way: by an edit, a shell or a commit. */
export async function captureSlot(slot: Slot, start: Start, isNoise?: (path: string) => boolean): Promise<string> {
  killStraysIn(slot.root)
  ensureFolder(slot.root)
  const {store} = slot.pool
  const isProvided = isBelow(start.provided)
  const tree = await recordWorkTree(store, checkoutOf(slot), {
    isNoise: (path) => isProvided(path) || (isNoise?.(path) ?? false),
  })
  if (start.afterSetup === start.tree) return tree
  return withChanges(store, start.tree, await changesBetween(store, start.afterSetup, tree))
}

/** The untracked files and folders in a slot that no .gitignore names. */
export async function untrackedIn(slot: Slot): Promise<string[]> {
  const args = ['ls-files', '-z', '--others', '--exclude-standard', '--directory', '--no-empty-directory']
  return splitNul(await storeGit(slot.pool.store, args, checkoutOf(slot)))
}

/** Matches these files, and everything in the ones that end in a slash. */
export function isBelow(paths: readonly string[]): (path: string) => boolean {
  const files = new Set(paths)
  const folders = paths.filter((path) => path.endsWith('/'))
  return (path) => files.has(path) || folders.some((folder) => path.startsWith(folder))
}

interface Reset {
  readonly plan: SetupPlan
  readonly installed: Installed | undefined
}

function checkoutOf({pool, root, control}: Slot): Checkout {
  return {store: pool.store, traits: pool.traits, workTree: root, index: join(control, 'index')}
}
