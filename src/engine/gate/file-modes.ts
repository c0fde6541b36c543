import {closeSync, constants, lstatSync, openSync, readSync, type Stats} from 'node:fs'
import {join} from 'node:path'
import {git, splitNul} from '../git/git.ts'
import {storeGit} from '../git/object-store.ts'
import {statOf} from '../store/links.ts'
import type {Scratch, WorkingTree} from './working-tree.ts'

/** Under core.fileMode=false, the scripts that can be started in the checkout and not in a clone. */
export async function executableOnlyHere(scratch: Scratch, working: WorkingTree): Promise<string[]> {
  const {root} = scratch.repo
  if ((await git(['config', '--type=bool', 'core.fileMode'], {cwd: root, answers: [1]})) !== 'false') return []
  const tree = await working.stored()
  const executables = splitNul(await storeGit(scratch.store(), ['ls-tree', '-r', '-z', tree]))
    .flatMap((entry) => (entry.startsWith('100644') ? entry.slice(entry.indexOf('\t') + 1) : []))
    .filter((path) => isExecutable(statOf(join(root, path), lstatSync)))
  // Some file systems show every file as executable.
  return executables.filter((path) => path.endsWith('.sh') || startsWithShebang(join(root, path)))
}

function isExecutable(stats: Stats | undefined): boolean {
  return stats?.isFile() === true && (stats.mode & constants.S_IXUSR) !== 0
}

function startsWithShebang(file: string): boolean {
  const start = Buffer.alloc(2)
  const descriptor = openSync(file, 'r')
  try {
    readSync(descriptor, start)
  } finally {
    closeSync(descriptor)
  }
  return start.toString() === '#!'
}
