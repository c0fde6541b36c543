import {splitNul} from './git.ts'
import {type ObjectStore, runStoreGit, storeGit} from './object-store.ts'

export interface FileStat {
  readonly path: string
  /** Both are 0 for a binary file. */
  readonly added: number
  readonly removed: number
}

const DIFF = ['-c', 'core.quotePath=false', 'diff-tree', '-r', '--no-renames', '--no-ext-diff', '--no-textconv']

/** The exact bytes that `git apply` turns one tree into the other with. */
export async function exactPatch(store: ObjectStore, from: string, to: string): Promise<Buffer> {
  return (await runStoreGit(store, [...DIFF, '--patch', '--binary', '--full-index', from, to])).stdout
}

/** A patch for reading: renames are shown as such, and binary files are only named. */
export function readablePatch(
  store: ObjectStore,
  from: string,
  to: string,
  paths: readonly string[] = [],
): Promise<string> {
  return storeGit(store, ['--literal-pathspecs', ...DIFF, '--patch', '--find-renames', from, to, '--', ...paths])
}

export async function fileStats(store: ObjectStore, from: string, to: string): Promise<FileStat[]> {
  return splitNul(await storeGit(store, [...DIFF, '--numstat', '-z', from, to])).map((row) => {
    const [added, removed, ...path] = row.split('\t')
    return {path: path.join('\t'), added: Number(added) || 0, removed: Number(removed) || 0}
  })
}

/** A patch, cut into the part for each file. */
export function patchSections(patch: string): string[] {
  return patch.split(/(?<=\n)(?=diff --git )/).filter((section) => section !== '')
}
