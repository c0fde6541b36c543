import {existsSync, lstatSync, mkdirSync} from 'node:fs'
import {join} from 'node:path'
import {execa} from 'execa'
import {splitNul} from '../git/git.ts'
import {type ObjectStore, storeGit} from '../git/object-store.ts'
import {findRepo} from '../git/repo.ts'
import {SUBMODULE_MODE} from '../git/trees.ts'
import {remove} from '../store/files.ts'
import {sha256} from '../store/hash.ts'
import {type RepoTraits, traitsOf, writeOwnRepo} from './own-repo.ts'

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
  if (existsSync(join(workTree, '.gitmodules'))) await checkOutSubmodules(checkout)
}

/** Puts an empty folder where whatever ran there has left none, or a link to somewhere else. */
export function ensureFolder(path: string): void {
  if (lstatSync(path, {throwIfNoEntry: false})?.isDirectory()) return
  remove(path)
  mkdirSync(path, {recursive: true})
}

/** Removes every untracked and ignored file, but for the paths in `keep`. */
export async function removeUntracked({store, workTree, index}: Checkout, keep: readonly string[]): Promise<void> {
  const spared = keep.map((path) => `--exclude=/${path.replace(/[\\*?[ ]/g, '\\$&')}`)
  await storeGit(store, ['clean', '-ffdxq', ...spared], {workTree, index})
}

/** Removes a folder even if something made parts of it read-only, as Go does with its modules. */
export async function removeStubborn(folder: string): Promise<void> {
  try {
    remove(folder)
  } catch {
    await execa('chmod', ['-R', 'u+rwX', folder], {reject: false}) // -R follows no link.
    remove(folder)
  }
}

/** Fills each submodule that the user has checked out, from the user's copy of it. */
async function checkOutSubmodules({store, workTree, index}: Checkout): Promise<void> {
  const entries = splitNul(await storeGit(store, ['ls-files', '--stage', '-z'], {workTree, index}))
  for (const entry of entries.filter((each) => each.startsWith(SUBMODULE_MODE))) {
    const [, commit = '', path = ''] = /^\d+ (\w+) \d\t(.*)$/s.exec(entry) ?? []
    const home = join(store.repo.root, path)
    const repo = existsSync(join(home, '.git')) ? findRepo(home) : undefined
    if (repo?.root !== home) {
      remove(join(workTree, path))
      mkdirSync(join(workTree, path))
      continue
    }
    const nested = {
      store: {repo, objects: join(repo.commonDir, 'objects')},
      traits: await traitsOf(repo),
      workTree: join(workTree, path),
      index: `${index}-${sha256(path).slice(0, 8)}`,
    }
    await checkOut(nested, commit, commit)
    await removeUntracked(nested, [])
  }
}
