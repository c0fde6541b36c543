import {WerkError} from '../../errors.ts'
import {git} from '../../git/git.ts'
import type {Repo} from '../../git/repo.ts'
import {mainCheckout, rootProject} from '../../project/project.ts'
import {remove, writeAtomically} from '../../store/files.ts'
import {isWithin, resolveLinks} from '../../store/links.ts'
import {applyEdits} from './edits.ts'
import {addingEdits, hookFileIn, removingEdits} from './hook-file.ts'
import {EXECUTABLE_SETTING} from './hook-script.ts'
import {lefthookEdits} from './lefthook.ts'
import {markerOf} from './marker.ts'
import {gateLinkedWorktrees, releaseLinkedWorktrees} from './worktree-hooks.ts'

export interface Installation {
  readonly installed: boolean
  readonly hook: string
  readonly changed: readonly string[]
  /** Those of them that lie in the working tree. Colleagues get them once they are committed. */
  readonly toCommit: readonly string[]
}

/** Puts the gate before whatever the pre-push hook does already. Doing it again changes nothing. */
export async function installGate(repo: Repo): Promise<Installation> {
  await releaseLinkedWorktrees(repo)
  const hooksDir = await hooksDirOf(repo)
  const changed = applyEdits([
    ...addingEdits(hooksDir, {isShared: isShared(repo, hooksDir)}),
    ...lefthookEdits(repo.root, {isRemoval: false}),
  ])
  await git(['config', '--local', EXECUTABLE_SETTING, process.execPath], {cwd: repo.root})
  await gateLinkedWorktrees(repo)
  writeAtomically(markerOf(rootProject(repo)), `${JSON.stringify({version: 1})}\n`)
  return summary(repo, hooksDir, changed, true)
}

/** Leaves the hook as it was before. */
export async function removeGate(repo: Repo): Promise<Installation> {
  await releaseLinkedWorktrees(repo)
  const hooksDir = await hooksDirOf(repo)
  // In a folder that other repositories share, the block is theirs too. Without the marker it does nothing here.
  const changed = applyEdits([
    ...(isShared(repo, hooksDir) ? [] : removingEdits(hooksDir)),
    ...lefthookEdits(repo.root, {isRemoval: true}),
  ])
  await git(['config', '--local', '--unset', EXECUTABLE_SETTING], {cwd: repo.root, answers: [5]})
  remove(markerOf(rootProject(repo)))
  return summary(repo, hooksDir, changed, false)
}

async function hooksDirOf({root}: Repo): Promise<string> {
  const path = await git(['rev-parse', '--path-format=absolute', '--git-path', 'hooks'], {cwd: root})
  if (path !== '/dev/null') return resolveLinks(path).path
  throw new WerkError('Git hooks are switched off here: core.hooksPath is /dev/null', {
    code: 'hooks-off',
    hint: 'To switch them on, run: git config --unset core.hooksPath',
  })
}

function isShared(repo: Repo, hooksDir: string): boolean {
  return ![repo.root, repo.commonDir, mainCheckout(repo)].some((home) => isWithin(hooksDir, home))
}

function summary(repo: Repo, hooksDir: string, changed: readonly string[], installed: boolean): Installation {
  const toCommit = changed.filter((path) => isWithin(path, repo.root) && !isWithin(path, repo.commonDir))
  return {installed, hook: hookFileIn(hooksDir).path, changed, toCommit}
}
