import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {git} from '../../git/git.ts'
import {currentRef, objectNamed} from '../../git/head.ts'
import type {ObjectStore} from '../../git/object-store.ts'
import {findRepo, type Repo} from '../../git/repo.ts'
import {snapshot} from '../../git/snapshot.ts'
import {
  applyTransition,
  checkGitLocks,
  handOver,
  lockCheckout,
  type Move,
  type Survey,
  surveyFiles,
} from '../../git/transition.ts'
import {carryOver, treeOf} from '../../git/trees.ts'
import {indexMove} from '../../plan/land/commit.ts'
import {keepOutOfGit, runDir} from '../../plan/record/runs.ts'
import {ignoreFolder, readText} from '../../store/files.ts'
import {someOf} from '../../words.ts'
import type {State} from '../record/state.ts'
import {Halted, type Session} from './session.ts'

type Underway = NonNullable<State['underway']>

const AGAIN = 'Commit those changes or put them aside, then run the same command again.'

/**
 * Moves a branch forward, unless someone else has moved it first. Says whether it did. Where the branch is checked out,
 * the files and the index go along, and all that is uncommitted there stays.
 */
export async function moveBranch(session: Session, branch: string, head: Move): Promise<boolean> {
  const {run, pool, signal} = session
  const ref = `refs/heads/${branch}`
  if (head.from === head.to) return true
  const repo = await checkoutOf(run.repo, ref)
  if (repo === undefined) {
    await handOver(pool.store, head)
    if ((await commitAt(run.repo, branch)) !== head.from) return false
    await git(['update-ref', '-m', `werk plan run ${run.id}`, ref, head.to, head.from], {cwd: run.repo.root})
    return true
  }

  using _lock = await lockCheckout(repo, signal)
  const store = {...pool.store, repo}
  const now = await snapshot(store)
  if (now.head !== head.from || (await currentRef(repo)) !== ref) return false
  const trees = {from: await treeOf(store, head.from), to: await treeOf(store, head.to)}
  const inTheWay = (paths: readonly string[]): Halted => {
    const reason = `${branch} is checked out in ${repo.root}, and cannot move without losing what you have in ${someOf(paths)}.`
    return new Halted({kind: 'needs-person', reason, hint: AGAIN})
  }
  const merge = await carryOver(store, {...trees, onto: now.tree})
  if ('conflicts' in merge) throw inTheWay(merge.conflicts)
  const files = {from: now.tree, to: merge.tree}
  const underway = {root: repo.root, ref, files, index: await indexMove(store, trees, AGAIN), head}
  checkGitLocks(store)
  const survey = await surveyFiles(store, files)
  if (survey.obstacles.length > 0) throw inTheWay(survey.obstacles)
  session.save({underway})
  await carryOut(session, store, underway, survey)
  return true
}

/** Finishes the move of a checkout that a crash cut short. */
export async function finishMove(session: Session): Promise<void> {
  const {underway} = session.run.state
  const repo = underway && existsSync(underway.root) ? findRepo(underway.root) : undefined
  if (underway === undefined || repo === undefined) return session.save({underway: undefined})
  using _lock = await lockCheckout(repo, session.signal)
  const store = {...session.pool.store, repo}
  const survey = await surveyFiles(store, underway.files)
  const branch = underway.ref.slice('refs/heads/'.length)
  // The branch moves last. If it has moved, the rest is done or a person has taken over.
  const isOver = (await commitAt(repo, branch)) !== underway.head.from
  if (isOver || survey.done === 0) return session.save({underway: undefined})
  const isThere = (await currentRef(repo)) === underway.ref
  if (!isThere || survey.obstacles.length > 0) {
    const since = isThere ? `${someOf(survey.obstacles)} changed` : 'another branch was checked out'
    const reason = `The move of ${branch} in ${repo.root} was cut short, and ${since} since.`
    throw new Halted({kind: 'needs-person', reason, hint: 'Put that back as it was, then run the same command again.'})
  }
  checkGitLocks(store)
  await carryOut(session, store, underway, survey)
}

/** The commit of a branch, or "" if there is no such branch. */
export function commitAt(repo: Repo, branch: string): Promise<string> {
  return objectNamed(repo, `refs/heads/${branch}^{commit}`)
}

async function carryOut(
  {run, save}: Session,
  store: ObjectStore,
  underway: Underway,
  {pending}: Survey,
): Promise<void> {
  // Inside that working tree, because a rename cannot cross file systems.
  const dir = runDir(store.repo, run.id)
  keepOutOfGit(store.repo)
  ignoreFolder(dir)
  await applyTransition(store, underway, {pending, staging: join(dir, 'staging'), message: `werk plan run ${run.id}`})
  save({underway: undefined})
}

/** The worktree that has a branch checked out. One that is rebasing it counts, though its HEAD is detached meanwhile. */
async function checkoutOf({root}: Repo, ref: string): Promise<Repo | undefined> {
  const listing = await git(['worktree', 'list', '--porcelain', '-z'], {cwd: root})
  for (const [first = '', ...facts] of listing.split('\0\0').map((entry) => entry.split('\0'))) {
    const path = first.slice('worktree '.length)
    const repo = existsSync(path) ? findRepo(path) : undefined
    if (repo === undefined) continue
    const rebased = ['rebase-merge', 'rebase-apply'].map((name) =>
      readText(join(repo.gitDir, name, 'head-name'))?.trim(),
    )
    if (facts.includes(`branch ${ref}`) || rebased.includes(ref)) return repo
  }
  return undefined
}
