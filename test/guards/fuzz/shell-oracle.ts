import {spawnSync} from 'node:child_process'
import {lstatSync, readdirSync, rmSync, utimesSync} from 'node:fs'
import {join, relative} from 'node:path'
import {UNKNOWN} from '../../../src/engine/globs.ts'
import {Budget} from '../../../src/guards/budget.ts'
import {readScript} from '../../../src/guards/shell/script.ts'
import {isFolderChange} from '../../../src/guards/write.ts'
import {writeFiles} from '../../support/sandbox.ts'
import {FILES} from './shell-grammar.ts'

/** Runs a command in Bash, in `root` made anew. Gives the files that changed, and those that werk did not foresee. */
export function compareWithBash(command, root, read = readScript) {
  rmSync(root, {recursive: true, force: true})
  writeFiles(root, Object.fromEntries(FILES.map((file) => [file, 'a\n'])))
  for (const file of FILES) utimesSync(join(root, file), 1, 1)
  const env = {PATH: process.env.PATH, HOME: root, LANG: 'C.UTF-8'}
  const {writes} = read(command, root, {env, budget: new Budget(), isWatched: () => true})
  const foreseen = writes
    .filter((write) => !isFolderChange(write))
    // What is unknown may be empty, and then takes its slash with it.
    .map(({path}) => path.replaceAll(`${UNKNOWN}/`, UNKNOWN))
    .map((path) => new RegExp(`^${path.split(UNKNOWN).map(RegExp.escape).join('.*')}$`, 's'))

  const before = stampsIn(root)
  spawnSync('bash', ['-c', command], {cwd: root, env, stdio: 'ignore', timeout: 30_000})
  const after = stampsIn(root)
  const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
    (path) => before.get(path) !== after.get(path),
  )
  const missed = changed.filter((path) => !foreseen.some((pattern) => pattern.test(path)))
  return {
    changed,
    missed: missed.map((path) => relative(root, path)),
    isExact: writes.every(({path}) => !path.includes(UNKNOWN)),
  }
}

function stampsIn(folder, stamps = new Map()) {
  if (!lstatSync(folder, {throwIfNoEntry: false})) return stamps
  for (const path of readdirSync(folder).map((name) => join(folder, name))) {
    const stats = lstatSync(path)
    if (stats.isDirectory()) stampsIn(path, stamps)
    else stamps.set(path, `${stats.ino} ${stats.mtimeMs} ${stats.size}`)
  }
  return stamps
}
