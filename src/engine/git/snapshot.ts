import {copyFileSync, existsSync, statSync, utimesSync} from 'node:fs'
import {join} from 'node:path'
import {WerkError} from '../errors.ts'
import {someOf} from '../words.ts'
import {joinNul, splitNul} from './git.ts'
import {settledHead} from './head.ts'
import {type ObjectStore, runStoreGit, scratchIndex, storeGit, type Workspace} from './object-store.ts'
import {submodulesIn} from './submodules.ts'
import {type Change, commitTree, type Revision, SUBMODULE_MODE, treeOf, withChanges} from './trees.ts'

/** The user's working tree at one moment. If it is clean, `commit` is `head`. */
export interface Snapshot extends Revision {
  readonly head: string
}

/** What installers and test runners leave behind. It is nobody's work, even where no .gitignore says so. */
export const TOOL_DROPPINGS = [
  ...['node_modules/', '.venv/', '*.egg-info/', '__pycache__/', '.pytest_cache/', '.mypy_cache/', '.ruff_cache/'],
  ...['.turbo/', '.nx/', '.coverage', '.DS_Store'],
]

/** Records the working tree as it is, uncommitted and untracked files included, and changes nothing in it. */
export async function snapshot(store: ObjectStore): Promise<Snapshot> {
  const head = await settledHead(store.repo)
  using scratch = copyOfUserIndex(store)
  const [outer, headTree] = await Promise.all([recordWorkTree(store, scratch), treeOf(store, head)])
  const tree = await withChanges(store, outer, await uncommittedSubmodules(store, scratch))
  if (tree === headTree) return {head, commit: head, tree}
  return {head, ...(await commitTree(store, tree, head, 'Uncommitted work'))}
}

/** Points each submodule that has uncommitted work at a snapshot of its own. */
async function uncommittedSubmodules(store: ObjectStore, workspace: Workspace): Promise<Change[]> {
  const changes: Change[] = []
  for (const {path, commit, store: nested} of await submodulesIn(store, workspace)) {
    const id = nested === undefined ? commit : (await snapshot(nested)).commit
    if (id !== commit)
      changes.push({path, before: {mode: SUBMODULE_MODE, id: commit}, after: {mode: SUBMODULE_MODE, id}})
  }
  return changes
}

/** The user's index, to work on without touching it. An empty one would drop tracked files that are ignored. */
export function copyOfUserIndex(store: ObjectStore): {readonly index: string} & Disposable {
  const scratch = scratchIndex(store)
  const index = join(store.repo.gitDir, 'index')
  if (existsSync(index)) copyIndex(index, scratch.index)
  return scratch
}

/** Git tells by an index's own time which files may have changed in the second it was written, so the copy keeps it. */
export function copyIndex(from: string, to: string): void {
  const {atime, mtime} = statSync(from)
  copyFileSync(from, to)
  utimesSync(to, atime, mtime)
}

export interface RecordOptions {
  /** Untracked files to leave out. */
  readonly isNoise?: (path: string) => boolean
}

/**
 * Brings an index up to its working tree and returns the tree. Submodules stay as they are, and
 * other nested repositories are left out.
 */
export async function recordWorkTree(
  store: ObjectStore,
  workspace: Workspace,
  {isNoise = () => false}: RecordOptions = {},
): Promise<string> {
  // File names are bytes. Latin-1 takes any of them through a string and back.
  const list = async (args: readonly string[]): Promise<string[]> =>
    splitNul((await runStoreGit(store, args, workspace)).stdout.toString('latin1'))

  const [statuses, untracked] = await Promise.all([
    list(['diff-files', '-z', '--name-status', '--no-renames', '--ignore-submodules=all']),
    list(['ls-files', '-z', '--others', '--exclude-standard', ...TOOL_DROPPINGS.map((glob) => `--exclude=${glob}`)]),
  ])
  const having = (letters: string): string[] =>
    statuses.filter((_, at) => at % 2 === 1 && letters.includes(statuses[at - 1] ?? ''))
  const added = untracked.filter((path) => !path.endsWith('/') && !isNoise(readable(path)))
  return recordEdits(store, workspace, {
    unmerged: having('U'),
    deleted: having('D'),
    written: [...having('AMT'), ...added],
  })
}

/** How a working tree differs from its index. The paths are bytes, as Latin-1. */
export interface Edits {
  readonly unmerged: readonly string[]
  readonly deleted: readonly string[]
  readonly written: readonly string[]
}

/** Puts edits into an index and returns its tree. */
export async function recordEdits(store: ObjectStore, workspace: Workspace, edits: Edits): Promise<string> {
  if (edits.unmerged.length > 0) {
    throw new WerkError(`There are unresolved conflicts in ${someOf(edits.unmerged.map(readable))}`, {
      code: 'unresolved-conflicts',
      hint: 'Resolve them and "git add" the files, then run the same command again.',
    })
  }
  const update = async (flags: readonly string[], paths: readonly string[]): Promise<void> => {
    const input = Buffer.from(joinNul(paths), 'latin1')
    if (paths.length > 0) await storeGit(store, ['update-index', ...flags, '-z', '--stdin'], {...workspace, input})
  }
  await update(['--force-remove'], edits.deleted)
  await update(['--add', '--remove', '--replace'], edits.written)
  return storeGit(store, ['write-tree', '--missing-ok'], workspace)
}

export function readable(latin1Path: string): string {
  return Buffer.from(latin1Path, 'latin1').toString()
}
