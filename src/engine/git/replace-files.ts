import {
  accessSync,
  chmodSync,
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  type Stats,
  unlinkSync,
  writeFileSync,
} from 'node:fs'
import {dirname, join} from 'node:path'
import {remove} from '../store/files.ts'
import {sha256} from '../store/hash.ts'
import {statOf} from '../store/links.ts'
import {joinNul} from './git.ts'
import {type ObjectStore, runStoreGit, scratchIndex, storeGit} from './object-store.ts'
import type {Change, TreeEntry} from './trees.ts'

const LARGEST_TEXT = 64 * 1024 * 1024

/** Every file is written in full elsewhere and then renamed into place, so a full disk leaves the checkout as it was. */
export async function replaceFiles(
  store: ObjectStore,
  tree: string,
  changes: readonly Change[],
  staging: string,
): Promise<void> {
  const {root} = store.repo
  const {writes = [], deletions = []} = Object.groupBy(changes, ({after}) => (after ? 'writes' : 'deletions'))
  for (const {path} of changes) accessSync(nearestFolder(root, path), constants.W_OK | constants.X_OK)
  using scratch = scratchIndex(store)
  remove(staging)
  mkdirSync(staging, {recursive: true})
  await storeGit(store, ['read-tree', tree], scratch)
  const input = joinNul(writes.map(({path}) => path))
  await storeGit(store, ['checkout-index', `--prefix=${staging}/`, '-z', '--stdin'], {...scratch, input})
  for (const change of writes) await makeAsUserHadIt(store, change, staging)
  for (const change of changes) keepOriginal(store, change)

  for (const {path} of deletions) {
    unlinkSync(join(root, path))
    removeEmptyFolders(root, dirname(path))
  }
  for (const {path} of writes) {
    if (entryAt(root, path)?.isDirectory()) remove(join(root, path)) // The survey found no file in it.
    mkdirSync(dirname(join(root, path)), {recursive: true})
    renameSync(join(staging, path), join(root, path))
  }
  remove(staging)
}

export function entryAt(root: string, path: string): Stats | undefined {
  return statOf(join(root, path), lstatSync)
}

/** Git does not store all of a file: not its line ends where it normalizes them, and of its mode only one bit. */
async function makeAsUserHadIt(store: ObjectStore, {path, before, after}: Change, staging: string): Promise<void> {
  const staged = join(staging, path)
  if (after === undefined || !entryAt(staging, path)?.isFile()) return
  const original = originalOf(store, path, after)
  if (existsSync(original)) copyFileSync(original, staged, constants.COPYFILE_FICLONE)
  const old = entryAt(store.repo.root, path)
  if (before === undefined || !old?.isFile()) return
  if (!existsSync(original) && old.size <= LARGEST_TEXT) await keepLineEnds(store, path, before, staged)
  if (before.mode === after.mode) chmodSync(staged, old.mode)
}

async function keepLineEnds(store: ObjectStore, path: string, before: TreeEntry, staged: string): Promise<void> {
  const text = readFileSync(staged, 'latin1')
  const [users, gits] = [readFileSync(join(store.repo.root, path), 'latin1'), text].map(lineEndOf)
  if (users === undefined || gits === undefined || users === gits) return
  // If git would write the old content the user's way, then it is the change itself that converts the file.
  const {stdout} = await runStoreGit(store, ['cat-file', '--filters', `--path=${path}`, before.id])
  if (lineEndOf(stdout.toString('latin1')) === gits) writeFileSync(staged, text.replace(/\r?\n/g, users), 'latin1')
}

/** How most lines end. Undefined if there are none, or git would take the text for binary. */
function lineEndOf(text: string): string | undefined {
  if (!text.includes('\n') || /\0|\r(?!\n)/.test(text)) return undefined
  return text.split('\r\n').length > text.split(/(?<!\r)\n/).length ? '\r\n' : '\n'
}

/** Copies a file that is about to go, so that it can come back byte for byte. */
function keepOriginal(store: ObjectStore, {path, before}: Change): void {
  if (before === undefined || !entryAt(store.repo.root, path)?.isFile()) return
  const original = originalOf(store, path, before)
  mkdirSync(dirname(original), {recursive: true})
  remove(`${original}.tmp`)
  copyFileSync(join(store.repo.root, path), `${original}.tmp`, constants.COPYFILE_FICLONE)
  renameSync(`${original}.tmp`, original)
}

function originalOf({objects}: ObjectStore, path: string, {mode, id}: TreeEntry): string {
  return join(objects, 'originals', sha256(`${mode} ${id} ${path}`))
}

/** The folder that has to be writable for a file to be put at `path`, or taken from there. */
function nearestFolder(root: string, path: string): string {
  const parent = dirname(path)
  return parent === '.' || entryAt(root, parent)?.isDirectory() ? join(root, parent) : nearestFolder(root, parent)
}

function removeEmptyFolders(root: string, folder: string): void {
  // Like git, this spares the folder that the user is standing in.
  if (folder === '.' || join(root, folder) === process.cwd()) return
  try {
    rmdirSync(join(root, folder))
  } catch {
    return // It holds something else, or is not ours to remove.
  }
  removeEmptyFolders(root, dirname(folder))
}
