import {randomUUID} from 'node:crypto'
import {mkdirSync} from 'node:fs'
import {basename, join, relative} from 'node:path'
import {readText, remove, writeAtomically} from '../store/files.ts'
import {type GitOptions, type GitResult, runGit} from './git.ts'
import {type Repo, werkDir} from './repo.ts'

/**
 * An object folder of werk's own that borrows the repository's objects. What is written here is under no ref, so no
 * push can publish it and no gc can drop it, and removing the folder removes it all.
 */
export interface ObjectStore {
  readonly repo: Repo
  readonly objects: string
}

/** A working tree and an index other than the user's. */
export interface Workspace {
  readonly workTree?: string
  readonly index?: string
}

// werk runs git with the user's git directory, so that filters, attributes, excludes and promisor remotes apply as
// they do for the user. These settings would make it write there, or start the user's programs.
const QUIET_SETTINGS = [
  'core.hooksPath=/dev/null',
  'core.fsmonitor=false',
  'core.splitIndex=false',
  'core.safecrlf=false',
  'core.ignoreStat=false',
  'submodule.recurse=false',
]

export function storeAt(repo: Repo, name: string): ObjectStore {
  const worktree = repo.gitDir === repo.commonDir ? '' : `@${basename(repo.gitDir)}`
  return {repo, objects: join(werkDir(repo), 'objects', name + worktree)}
}

export function openStore(repo: Repo, name: string): ObjectStore {
  const store = storeAt(repo, name)
  mkdirSync(join(store.objects, 'pack'), {recursive: true})
  return borrowObjects(store)
}

/** A store that is removed with its scope. */
export function temporaryStore(repo: Repo, name = `temporary-${randomUUID()}`): ObjectStore & Disposable {
  const store = openStore(repo, name)
  return {...store, [Symbol.dispose]: () => remove(store.objects)}
}

/** Lets a store's folder see the objects of its repository. */
export function borrowObjects(store: ObjectStore): ObjectStore {
  const file = join(store.objects, 'info/alternates')
  const borrowed = readText(file) ?? ''
  // Relative, so that the repository can be moved.
  const line = alternateLine(relative(store.objects, join(store.repo.commonDir, 'objects')))
  if (!borrowed.split('\n').includes(line)) writeAtomically(file, `${borrowed}${line}\n`)
  return store
}

/** An object folder as a line of `info/alternates`. Other readers than git know no quotes, so only a newline gets them. */
export function alternateLine(folder: string): string {
  return folder.includes('\n') ? `"${folder.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"` : folder
}

export type StoreGitOptions = Workspace & Omit<GitOptions, 'cwd'>

export async function storeGit(
  store: ObjectStore,
  args: readonly string[],
  options?: StoreGitOptions,
): Promise<string> {
  return (await runStoreGit(store, args, options)).stdout.toString().replace(/\n$/, '')
}

export function runStoreGit(
  {repo, objects}: ObjectStore,
  args: readonly string[],
  {workTree = repo.root, index, ...options}: StoreGitOptions = {},
): Promise<GitResult> {
  // A sparse checkout is the user's view. Any other tree is whole.
  const whole =
    workTree === repo.root
      ? []
      : ['core.sparseCheckout=false', 'checkout.workers=0', 'core.trustctime=true', 'core.checkStat=default']
  const settings = [...QUIET_SETTINGS, ...whole, 'index.sparse=false'].flatMap((setting) => ['-c', setting])
  const env = {
    GIT_DIR: repo.gitDir,
    GIT_WORK_TREE: workTree,
    GIT_OBJECT_DIRECTORY: objects,
    // Never the user's index: reading one that does not exist gives an empty one.
    GIT_INDEX_FILE: index ?? join(objects, 'no-index'),
    ...options.env,
  }
  return runGit([...settings, ...args], {...options, cwd: workTree, env})
}

/** A path for an index that lasts as long as its scope. */
export function scratchIndex(store: ObjectStore): {readonly index: string} & Disposable {
  const index = join(store.objects, `index-${randomUUID()}`)
  return {index, [Symbol.dispose]: () => remove(index)}
}
