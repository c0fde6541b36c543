import {existsSync, readFileSync, realpathSync, statSync} from 'node:fs'
import {dirname, join, resolve} from 'node:path'
import {WerkError} from '../errors.ts'

/** A checkout. All paths are absolute and free of links. */
export interface Repo {
  readonly root: string
  /** This checkout's own git directory: HEAD and the index. */
  readonly gitDir: string
  /** The git directory that all linked worktrees share: objects, refs and config. */
  readonly commonDir: string
}

/** Finds the checkout that holds `folder`. It starts no process, so a command that only reads stays quick. */
export function findRepo(folder: string): Repo | undefined {
  for (let root = realpathSync(folder); ; root = dirname(root)) {
    const gitDir = gitDirAt(root)
    if (gitDir !== undefined) {
      const pointer = join(gitDir, 'commondir')
      const commonDir = existsSync(pointer)
        ? realpathSync(resolve(gitDir, readFileSync(pointer, 'utf8').trim()))
        : gitDir
      return {root, gitDir, commonDir}
    }
    if (root === dirname(root)) return undefined
  }
}

export function openRepo(folder: string): Repo {
  const repo = findRepo(folder)
  if (repo !== undefined) return repo
  if (['HEAD', 'objects', 'refs'].every((name) => existsSync(join(folder, name)))) {
    throw new WerkError(`${folder} is a bare repository, and has no files to work on`, {
      code: 'no-repository',
      hint: 'Change to a clone or a worktree of it.',
    })
  }
  throw new WerkError(`${folder} is not inside a git repository`, {
    code: 'no-repository',
    hint: 'Change to your project, or make this folder a repository with: git init',
  })
}

/** Where werk keeps what belongs to the repository but not in its working tree. */
export function werkDir(repo: Repo): string {
  return join(repo.commonDir, 'werk')
}

/** A lock that all worktrees of the repository share. */
export function lockPath(repo: Repo, name: string): string {
  return join(werkDir(repo), 'locks', name)
}

function gitDirAt(root: string): string | undefined {
  const dotGit = join(root, '.git')
  const stats = statSync(dotGit, {throwIfNoEntry: false})
  if (stats === undefined) return undefined
  const gitDir = stats.isFile()
    ? resolve(
        root,
        readFileSync(dotGit, 'utf8')
          .replace(/^gitdir: /, '')
          .trim(),
      )
    : dotGit
  return existsSync(join(gitDir, 'HEAD')) ? realpathSync(gitDir) : undefined
}
