import {childEnv} from '../engine/process/environment.ts'

const TIMEOUT_MS = 5000
const MAX_OUTPUT_BYTES = 64 * 1024 * 1024

/** What `git ls-files` lists below `folder`, relative to it. Undefined outside a repository. */
export function listedByGit(folder: string, args: readonly string[]): string[] | undefined {
  return askGit(folder, ['ls-files', '-z', ...args])
}

/** Those of `paths` that git ignores in the checkout at `root`. */
export function ignoredByGit(root: string, paths: readonly string[]): string[] {
  // With "./" before it, no name is read as pathspec magic.
  const ignored = askGit(root, ['check-ignore', '-z', '--stdin'], paths.map((path) => `./${path}\0`).join('')) ?? []
  return ignored.map((path) => path.slice(2))
}

function askGit(cwd: string, args: readonly string[], input?: string): string[] | undefined {
  return answerOfGit(cwd, args, input)?.split('\0').slice(0, -1)
}

/** Undefined if git fails. Few calls need it, so its launcher is loaded here. */
export function answerOfGit(cwd: string, args: readonly string[], input = ''): string | undefined {
  const {spawnSync} = process.getBuiltinModule('node:child_process')
  // An agent can write the repository's config, and core.fsmonitor is a command.
  const {status, stdout, error} = spawnSync('git', ['-c', 'core.fsmonitor=false', ...args], {
    cwd,
    input,
    env: childEnv(),
    encoding: 'utf8',
    timeout: TIMEOUT_MS,
    maxBuffer: MAX_OUTPUT_BYTES,
  })
  if (error !== undefined && status === null) throw error
  return status === 0 ? stdout : undefined
}
