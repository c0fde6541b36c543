import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {EXIT, WerkError} from '../errors.ts'
import {git, OLDEST_GIT} from './git.ts'
import type {Repo} from './repo.ts'
import type {Revision} from './trees.ts'

const UNFINISHED_OPERATIONS = {
  'rebase-merge': 'rebase',
  'rebase-apply/applying': 'am',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
}

let version: string | undefined

/** The commit at HEAD of a checkout that werk can work from: it has one, and is not in the middle of something. */
export async function settledHead(repo: Repo): Promise<string> {
  for (const [file, operation] of Object.entries(UNFINISHED_OPERATIONS)) {
    if (!existsSync(join(repo.gitDir, file))) continue
    throw new WerkError(`A git ${operation} is in progress in ${repo.root}`, {
      code: 'operation-in-progress',
      hint: `Finish it with "git ${operation} --continue", or give it up with "git ${operation} --abort".`,
    })
  }
  const [head] = await Promise.all([objectNamed(repo, 'HEAD^{commit}'), gitVersion(repo.root)])
  if (head !== '') return head
  throw new WerkError(`The repository at ${repo.root} has no commits`, {
    code: 'no-commits',
    hint: 'To make the first one, run: git commit --allow-empty -m "First commit"',
  })
}

/** The version of git, which must be new enough. */
export async function gitVersion(cwd: string): Promise<string> {
  version ??= /\d+(?:\.\d+)+/.exec(await git(['version'], {cwd}))?.[0] ?? '0'
  const [major = 0, minor = 0] = version.split('.').map(Number)
  const [oldestMajor = 0, oldestMinor = 0] = OLDEST_GIT.split('.').map(Number)
  if (major > oldestMajor || (major === oldestMajor && minor >= oldestMinor)) return version
  const hint = `Install git ${OLDEST_GIT} or newer.`
  throw new WerkError(`git ${version} is too old for werk`, {code: 'old-git', hint, exit: EXIT.unmeasured})
}

/** The full name of the branch that is checked out, or HEAD if none is. */
export async function currentRef({root}: Repo): Promise<string> {
  return (await git(['symbolic-ref', '--quiet', 'HEAD'], {cwd: root, answers: [1]})) || 'HEAD'
}

/** The id of what a name such as `main^{tree}` stands for, or "" if there is no such thing. */
export function objectNamed({root}: Repo, name: string): Promise<string> {
  return git(['rev-parse', '--quiet', '--verify', '--end-of-options', name], {cwd: root, answers: [1]})
}

/** The commit that a person has named. */
export async function commitNamed(repo: Repo, name: string): Promise<Revision> {
  const [commit, tree] = await Promise.all([objectNamed(repo, `${name}^{commit}`), objectNamed(repo, `${name}^{tree}`)])
  if (commit !== '') return {commit, tree}
  throw new WerkError(`"${name}" is not a commit`, {code: 'no-such-commit', hint: 'Name a branch, a tag or a commit.'})
}
