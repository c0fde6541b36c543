import {posix} from 'node:path'
import {badUsage, WerkError} from '../errors.ts'
import {git, splitNul} from '../git/git.ts'
import {type ObjectStore, storeGit} from '../git/object-store.ts'
import type {Repo} from '../git/repo.ts'
import {entriesIn} from '../git/trees.ts'
import {suggestion} from '../suggest.ts'
import type {LineRange} from './find-edits.ts'

const MAIN_BRANCHES = ['origin/HEAD', 'origin/main', 'origin/master', 'main', 'master', 'trunk']
const HUNK = /^@@ -\S+ \+(\d+)(?:,(\d+))? @@/gm
const WHOLE_FILE: readonly LineRange[] = [[1, Number.POSITIVE_INFINITY]]

/** A file to mutate. Its lines are worked out on demand, since most files of a large diff are passed over. */
export interface Target {
  readonly file: string
  readonly blob: string
  /** Someone asked for it, so it is mutated even if its name makes it look like a test. */
  readonly isNamed: boolean
  readonly lines: () => Promise<readonly LineRange[]>
}

export interface Base {
  readonly ref: string
  readonly commit: string
}

/** Where the work on this branch began. On the main branch of a repository without a remote, that is HEAD. */
export async function mergeBase({root}: Repo, typed: string | undefined): Promise<Base> {
  const refs = typed === undefined ? [...MAIN_BRANCHES, 'HEAD'] : [typed]
  const input = refs.map((ref) => `${ref}^{commit}\n`).join('')
  const found = await git(['cat-file', '--batch-check=%(objectname)'], {cwd: root, input})
  const tips = found.split('\n').map((line) => (line.includes(' ') ? '' : line))
  const at = tips.findIndex(Boolean)
  const [ref, tip] = [refs[at], tips[at]]
  if (ref === undefined || tip === undefined) {
    const hint = 'Name a branch, a tag or a commit with --base. To list the branches, run: git branch --all'
    throw new WerkError(`There is no commit "${typed ?? 'HEAD'}"`, {code: 'unknown-base', hint})
  }
  const commit = await git(['merge-base', tip, 'HEAD'], {cwd: root, answers: [1]})
  if (commit !== '') return {ref, commit}
  const hint = 'Name another commit with --base. If the clone is shallow, run: git fetch --unshallow'
  throw new WerkError(`HEAD and ${ref} have no commit in common`, {code: 'no-merge-base', hint})
}

/** The regular files that are new or changed in `to`. Of a renamed file, only the lines that changed count. */
export async function changedTargets(store: ObjectStore, from: string, to: string): Promise<Target[]> {
  const fields = splitNul(
    await storeGit(store, ['diff-tree', '-r', '-z', '--find-renames', '--diff-filter=d', from, to]),
  )
  const targets: Target[] = []
  for (let at = 0; at < fields.length; at++) {
    const [oldMode, mode = '', old = '', blob = '', status = ''] = fields[at]?.split(' ') ?? []
    at += status.startsWith('R') ? 2 : 1
    const lines = async (): Promise<readonly LineRange[]> =>
      oldMode?.startsWith(':100') ? changedLines(store, old, blob) : WHOLE_FILE
    if (mode.startsWith('100') && old !== blob) targets.push({file: fields[at] ?? '', blob, isNamed: false, lines})
  }
  return targets
}

/** Reads `src/price.ts`, `src/price.ts:10` and `src/price.ts:10-40`, as typed in the folder `cwd`. */
export async function namedTargets(
  store: ObjectStore,
  tree: string,
  typed: readonly string[],
  cwd = store.repo.root,
): Promise<Target[]> {
  const files = (await entriesIn(store, tree)).filter(({line}) => line.startsWith('100'))
  const blobs = new Map(files.map(({path, line}) => [path, line.split(/\s/)[2] ?? '']))
  const named = typed.map((word) => {
    const [, path = '', first, last = first] = /^(.*?)(?::(\d+)(?:-(\d+))?)?$/s.exec(word) ?? []
    const file = posix.relative(store.repo.root, posix.resolve(cwd, path))
    if (!blobs.has(file)) {
      const hint = suggestion(file, [...blobs.keys()]) ?? 'Name a source file that git does not ignore, not a folder.'
      throw new WerkError(`There is no file ${file || '.'} in the working tree`, {code: 'unknown-file', hint})
    }
    if (first !== undefined && (Number(first) < 1 || Number(last) < Number(first))) {
      throw badUsage(`${word} names no lines`, `Write the first line and then the last, as in ${path}:10-40`)
    }
    return {file, ranges: first === undefined ? WHOLE_FILE : [[Number(first), Number(last)] as const]}
  })
  return [...Map.groupBy(named, ({file}) => file)].map(([file, parts]) => {
    return {file, blob: blobs.get(file) ?? '', isNamed: true, lines: async () => parts.flatMap(({ranges}) => ranges)}
  })
}

async function changedLines(store: ObjectStore, old: string, blob: string): Promise<LineRange[]> {
  const exact = ['--unified=0', '--inter-hunk-context=0', '--no-color', '--no-ext-diff', '--no-textconv', '--text']
  const patch = await storeGit(store, ['diff', ...exact, '--ignore-space-at-eol', old, blob])
  return [...patch.matchAll(HUNK)]
    .filter(([, , length]) => length !== '0')
    .map(([, first, length = '1']) => [Number(first), Number(first) + Number(length) - 1])
}
