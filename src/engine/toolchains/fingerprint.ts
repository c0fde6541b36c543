// Tells whether the installed toolchain is still the same, without starting any of it.
import {readdirSync, realpathSync, statSync} from 'node:fs'
import {homedir} from 'node:os'
import {delimiter, dirname, join, resolve} from 'node:path'
import {findProgram} from '../process/environment.ts'
import {sha256} from '../store/hash.ts'

/** What version managers go by. Their shims stay the same when the version behind them changes. */
const VERSION_MANAGERS = ['~/.tool-versions', '~/.config/mise/config.toml', '~/.volta/tools/user/platform.json']

export interface Toolchain {
  readonly programs: readonly string[]
  readonly variables: readonly string[]
  /** Stands for what those names meant in the environment. */
  readonly chosen: string
  /** Absolute. A `*` stands for part of one name. */
  readonly paths: readonly string[]
  /** Stands for what was at those paths. */
  readonly installed: string
}

export function fingerprint(root: string, given: Pick<Toolchain, 'programs' | 'variables' | 'paths'>): Toolchain {
  const programs = [...new Set(given.programs)].sort()
  const variables = [...new Set(given.variables)].sort()
  const found = locate(programs).filter((path) => path !== undefined)
  const libraries = found
    .filter((path) => /\/python[\d.]*$/.test(path))
    .map((path) => join(dirname(path), '../lib/*/site-packages'))
  const listed = [...given.paths, ...VERSION_MANAGERS].map((path) => resolve(root, path.replace(/^~/, homedir())))
  const paths = [...new Set([...found, ...libraries, ...listed])]
  return {programs, variables, chosen: choiceOf({programs, variables}), paths, installed: stampOf(paths)}
}

/** Whether nothing has been upgraded, installed or removed since. */
export function isStillInstalled({paths, installed}: Toolchain): boolean {
  return stampOf(paths) === installed
}

/** Whether this process's PATH and variables still lead to it. */
export function isStillChosen(toolchain: Toolchain): boolean {
  return choiceOf(toolchain) === toolchain.chosen
}

function locate(programs: readonly string[]): (string | undefined)[] {
  // husky and `npm run` put the project's own programs first. Those count among its dependencies.
  const folders = (process.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => !/(?:^|\/)node_modules\/\.bin$/.test(folder))
  return programs.map((name) => findProgram(name, folders.join(delimiter)))
}

function choiceOf({programs, variables}: Pick<Toolchain, 'programs' | 'variables'>): string {
  const real = locate(programs).map((path) => path && realpathSync(path))
  return sha256(JSON.stringify([real, variables.map((name) => process.env[name])]))
}

function stampOf(patterns: readonly string[]): string {
  const stamps = patterns.flatMap(expand).map((path) => {
    const stats = orNothing(() => statSync(path, {throwIfNoEntry: false}))
    // A folder's own times change whenever a tool puts a cache in it.
    if (stats?.isDirectory()) return `${path} ${visibleNames(path).join('/')}`
    return stats === undefined ? '' : `${path} ${stats.ino} ${stats.size} ${stats.mtimeMs}`
  })
  return sha256(stamps.filter(Boolean).join('\n'))
}

function expand(pattern: string): string[] {
  const [, folder, start = '', rest = ''] = /^([^*]*)\/([^/*]*)\*(.*)$/s.exec(pattern) ?? []
  if (folder === undefined) return [pattern]
  const names = visibleNames(folder).filter((name) => name.startsWith(start) && !name.includes('*'))
  return names.flatMap((name) => expand(`${folder}/${name}${rest}`))
}

function visibleNames(folder: string): string[] {
  const names = orNothing(() => readdirSync(folder)) ?? []
  return names.filter((name) => !name.startsWith('.') && name !== '__pycache__').sort()
}

/** What cannot be read is not there for a stage either. */
function orNothing<T>(read: () => T): T | undefined {
  try {
    return read()
  } catch {
    return undefined
  }
}
