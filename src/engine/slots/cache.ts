import {accessSync, constants, mkdirSync, realpathSync} from 'node:fs'
import {homedir} from 'node:os'
import {basename, delimiter, dirname, join, resolve} from 'node:path'
import {EXIT, type ExitCode, messageOf, WerkError} from '../errors.ts'
import type {Repo} from '../git/repo.ts'
import {sha256} from '../store/hash.ts'

export function cacheDir(): string {
  const {WERK_CACHE_DIR, XDG_CACHE_HOME} = process.env
  const usual = join(homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache')
  return resolve(WERK_CACHE_DIR || join(XDG_CACHE_HOME || usual, 'werk'))
}

export function allPoolsDir(): string {
  return join(cacheDir(), 'slots')
}

/** The name that a repository's checkouts have: the same for all its worktrees, and never hidden. */
export function projectName({commonDir}: Repo): string {
  const folder = basename(commonDir).startsWith('.') ? dirname(commonDir) : commonDir
  return (
    basename(folder)
      .replace(/[^\w.-]+/g, '-')
      .replace(/^[.-]+/, '') || 'project'
  )
}

/** The folder that holds a repository's slots. */
export function poolDirOf(repo: Repo): string {
  return join(allPoolsDir(), `${projectName(repo)}-${sha256(repo.commonDir).slice(0, 8)}`)
}

/** Makes that folder, and returns its path without links. */
export function makePoolDir(repo: Repo): string {
  const dir = poolDirOf(repo)
  // Test runners would crawl slots inside the repository, and Claude Code refuses to write below these two names.
  if (dir.startsWith(`${repo.root}/`) || /\/\.(?:git|claude)\//.test(dir))
    throw unfitCache('That folder is inside the repository, or below a .git or .claude folder.')
  // A slot's tools and modules would be passed over for the user's, and checks would measure the wrong code.
  if (dir.includes(delimiter)) throw unfitCache(`A folder with "${delimiter}" in its path cannot be on PATH.`)
  try {
    mkdirSync(dir, {recursive: true, mode: 0o700})
    accessSync(dir, constants.W_OK)
  } catch (error) {
    throw unfitCache(messageOf(error), EXIT.unmeasured)
  }
  return realpathSync(dir)
}

function unfitCache(reason: string, exit: ExitCode = EXIT.usage): WerkError {
  const hint = 'Set WERK_CACHE_DIR to a folder somewhere else.'
  return new WerkError(`werk cannot keep its slots in ${cacheDir()}`, {code: 'bad-cache-dir', reason, hint, exit})
}
