import {joinNul, splitNul} from './git.ts'
import {type ObjectStore, runStoreGit, scratchIndex, storeGit} from './object-store.ts'
import {recallGit} from './recall.ts'

/** A commit in an object store, and its tree. */
export interface Revision {
  readonly commit: string
  readonly tree: string
}

export interface TreeEntry {
  readonly mode: string
  readonly id: string
}

/** One path that differs between two trees. A rename is a deletion and an addition. */
export interface Change {
  readonly path: string
  readonly before: TreeEntry | undefined
  readonly after: TreeEntry | undefined
}

export const SUBMODULE_MODE = '160000'
const ABSENT_MODE = '000000'

// With a fixed date, the same tree on the same parent is always the same commit.
const IDENTITY = {
  GIT_AUTHOR_DATE: '2000-01-01T00:00:00Z',
  GIT_COMMITTER_DATE: '2000-01-01T00:00:00Z',
  GIT_AUTHOR_NAME: 'werk',
  GIT_AUTHOR_EMAIL: 'werk@localhost',
  GIT_COMMITTER_NAME: 'werk',
  GIT_COMMITTER_EMAIL: 'werk@localhost',
}

export async function commitTree(store: ObjectStore, tree: string, parent: string, message: string): Promise<Revision> {
  const commit = await storeGit(store, ['commit-tree', '--no-gpg-sign', '-p', parent, '-m', message, tree], {
    env: IDENTITY,
  })
  return {commit, tree}
}

export function treeOf(store: ObjectStore, commit: string): Promise<string> {
  return recallGit(store, [commit], ['rev-parse', `${commit}^{tree}`])
}

export async function changesBetween(store: ObjectStore, from: string, to: string): Promise<Change[]> {
  if (from === to) return []
  const args = ['diff-tree', '-r', '-z', '--no-renames', '--ignore-submodules=none', from, to]
  const fields = splitNul(await recallGit(store, [from, to], args))
  const entry = (mode = ABSENT_MODE, id = ''): TreeEntry | undefined => (mode === ABSENT_MODE ? undefined : {mode, id})
  const changes: Change[] = []
  for (let at = 0; at < fields.length; at += 2) {
    const [oldMode, newMode, oldId, newId] = fields[at]?.slice(1).split(' ') ?? []
    changes.push({path: fields[at + 1] ?? '', before: entry(oldMode, oldId), after: entry(newMode, newId)})
  }
  return changes
}

export function reversed({path, before, after}: Change): Change {
  return {path, before: after, after: before}
}

/** `tree`, with each path set to what it is after its change. */
export async function withChanges(store: ObjectStore, tree: string, changes: readonly Change[]): Promise<string> {
  if (changes.length === 0) return tree
  using scratch = scratchIndex(store)
  await storeGit(store, ['read-tree', tree], scratch)
  await storeGit(store, ['update-index', '-z', '--index-info'], {...scratch, input: indexInfo(changes)})
  return await storeGit(store, ['write-tree', '--missing-ok'], scratch)
}

/** The input for `git update-index -z --index-info`. Deletions go first, so a file can give way to a folder. */
export function indexInfo(changes: readonly Change[]): string {
  const deletions = changes.flatMap(({path, before, after}) => (after ? [] : [`0 ${before?.id}\t${path}`]))
  const writes = changes.flatMap(({path, after}) => (after ? [`${after.mode} ${after.id}\t${path}`] : []))
  return joinNul([...deletions, ...writes])
}

export type Merge = {readonly tree: string} | {readonly conflicts: readonly string[]}

/** Carries the change from one tree to another over to a third, as a cherry-pick would. All three are tree ids. */
export async function carryOver(
  store: ObjectStore,
  {from, to, onto}: {readonly from: string; readonly to: string; readonly onto: string},
): Promise<Merge> {
  if (onto === from) return {tree: to}
  const root = await storeGit(store, ['commit-tree', '--no-gpg-sign', '-m', 'from', from], {env: IDENTITY})
  const [ours, theirs] = await Promise.all([commitTree(store, onto, root, 'side'), commitTree(store, to, root, 'side')])
  return mergeCommits(store, ours.commit, theirs.commit)
}

export async function mergeCommits(store: ObjectStore, ours: string, theirs: string): Promise<Merge> {
  const args = ['merge-tree', '--write-tree', '-z', '--name-only', '--no-messages', ours, theirs]
  const {exit, stdout} = await runStoreGit(store, args, {answers: [1]})
  const [tree = '', ...conflicts] = splitNul(stdout.toString())
  return exit === 0 ? {tree} : {conflicts}
}

export function readBlob(store: ObjectStore, id: string): Promise<string> {
  return storeGit(store, ['cat-file', 'blob', id])
}

export function writeBlob(store: ObjectStore, content: string): Promise<string> {
  return storeGit(store, ['hash-object', '-w', '--stdin'], {input: content})
}

export async function pathsIn(store: ObjectStore, tree: string): Promise<string[]> {
  return splitNul(await recallGit(store, [tree], ['ls-tree', '-r', '-z', '--name-only', tree]))
}

/** Every file of a tree, with git's line for it: its mode, its kind and its id, and then the path. */
export async function entriesIn(store: ObjectStore, tree: string): Promise<{path: string; line: string}[]> {
  const lines = splitNul(await storeGit(store, ['ls-tree', '-r', '-z', tree]))
  return lines.map((line) => ({line, path: line.slice(line.indexOf('\t') + 1)}))
}

/** The files of a tree, among `pathspecs`, in which an extended regular expression matches a line. */
export async function pathsMatching(
  store: ObjectStore,
  tree: string,
  pattern: string,
  pathspecs: readonly string[],
): Promise<string[]> {
  const args = ['grep', '-lzIE', '--no-color', '--no-recurse-submodules', '-e', pattern, tree, '--', ...pathspecs]
  return splitNul(await storeGit(store, args, {answers: [1]})).map((found) => found.slice(tree.length + 1))
}

/** Each place in the text files of a tree where one of these texts stands. */
export async function occurrencesIn(
  store: ObjectStore,
  tree: string,
  texts: readonly string[],
): Promise<{path: string; text: string}[]> {
  const plain = ['--no-color', '--no-line-number', '--no-column', '--no-recurse-submodules']
  const output = await storeGit(store, ['grep', '-ozIF', ...plain, ...texts.flatMap((text) => ['-e', text]), tree], {
    answers: [1],
  })
  return [...output.matchAll(/([^\0]+)\0([^\n]*)\n?/g)].map(([, place = '', text = '']) => ({
    path: place.slice(tree.length + 1),
    text,
  }))
}

export function readFileIn(store: ObjectStore, tree: string, path: string): Promise<string> {
  return readBlob(store, `${tree}:${path}`)
}
