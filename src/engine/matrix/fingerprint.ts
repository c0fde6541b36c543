import {readdirSync, readFileSync, readlinkSync, realpathSync} from 'node:fs'
import {join, relative} from 'node:path'
import {WerkError} from '../errors.ts'
import {TOOL_DROPPINGS} from '../git/snapshot.ts'
import {RUNS_FOLDER} from '../plan/record/folder.ts'
import {sha256} from '../store/hash.ts'
import {isWithin, statOf} from '../store/links.ts'
import type {Matrix} from './matrix.ts'
import {SWEEP_FILE} from './sweep.ts'

const MOST_FILES = 50_000
const MOST_BYTES = 2 ** 30
const NOBODYS_WORK = new Set(['.git', ...TOOL_DROPPINGS.map((name) => name.replace(/\/$/, ''))])

/**
 * A hash of all that a cell's outcome depends on, the files of plugins and fixtures included. Cells are comparable,
 * and belong to one sweep, while it stays the same. The repeats and the limits are no part of it.
 */
export function fingerprintOf({file, cases, models, states, conditions}: Matrix): string {
  const folders = [
    ...cases.flatMap(({fixture}) => fixture ?? []),
    ...states.flatMap(({plugins}) => plugins.map(({dir}) => dir)),
  ]
  const contents = [...new Set(folders)].map((folder) => hashOfFolder(folder, file))
  const arms = states.map(({id, plugins}) => [id, plugins.map(({dir}) => dir)])
  return sha256(JSON.stringify([cases, models, arms, conditions, contents]))
}

/** Whether this is a folder of results. A plugin or a fixture may be the very folder that werk is run in. */
export function holdsResults(path: string): boolean {
  return path.endsWith(`/${RUNS_FOLDER}`) || statOf(join(path, SWEEP_FILE)) !== undefined
}

function hashOfFolder(root: string, matrixFile: string): string {
  const lines: string[] = []
  let bytes = 0
  const folders = [root]
  const followed = new Set<string>()
  for (const folder of folders) {
    for (const entry of readdirSync(folder, {withFileTypes: true})) {
      const path = join(folder, entry.name)
      if (NOBODYS_WORK.has(entry.name) || path === matrixFile) continue
      if (entry.isDirectory() && !holdsResults(path)) folders.push(path)
      const stats = statOf(path)
      // Plugins share skills through links. What lies within the root is counted where it is.
      const target = entry.isSymbolicLink() && stats?.isDirectory() ? realpathSync(path) : undefined
      if (target !== undefined && !isWithin(target, root) && !isWithin(root, target) && !followed.has(target)) {
        followed.add(target)
        folders.push(path)
      }
      bytes += stats?.isFile() ? stats.size : 0
      if (bytes > MOST_BYTES || lines.length + folders.length > MOST_FILES) throw tooLarge(root)
      if (stats?.isFile()) lines.push(`${relative(root, path)} ${stats.mode & 0o100} ${sha256(readFileSync(path))}`)
      else if (entry.isSymbolicLink()) lines.push(`${relative(root, path)} -> ${readlinkSync(path)}`)
    }
  }
  return sha256(lines.sort().join('\n'))
}

function tooLarge(folder: string): WerkError {
  return new WerkError(`${folder} holds more than ${MOST_FILES} files or 1 GB`, {
    code: 'too-large',
    hint: 'Name a folder that holds only the plugin or the fixture.',
  })
}
