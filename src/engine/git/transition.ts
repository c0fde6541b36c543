import {existsSync, readdirSync} from 'node:fs'
import {dirname, join, relative} from 'node:path'
import {EXIT, WerkError} from '../errors.ts'
import {waitForLock} from '../store/lock.ts'
import {git, joinNul, splitNul} from './git.ts'
import {type ObjectStore, scratchIndex, storeGit} from './object-store.ts'
import {entryAt, replaceFiles} from './replace-files.ts'
import {lockPath, type Repo} from './repo.ts'
import {type Change, changesBetween, indexInfo, SUBMODULE_MODE} from './trees.ts'

export interface Move {
  readonly from: string
  readonly to: string
}

/** A change to the user's checkout: of its files and its index from tree to tree, and of HEAD from commit to commit. */
export interface Transition {
  readonly files: Move
  readonly index?: Move | undefined
  readonly head?: Move | undefined
  /** The ref that `head` moves: a branch, or HEAD itself if it is detached. */
  readonly ref?: string | undefined
}

export interface Survey {
  /** The files that are still as they were. */
  readonly pending: readonly Change[]
  /** How many files are already as they should be. */
  readonly done: number
  /** The paths where something else is, which would be lost. */
  readonly obstacles: readonly string[]
}

/** Keeps two processes from changing one checkout at once. */
export function lockCheckout(repo: Repo, signal: AbortSignal): Promise<Disposable> {
  return waitForLock(lockPath(repo, 'checkout'), signal)
}

/** Looks at the files themselves, since ignored and assume-unchanged ones are in no snapshot. Changes nothing. */
export async function surveyFiles(store: ObjectStore, {from, to}: Move): Promise<Survey> {
  const {root} = store.repo
  const changes = await changesBetween(store, from, to)
  const isOnDisk = ({path}: Change): boolean =>
    blockingParent(root, path) === undefined && entryAt(root, path)?.isDirectory() === false
  const {present = [], missing = []} = Object.groupBy(changes, (change) => (isOnDisk(change) ? 'present' : 'missing'))
  // A file outside a sparse checkout is not deleted, only not there. Once it is written, git takes it in.
  const sparse = missing.some(({before}) => before) ? await outsideSparseCheckout(root) : new Set()
  const absent = missing.filter(({path}) => !sparse.has(path))

  using scratch = scratchIndex(store)
  const paths = (some: readonly Change[]): {index: string; input: string} => ({
    index: scratch.index,
    input: joinNul(some.map(({path}) => path)),
  })
  await storeGit(store, ['read-tree', from], scratch)
  await storeGit(store, ['update-index', '--force-remove', '-z', '--stdin'], paths(absent))
  await storeGit(store, ['update-index', '--add', '--replace', '-z', '--stdin'], paths(present))
  const actual = await storeGit(store, ['write-tree', '--missing-ok'], scratch)

  const pending = await changesBetween(store, actual, to)
  const moved = new Set((await changesBetween(store, from, actual)).map(({path}) => path))
  const deleted = new Set(pending.filter(({after}) => after === undefined).map(({path}) => path))
  const obstacles = pending.flatMap(({path, before, after}) => {
    // A name that is not UTF-8 has been read wrongly, and a submodule is a repository of its own.
    const isBeyondUs = path.includes('\ufffd') || before?.mode === SUBMODULE_MODE || after?.mode === SUBMODULE_MODE
    if (moved.has(path) || isBeyondUs || (after === undefined && sparse.has(path))) return [path]
    return after === undefined ? [] : inTheWayOf(root, path).filter((other) => !deleted.has(other))
  })
  return {pending, done: changes.length - pending.length, obstacles: [...new Set(obstacles)]}
}

/** Fails before anything is touched if git could not finish the job. */
export function checkGitLocks({repo}: ObjectStore): void {
  const lock = ['index.lock', 'HEAD.lock'].map((name) => join(repo.gitDir, name)).find((path) => existsSync(path))
  if (lock === undefined) return
  throw new WerkError(`Git is locked by ${lock}`, {
    code: 'git-locked',
    hint: 'Let the other git command finish. If none is running, delete that file. Then run the same command again.',
    exit: EXIT.unmeasured,
  })
}

interface Work {
  readonly pending: readonly Change[]
  readonly staging: string
  readonly message: string
}

/**
 * Carries out what is left of a transition. Calling it again after a crash finishes it. If the system refuses a step,
 * the steps before it are taken back.
 */
export async function applyTransition(store: ObjectStore, transition: Transition, work: Work): Promise<void> {
  try {
    await takeSteps(store, transition, work)
  } catch (error) {
    const back = inReverse(transition)
    const {pending, obstacles} = await surveyFiles(store, back.files)
    if (obstacles.length === 0) await takeSteps(store, back, {...work, pending})
    throw error
  }
}

function inReverse({files, index, head}: Transition): Transition {
  const back = ({from, to}: Move): Move => ({from: to, to: from})
  return {files: back(files), index: index && back(index), head: head && back(head)}
}

async function takeSteps(
  store: ObjectStore,
  {files, index, head}: Transition,
  {pending, staging, message}: Work,
): Promise<void> {
  const {root} = store.repo
  for (const move of [index, head]) if (move !== undefined) await handOver(store, move)
  await replaceFiles(store, files.to, pending, staging)
  if (index !== undefined) {
    await git(['update-index', '-z', '--index-info'], {
      cwd: root,
      input: indexInfo(await changesBetween(store, index.from, index.to)),
    })
    await git(['update-index', '-q', '--refresh'], {cwd: root, answers: [1]})
  }
  if (head !== undefined && (await git(['rev-parse', 'HEAD'], {cwd: root})) !== head.to) {
    await git(['update-ref', '-m', message, 'HEAD', head.to, head.from], {cwd: root})
  }
}

/** Copies the objects that a move adds into the user's repository, whichever store or submodule they are in now. */
export async function handOver(store: ObjectStore, {from, to}: Move): Promise<void> {
  const args = ['pack-objects', '--quiet', '--revs', '--non-empty', '--missing=allow-promisor']
  await storeGit(store, [...args, join(store.repo.commonDir, 'objects/pack/pack')], {input: `${to}\n^${from}\n`})
}

async function outsideSparseCheckout(root: string): Promise<Set<string>> {
  const entries = splitNul(await git(['ls-files', '-t', '-z'], {cwd: root}))
  return new Set(entries.flatMap((entry) => (entry.startsWith('S ') ? [entry.slice(2)] : [])))
}

/** What has to go for a file to be at `path`: a file or a link where a folder is needed, or a folder's contents. */
function inTheWayOf(root: string, path: string): string[] {
  const parent = blockingParent(root, path)
  if (parent !== undefined) return [parent]
  if (!entryAt(root, path)?.isDirectory()) return []
  const entries = readdirSync(join(root, path), {recursive: true, withFileTypes: true})
  return entries
    .filter((entry) => !entry.isDirectory())
    .map((entry) => relative(root, join(entry.parentPath, entry.name)))
}

function blockingParent(root: string, path: string): string | undefined {
  const parent = dirname(path)
  if (parent === '.') return undefined
  return blockingParent(root, parent) ?? (entryAt(root, parent)?.isDirectory() === false ? parent : undefined)
}
