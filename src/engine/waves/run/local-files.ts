// What the user's checkout has that no commit does. A gate that behaves differently with it is no green gate.
import {existsSync, readdirSync} from 'node:fs'
import {basename, join} from 'node:path'
import {git, splitNul} from '../../git/git.ts'
import type {ObjectStore} from '../../git/object-store.ts'
import {entryAt} from '../../git/replace-files.ts'
import {snapshot, TOOL_DROPPINGS} from '../../git/snapshot.ts'
import {carryOver, changesBetween, commitTree, type Revision, reversed, treeOf, withChanges} from '../../git/trees.ts'
import {globMatcher} from '../../globs.ts'
import {RUNS_FOLDER} from '../../plan/record/folder.ts'
import {learnSecretsIn} from '../../secrets.ts'
import type {Pool} from '../../slots/pool.ts'
import {sha256} from '../../store/hash.ts'
import {DEPENDENCY_PATH} from '../../toolchains/installs.ts'

// For each ignored folder. Past these it is a cache or a data set, and copying it would take longer than the gates.
const MOST_FILES = 20_000
const MOST_BYTES = 256 * 1024 * 1024

export interface LocalFiles {
  /** The tree under test, with the uncommitted and untracked files on top. */
  readonly revision: Revision
  readonly ignored: readonly string[]
  readonly tooLarge: readonly string[]
  /** The tree's id if there are no local files. It changes when any of them does. */
  readonly fingerprint: string
}

export async function localFilesOn({store, included}: Pool, tip: Revision): Promise<LocalFiles> {
  const {root} = store.repo
  const list = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory', '--no-empty-directory']
  const [tree, listing] = await Promise.all([withUncommitted(store, tip.tree), git(list, {cwd: root})])
  const found = splitNul(listing).map((entry) => ({entry, files: filesAt(root, entry.replace(/\/$/, ''))}))
  const stamps = new Map(found.flatMap(({files}) => files ?? []))
  for (const path of included) stamps.delete(path)
  const ignored = [...stamps.keys()]
  learnSecretsIn(
    ignored.filter((path) => /\benv\b|secret|credential/i.test(basename(path))).map((path) => join(root, path)),
  )
  return {
    revision: tree === tip.tree ? tip : await commitTree(store, tree, tip.commit, 'Uncommitted work'),
    ignored,
    tooLarge: found.flatMap(({entry, files}) => (files === undefined ? entry : [])),
    fingerprint: ignored.length === 0 ? tree : sha256(JSON.stringify([tree, ...stamps])),
  }
}

/** An edit that conflicts with the tree is left out here. It keeps the checkout from being moved, which says so. */
async function withUncommitted(store: ObjectStore, onto: string): Promise<string> {
  const now = await snapshot(store)
  if (now.commit === now.head) return onto
  const from = await treeOf(store, now.head)
  const whole = await carryOver(store, {from, to: now.tree, onto})
  if ('tree' in whole) return whole.tree
  const clashing = (await changesBetween(store, from, now.tree)).filter(({path}) => whole.conflicts.includes(path))
  const rest = await carryOver(store, {from, to: await withChanges(store, now.tree, clashing.map(reversed)), onto})
  return 'tree' in rest ? rest.tree : onto
}

/** The plain files at or below a path, each with its size and time. Undefined if that is too much to copy. */
function filesAt(root: string, start: string): [path: string, stamp: string][] | undefined {
  const isDropping = globMatcher(TOOL_DROPPINGS.map((glob) => glob.replace(/\/$/, '')))
  const isNoLocalFile = (path: string): boolean =>
    `${path}/`.startsWith(`${RUNS_FOLDER}/`) ||
    basename(path) === '.git' ||
    DEPENDENCY_PATH.test(path) ||
    isDropping(path)
  const files: [string, string][] = []
  let bytes = 0
  const pending = [start]
  for (const path of pending) {
    const stats = isNoLocalFile(path) ? undefined : entryAt(root, path)
    if (stats?.isFile()) {
      files.push([path, `${stats.size} ${stats.mtimeMs}`])
      bytes += stats.size
    } else if (stats?.isDirectory() && !existsSync(join(root, path, 'CACHEDIR.TAG'))) {
      for (const name of readdirSync(join(root, path))) pending.push(`${path}/${name}`)
    }
    if (pending.length > MOST_FILES || bytes > MOST_BYTES) return undefined
  }
  return files
}
