// Reads the user's checkout in the time of one `git status`, and changes nothing in it.

import {lstatSync, readFileSync} from 'node:fs'
import {join} from 'node:path'
import {git, runGit, splitNul} from '../git/git.ts'
import {objectNamed} from '../git/head.ts'
import {type ObjectStore, scratchIndex, storeGit, temporaryStore} from '../git/object-store.ts'
import type {Repo} from '../git/repo.ts'
import {copyOfUserIndex, type Edits, readable, recordEdits, TOOL_DROPPINGS} from '../git/snapshot.ts'
import {sha256} from '../store/hash.ts'
import {statOf} from '../store/links.ts'
import {knownTree, saveKnownTree} from './receipts.ts'

const STATUS = [
  '--porcelain=v2',
  '-z',
  '--no-renames',
  '--untracked-files=all',
  '--ignored=matching',
  '--ignore-submodules=none',
]
const LARGEST_KEYED_FILE = 16 * 1024 * 1024
const STATUS_ENTRY = /^(?:([?!])|1 .(.) (\S+)(?: \S+){5}|(u)(?: \S+){9}) (.*)$/s
const DROPPING = new RegExp(
  TOOL_DROPPINGS.map(
    (glob) => `(?:^|/)${glob.split('*').map(RegExp.escape).join('[^/]*')}${glob.endsWith('/') ? '' : '$'}`,
  ).join('|'),
)

export interface WorkingTree {
  /** With uncommitted and untracked files. */
  readonly tree: string
  /** Puts the tree's objects in the scratch store, if they are not there yet, and names it again. */
  stored(): Promise<string>
  /** Undefined before the first commit. */
  readonly headTree: string | undefined
  readonly files: readonly string[]
  /** What is on disk but in no tree: ignored files and folders, and nested repositories. A folder ends in a slash. */
  readonly outside: readonly string[]
  /** Files that differ from the tree behind an assume-unchanged or skip-worktree bit. */
  readonly hiddenEdits: readonly string[]
  readonly dirtySubmodules: readonly string[]
}

/** An object store that is made on first use, and removed with its scope. */
export interface Scratch extends Disposable {
  readonly repo: Repo
  store(): ObjectStore
}

export function scratchFor(repo: Repo): Scratch {
  let store: (ObjectStore & Disposable) | undefined
  return {repo, store: () => (store ??= temporaryStore(repo)), [Symbol.dispose]: () => store?.[Symbol.dispose]()}
}

export async function readWorkingTree(scratch: Scratch): Promise<WorkingTree> {
  const cwd = scratch.repo.root
  const [status, listing, headTree] = await Promise.all([
    runGit(['status', ...STATUS], {cwd}),
    git(['ls-files', '-z', '-v'], {cwd}),
    objectNamed(scratch.repo, 'HEAD^{tree}'),
  ])
  const {edits, changes, ...seen} = readStatus(status.stdout.toString('latin1'))
  const entries = splitNul(listing)
  const tracked = entries.map((entry) => entry.slice(2))
  const files = withEdits(tracked, edits)
  const isClean = changes.length === 0 && headTree !== ''
  const key = isClean ? undefined : keyOfEdits(cwd, [headTree, ...changes], edits)
  const known = isClean ? headTree : key && knownTree(scratch.repo, key)
  const [tree, hiddenEdits] = await Promise.all([
    known ?? record(scratch.store(), edits),
    entries.some(isHidden) ? hiddenEditsIn(scratch.store()) : [],
  ])
  if (key !== undefined && known === undefined) saveKnownTree(scratch.repo, key, tree)
  const stored = async (): Promise<string> => (isClean || known === undefined ? tree : record(scratch.store(), edits))
  return {tree, stored, headTree: headTree || undefined, files, hiddenEdits, ...seen}
}

/** Whether an untracked file is only what an installer or a test runner leaves behind. */
export function isDropping(path: string): boolean {
  return DROPPING.test(path)
}

interface Status extends Pick<WorkingTree, 'outside' | 'dirtySubmodules'> {
  readonly edits: Edits
  /** Git's line for each path that differs from HEAD. */
  readonly changes: readonly string[]
}

function readStatus(output: string): Status {
  const edits = {unmerged: [] as string[], deleted: [] as string[], written: [] as string[]}
  const outside: string[] = []
  const dirtySubmodules: string[] = []
  const changes: string[] = []
  for (const entry of splitNul(output)) {
    const [, untracked, onDisk, submodule = '', unmerged, path] = STATUS_ENTRY.exec(entry) ?? []
    if (path === undefined || (untracked === '?' && isDropping(path))) continue
    if (untracked === '!' || path.endsWith('/')) {
      outside.push(readable(path))
      continue
    }
    changes.push(entry)
    if (/[MU]/.test(submodule)) dirtySubmodules.push(readable(path))
    if (onDisk !== '.') edits[unmerged ? 'unmerged' : onDisk === 'D' ? 'deleted' : 'written'].push(path)
  }
  return {edits, changes, outside, dirtySubmodules}
}

function withEdits(tracked: readonly string[], {deleted, written}: Edits): readonly string[] {
  if (deleted.length + written.length === 0) return tracked
  const edited = new Set([...deleted, ...written].map(readable))
  return [...tracked.filter((path) => !edited.has(path)), ...written.map(readable)].sort()
}

/** Stands for all that makes the tree. Writing the tree itself costs as much as `git status` does. */
function keyOfEdits(root: string, state: readonly string[], {written}: Edits): string | undefined {
  const contents = []
  for (const path of written.map((each) => join(root, readable(each)))) {
    const stats = statOf(path, lstatSync)
    if (!stats?.isFile() || stats.size > LARGEST_KEYED_FILE) return undefined
    contents.push(stats.mode, sha256(readFileSync(path)))
  }
  return sha256(JSON.stringify([state, contents]))
}

async function record(store: ObjectStore, edits: Edits): Promise<string> {
  using index = copyOfUserIndex(store)
  return await recordEdits(store, index, edits)
}

/** Whether a line of `git ls-files -v` is for a file that git has been told not to look at. */
function isHidden(entry: string): boolean {
  return entry[0] === 'S' || entry.charCodeAt(0) >= 'a'.charCodeAt(0)
}

async function hiddenEditsIn(store: ObjectStore): Promise<string[]> {
  const {stdout} = await runGit(['ls-files', '-z', '-v', '--stage'], {cwd: store.repo.root})
  const hidden = splitNul(stdout.toString('latin1')).filter(isHidden)
  // In an index of their own they have neither the bit nor a time stamp, so git compares their content.
  using index = scratchIndex(store)
  const input = Buffer.from(hidden.map((entry) => `${entry.slice(2)}\0`).join(''), 'latin1')
  await storeGit(store, ['update-index', '-z', '--index-info'], {...index, input})
  await storeGit(store, ['update-index', '-q', '--refresh'], {...index, answers: [1]})
  return splitNul(await storeGit(store, ['diff-files', '-z', '--name-only'], index))
}
