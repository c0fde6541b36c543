// The folder that a cell works in: empty, or a fresh repository that holds its case's fixture.

import {constants, cpSync, mkdirSync} from 'node:fs'
import {basename, join} from 'node:path'
import {createRepo} from '../git/create-repo.ts'
import {runGit, splitNul} from '../git/git.ts'
import {alternateLine} from '../git/object-store.ts'
import {TOOL_DROPPINGS} from '../git/snapshot.ts'
import {killStraysIn} from '../process/strays.ts'
import {remove, writeAtomically} from '../store/files.ts'
import {makeTempDir} from '../store/temp.ts'
import {holdsResults} from './fingerprint.ts'
import type {Case} from './matrix.ts'

export interface Workspace extends AsyncDisposable {
  readonly root: string
  /** Beside `root`, for what werk keeps of its own. */
  readonly scratch: string
}

export interface Work {
  readonly paths: readonly string[]
  readonly patch: Buffer
}

/** Its name tells the model nothing of its arm. It starts as a copy of `template`, if there is one. */
export function openWorkspace(template?: string): Workspace {
  const scratch = makeTempDir()
  const root = join(scratch, 'project')
  mkdirSync(root)
  if (template !== undefined) copy(template, root)
  const close = async (): Promise<void> => {
    killStraysIn(root)
    remove(scratch)
  }
  return {root, scratch, [Symbol.asyncDispose]: close}
}

/** A case with a fixture or with checks works in a repository, which is made once and copied for each cell. */
export function needsTemplate({fixture, checks, protect}: Case): boolean {
  return fixture !== undefined || checks.length + protect.length > 0
}

export async function fillTemplate({root}: Workspace, {fixture}: Case): Promise<void> {
  if (fixture !== undefined) copy(fixture, root, (path) => basename(path) !== '.git' && !holdsResults(path))
  await createRepo(root, 'Start')
}

/** What a cell changed. Git reads the template's repository, since the cell could have configured its own. */
export async function workOf({root, scratch}: Workspace, template: string): Promise<Work> {
  killStraysIn(root)
  const [gitDir, objects, excludes] = [join(template, '.git'), join(scratch, 'objects'), join(scratch, 'excludes')]
  writeAtomically(join(objects, 'info/alternates'), `${alternateLine(join(gitDir, 'objects'))}\n`)
  writeAtomically(excludes, TOOL_DROPPINGS.join('\n'))
  const env = {
    ...{GIT_DIR: gitDir, GIT_WORK_TREE: root, GIT_INDEX_FILE: join(scratch, 'index'), GIT_OBJECT_DIRECTORY: objects},
    ...{GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1'},
  }
  const git = async (args: readonly string[], answers: readonly number[] = []): Promise<Buffer> => {
    const settings = [
      `core.excludesFile=${excludes}`,
      'core.ignoreCase=false',
      'core.symlinks=true',
      'core.fileMode=true',
    ]
    return (await runGit([...settings.flatMap((each) => ['-c', each]), ...args], {cwd: scratch, env, answers})).stdout
  }
  await git(['read-tree', 'HEAD'])
  // It passes over a nested repository that has no commit, and then exits with 1.
  await git(['add', '--all', '--ignore-errors'], [1])
  const diff = ['diff', '--cached', '--no-renames']
  const [names, patch] = await Promise.all([git([...diff, '--name-only', '-z']), git([...diff, '--binary'])])
  return {paths: splitNul(names.toString()), patch}
}

function copy(from: string, to: string, filter?: (path: string) => boolean): void {
  cpSync(from, to, {recursive: true, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE, ...(filter && {filter})})
}
