// Tells whether the working tree stayed as it was while the stages ran.
import {lstatSync} from 'node:fs'
import {git, splitNul} from '../git/git.ts'
import {statOf} from '../store/links.ts'
import {isDropping, readWorkingTree, type Scratch, type WorkingTree} from './working-tree.ts'

// A file's times come from a coarse clock, which may lag this far behind.
const TICK_MS = 10

/** The files that were written, added or removed since `startedAt`. Content would not show a change that was undone. */
export async function writtenSince(scratch: Scratch, before: WorkingTree, startedAt: number): Promise<string[]> {
  const {root} = scratch.repo
  // Git looks for new files while this process looks at the old ones.
  const listing = git(['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {cwd: root})
  const absentBefore = new Set(before.hiddenEdits)
  const submodules: string[] = []
  const touched = before.files.filter((file) => {
    const stats = statOf(`${root}/${file}`, lstatSync)
    // A sparse checkout leaves files out, and a name that is not UTF-8 has been read wrongly.
    if (stats === undefined) return !absentBefore.has(file) && !file.includes('\ufffd')
    if (stats.isDirectory()) submodules.push(file)
    return !stats.isDirectory() && stats.ctimeMs >= startedAt - TICK_MS
  })
  const known = new Set(before.files)
  const isNew = (file: string): boolean =>
    !known.has(file) && !file.endsWith('/') && !isDropping(file) && statOf(`${root}/${file}`, lstatSync) !== undefined
  const written = [...touched, ...splitNul(await listing).filter(isNew)]
  if (written.length > 0 || submodules.length === 0) return written

  const after = await readWorkingTree(scratch)
  return after.tree === before.tree
    ? after.dirtySubmodules.filter((path) => !before.dirtySubmodules.includes(path))
    : submodules
}
