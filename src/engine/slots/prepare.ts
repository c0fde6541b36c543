import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {splitNul} from '../git/git.ts'
import {storeGit} from '../git/object-store.ts'
import {recordWorkTree} from '../git/snapshot.ts'
import {changesBetween, type Revision, withChanges} from '../git/trees.ts'
import {killStraysIn} from '../process/strays.ts'
import {DEPENDENCY_PATH} from '../toolchains/installs.ts'
import {ensureFolder} from './checkout.ts'
import {forgetInstall, type Installed, isKnownReusable, rememberInstall} from './dependencies.ts'
import type {Slot} from './pool.ts'
import {checkoutOf, reset} from './reset.ts'
import {runSetup, type SetupFailure} from './setup.ts'
import type {Start} from './start.ts'

export interface Filling {
  readonly revision: Revision
  /** Puts HEAD at this commit instead, with the difference unstaged and new files marked as intended. */
  readonly head?: string
  /** Where setup's output goes. Without it nothing is installed: enough for an agent that only reads. */
  readonly setupLog?: string
  /** The user's own tree, if the revision may hold a model's code. Only an install made for that tree is kept. */
  readonly usersOwn?: Revision | undefined
  readonly signal?: AbortSignal
}

export type Prepared = {readonly start: Start} | {readonly failure: SetupFailure}

/** Makes a slot hold one revision and its dependencies, and nothing that was there before. */
export async function prepareSlot(slot: Slot, filling: Filling): Promise<Prepared> {
  const {revision, setupLog, usersOwn, signal} = filling
  const {tree} = revision
  const asItIs = (kept: Installed | undefined): Prepared => ({
    start: {tree, afterSetup: tree, provided: [...slot.pool.included, ...(kept?.paths ?? [])]},
  })
  const {plan, installed} = await reset(slot, filling)
  if (setupLog === undefined || plan.installs.length === 0 || installed?.reusable) return asItIs(installed)

  const isUsersOwn = tree === usersOwn?.tree
  const mayBeKept = usersOwn === undefined || isUsersOwn
  if (!mayBeKept && isKnownReusable(slot.pool, plan.key)) {
    await prepareSlot(slot, {revision: usersOwn, usersOwn, setupLog, signal})
    const warmed = (await reset(slot, filling)).installed
    if (warmed?.reusable) return asItIs(warmed)
  }

  forgetInstall(slot)
  // For the user's own tree it is what they run themselves, and may need their keys or a tool's first download.
  const isTrusted = isUsersOwn && !slot.pool.hasForeignSetup
  const failure = await runSetup(slot, plan.installs, {log: setupLog, signal, isTrusted})
  if (failure !== undefined) return {failure}
  const {start, paths, onlyDependencies} = await whatSetupWrote(slot, tree)
  if (mayBeKept) rememberInstall(slot, {key: plan.key, paths, reusable: plan.isPlain && onlyDependencies})
  return {start}
}

/** The slot's tree now, less what setup wrote, however it got that way: by an edit, a shell or a commit. */
export async function captureSlot(slot: Slot, start: Start, isNoise?: (path: string) => boolean): Promise<string> {
  killStraysIn(slot.root)
  ensureFolder(slot.root)
  const {store} = slot.pool
  const isProvided = isBelow(start.provided)
  const tree = await recordWorkTree(store, checkoutOf(slot), {
    isNoise: (path) => isProvided(path) || isInTargetFolder(slot, path) || (isNoise?.(path) ?? false),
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

/** Cargo tags its build folder, which may be where no .gitignore expects it. */
function isInTargetFolder({root}: Slot, path: string): boolean {
  const folder = /^(?:.*?\/)??target\//s.exec(path)?.[0]
  return folder !== undefined && existsSync(join(root, folder, 'CACHEDIR.TAG'))
}

async function whatSetupWrote(
  slot: Slot,
  tree: string,
): Promise<{start: Start; paths: string[]; onlyDependencies: boolean}> {
  const {store, included} = slot.pool
  const checkout = checkoutOf(slot)
  const written = splitNul(await storeGit(store, ['ls-files', '-z', '--others', '--directory'], checkout))
  const paths = written.filter((path) => DEPENDENCY_PATH.test(path))
  const provided = [...included, ...paths]
  const afterSetup = await recordWorkTree(store, checkout, {isNoise: isBelow(provided)})
  const isExpected = (path: string): boolean =>
    path.endsWith('__pycache__/') || provided.some((each) => each.startsWith(path))
  return {
    start: {tree, afterSetup, provided},
    paths,
    onlyDependencies: afterSetup === tree && written.every(isExpected),
  }
}
