// A relative core.hooksPath is looked up in each worktree, and a new one may not have that folder: husky makes it
// only when dependencies are installed. Git then runs no hook at all. So linked worktrees get a folder of werk's,
// whose pre-push is gated, and whose hooks all hand over to the worktree's own.
import {isAbsolute, join} from 'node:path'
import {git} from '../../git/git.ts'
import type {Repo} from '../../git/repo.ts'
import {remove} from '../../store/files.ts'
import {gateDir} from '../receipts.ts'
import {applyEdits} from './edits.ts'
import {withBlock} from './hook-script.ts'

const INCLUDE = 'includeIf.gitdir:./worktrees/.path'
const CONFIG = 'werk/gate/worktrees/config'
const CLIENT_HOOKS = [
  ...['applypatch-msg', 'pre-applypatch', 'post-applypatch', 'pre-commit', 'pre-merge-commit', 'prepare-commit-msg'],
  ...['commit-msg', 'post-commit', 'pre-rebase', 'post-checkout', 'post-merge', 'post-rewrite', 'pre-auto-gc'],
  ...['pre-push', 'sendemail-validate', 'reference-transaction', 'post-index-change'],
]
const HAND_OVER = `#!/bin/sh
hooks=$(git config --local --no-includes --type=path core.hooksPath || echo "$(git rev-parse --git-common-dir)/hooks")
[ ! -x "$hooks/\${0##*/}" ] || exec "$hooks/\${0##*/}" "$@"
`

export async function gateLinkedWorktrees(repo: Repo): Promise<void> {
  const cwd = repo.root
  const hooksPath = await git(['config', '--local', '--type=path', 'core.hooksPath'], {cwd, answers: [1]})
  if (hooksPath === '' || isAbsolute(hooksPath)) return
  const folder = join(gateDir(repo), 'worktrees')
  const scriptOf = (name: string): string => (name === 'pre-push' ? withBlock(HAND_OVER) : HAND_OVER)
  applyEdits(CLIENT_HOOKS.map((name) => ({path: join(folder, name), text: scriptOf(name), isExecutable: true})))
  await git(['config', '--file', join(repo.commonDir, CONFIG), 'core.hooksPath', folder], {cwd})
  await git(['config', '--local', '--add', INCLUDE, CONFIG], {cwd})
}

export async function releaseLinkedWorktrees(repo: Repo): Promise<void> {
  // Of a repository that it refuses, `git config` says only that there is none.
  await git(['rev-parse', '--git-dir'], {cwd: repo.root})
  await git(['config', '--local', '--unset-all', '--fixed-value', INCLUDE, CONFIG], {cwd: repo.root, answers: [5]})
  remove(join(gateDir(repo), 'worktrees'))
}
