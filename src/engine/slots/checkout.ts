import {lstatSync, mkdirSync} from 'node:fs'
import {join} from 'node:path'
import {splitNul} from '../git/git.ts'
import {type ObjectStore, storeGit} from '../git/object-store.ts'
import {recallGit} from '../git/recall.ts'
import {submodulesIn} from '../git/submodules.ts'
import {remove} from '../store/files.ts'
import {sha256} from '../store/hash.ts'
import {type RepoTraits, traitsOf, writeOwnRepo} from './own-repo.ts'

const FOLDER_MODE = '040000'

export interface Checkout {
  readonly store: ObjectStore
  readonly traits: RepoTraits
  readonly workTree: string
  /** werk's own index of the working tree. The one in its .git is a copy that anyone there may have changed. */
  readonly index: string
}

/** Makes a working tree hold exactly `commit`, in a new repository of its own whose HEAD is `head`. */
export async function checkOut(checkout: Checkout, commit: string, head: string): Promise<void> {
  const {store, traits, workTree, index} = checkout
  ensureFolder(workTree)
  await storeGit(store, ['read-tree', '--reset', '-u', commit], {workTree, index})
  writeOwnRepo({root: workTree, source: store.repo, traits, objects: store.objects, head, index})
  await checkOutSubmodules(checkout)
}

/** Puts an empty folder where whatever ran there has left none, or a link to somewhere else. */
export function ensureFolder(path: string): void {
  if (lstatSync(path, {throwIfNoEntry: false})?.isDirectory()) return
  remove(path)
  mkdirSync(path, {recursive: true})
}

/** Removes every untracked and ignored file, but for the paths in `keep`. */
export async function removeUntracked(
  {store, workTree, index}: Checkout,
  commit: string,
  keep: readonly string[],
): Promise<void> {
  const spared = keep.map((path) => `--exclude=/${path.replace(/[\\*?[ ]/g, '\\$&')}`)
  const [folders] = await Promise.all([
    recallGit(store, [commit], ['ls-tree', '-r', '-d', '-z', commit]),
    storeGit(store, ['clean', '-ffdxq', ...spared], {workTree, index}),
  ])
  // Git itself never sees a .git in a tracked folder.
  for (const folder of splitNul(folders).filter((entry) => entry.startsWith(FOLDER_MODE))) {
    const dotGit = join(workTree, folder.slice(folder.indexOf('\t') + 1), '.git')
    if (lstatSync(dotGit, {throwIfNoEntry: false})) remove(dotGit)
  }
}

export async function submoduleCheckout(outer: Checkout, path: string, store: ObjectStore): Promise<Checkout> {
  const index = `${outer.index}-${sha256(path).slice(0, 8)}`
  return {store, traits: await traitsOf(store.repo), workTree: join(outer.workTree, path), index}
}

/** Fills each submodule that the user has checked out, from the user's copy of it. */
async function checkOutSubmodules(checkout: Checkout): Promise<void> {
  for (const {path, commit, store} of await submodulesIn(checkout.store, checkout)) {
    const workTree = join(checkout.workTree, path)
    if (store === undefined) {
      remove(workTree)
      mkdirSync(workTree)
      continue
    }
    const nested = await submoduleCheckout(checkout, path, store)
    await checkOut(nested, commit, commit)
    await removeUntracked(nested, commit, [])
  }
}
