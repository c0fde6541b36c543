// The integration branch. It only ever moves forward, so a commit that a person adds to it is never lost.
import {WerkError} from '../../errors.ts'
import {commitAsUser, messageFor} from '../../git/commit.ts'
import {git} from '../../git/git.ts'
import {runStoreGit, storeGit} from '../../git/object-store.ts'
import {carryOver, changesBetween, type Merge, mergeCommits, type Revision, treeOf} from '../../git/trees.ts'
import {obeyLine} from '../../ledger/landing.ts'
import {obeyBeats} from '../../plan/land/target.ts'
import {someOf} from '../../words.ts'
import type {Node} from '../design/design.ts'
import {resultOf} from '../record/runs.ts'
import {entryOf, type State} from '../record/state.ts'
import {commitAt, moveBranch} from './move-branch.ts'
import {Halted, type Session} from './session.ts'

/** Brings the branch up to the target, and takes back the work that an edit of the design has voided. */
export function openIntegration(session: Session): Promise<void> {
  const {run, pool} = session
  return session.onBranches(async () => {
    const target = await targetOf(session)
    await claimBranch(session, target)
    session.save({start: run.state.start ?? (await targetRevision(session))})
    let tip = await withTarget(session)
    const ahead = new Set((await storeGit(pool.store, ['rev-list', tip.commit, `^${target}`])).split('\n'))
    const merged = []
    for (const entry of run.state.merged) {
      const landed = entry.landed || (!ahead.has(entry.commit) && (await isAncestor(session, entry.commit, target)))
      if (landed || ahead.has(entry.commit)) merged.push({...entry, landed})
    }
    session.save({merged})

    for (const entry of merged.filter(({node, key, landed}) => !landed && key !== run.keys.get(node)).reverse()) {
      const {node, work} = entry
      const merge = await carryOver(pool.store, {from: work.to, to: work.from, onto: tip.tree})
      if ('conflicts' in merge) requireLeaveToKeep(session, entry, merge.conflicts)
      const tree = 'tree' in merge ? merge.tree : tip.tree
      const message = messageFor(`Take back ${node}, since its design has changed`, `${run.id} ${node}`)
      if (tree !== tip.tree) tip = await advance(session, tip, {tree, parents: [tip.commit], message})
      session.save({merged: run.state.merged.filter((each) => each !== entry)})
    }
  })
}

/** Puts the work of these nodes on the branch, one commit each, unless it is there. Returns the branch's tip. */
export function integrate(session: Session, nodes: readonly Node[]): Promise<Revision> {
  const {run, pool} = session
  return session.onBranches(async () => {
    let tip = await withTarget(session)
    for (const {id, goal} of nodes) {
      const {work, key = ''} = resultOf(run, id) ?? {}
      if (
        work === undefined ||
        run.state.merged.some((each) => each.node === id && each.key === key && each.work.to === work.to)
      )
        continue
      const remedy = `take back what conflicts, or edit the node so that it is built anew`
      const tree = cleanTree(await carryOver(pool.store, {...work, onto: tip.tree}), `"${id}" cannot be merged`, remedy)
      if (tree === tip.tree) continue
      tip = await advance(
        session,
        tip,
        {tree, parents: [tip.commit], message: messageFor(goal, `${run.id} ${id}`)},
        (commit) => session.save({merged: [...run.state.merged, {node: id, key, commit, work, landed: false}]}),
      )
    }
    return tip
  })
}

/** Fast-forwards the target to a commit that is green. False if the target has a commit that this one lacks. */
export function moveTarget(session: Session, tip: Revision): Promise<boolean> {
  const {run, pool} = session
  return session.onBranches(async () => {
    const from = await targetOf(session)
    if (!(await isAncestor(session, from, tip.commit))) return false
    const paths = (await changesBetween(pool.store, from, tip.commit)).map(({path}) => path)
    obeyBeats(run, paths)
    obeyLine(run.repo, paths)
    session.signal.throwIfAborted()
    if (!(await moveBranch(session, run.design.integration.target, {from, to: tip.commit}))) return false
    session.save({moved: tip.commit, merged: run.state.merged.map((entry) => ({...entry, landed: true}))})
    return true
  })
}

/** A branch of that name may hold work that was given up, which must not reach the target unseen. */
async function claimBranch(session: Session, target: string): Promise<void> {
  const {repo, design, state} = session.run
  const {branch, target: name, preflight} = design.integration
  const found = state.branch === branch ? '' : await commitAt(repo, branch)
  if (found !== '' && entryOf(state.consents, preflight) !== found && !(await isAncestor(session, found, target))) {
    const reason = `${branch} exists, and has commits that are neither on ${name} nor from this run.`
    const hint = 'Approve to build on them. Or else delete that branch, or name another in the design.'
    throw new Halted({kind: 'needs-person', node: preflight, reason, hint, asks: found})
  }
  session.save({branch})
}

/** Voided work that has been built on cannot be taken back without losing that too. */
function requireLeaveToKeep({run}: Session, {node, commit}: State['merged'][number], paths: readonly string[]): void {
  const {branch, preflight} = run.design.integration
  if (entryOf(run.state.consents, preflight) === commit) return
  const reason = `The voided work of "${node}" cannot be taken back, since later commits change ${someOf(paths)}.`
  const hint = `Approve to build on ${branch} as it is. To be rid of that work first, run there: git revert ${commit.slice(0, 12)}`
  throw new Halted({kind: 'needs-person', node: preflight, reason, hint, asks: commit})
}

async function withTarget(session: Session): Promise<Revision> {
  const {run, pool} = session
  const {branch, target: name} = run.design.integration
  const [target, found] = await Promise.all([targetOf(session), commitAt(run.repo, branch)])
  if (found === '') await git(['branch', '--no-track', branch, target], {cwd: run.repo.root})
  const commit = found || target
  const tip = {commit, tree: await treeOf(pool.store, commit)}
  if (await isAncestor(session, target, commit)) {
    if (run.state.tip !== commit) session.save({tip: commit})
    return tip
  }
  if (await isAncestor(session, commit, target))
    return moveTo(session, tip, {commit: target, tree: await treeOf(pool.store, target)})
  const tree = cleanTree(
    await mergeCommits(pool.store, commit, target),
    `${name} cannot be merged`,
    `run: git merge ${name}`,
  )
  return advance(session, tip, {
    tree,
    parents: [commit, target],
    message: messageFor(`Merge ${name} into ${branch}`, run.id),
  })
}

async function advance(
  session: Session,
  tip: Revision,
  next: Parameters<typeof commitAsUser>[1],
  beforeMoving?: (commit: string) => void,
): Promise<Revision> {
  const commit = await commitAsUser(session.pool.store, next)
  beforeMoving?.(commit)
  return moveTo(session, tip, {commit, tree: next.tree})
}

async function moveTo(session: Session, tip: Revision, next: Revision): Promise<Revision> {
  const {branch} = session.run.design.integration
  if (!(await moveBranch(session, branch, {from: tip.commit, to: next.commit})))
    throw new Halted({kind: 'environment', reason: `${branch} was changed while werk was adding to it.`})
  session.save({tip: next.commit})
  return next
}

function cleanTree(merge: Merge, what: string, remedy: string): string {
  if ('tree' in merge) return merge.tree
  const reason = `${what}: there is a conflict in ${someOf(merge.conflicts)}.`
  throw new Halted({kind: 'script', reason, hint: `On the integration branch, ${remedy}`})
}

export async function targetRevision(session: Session): Promise<Revision> {
  const commit = await targetOf(session)
  return {commit, tree: await treeOf(session.pool.store, commit)}
}

async function targetOf({run}: Session): Promise<string> {
  const {target} = run.design.integration
  const commit = await commitAt(run.repo, target)
  if (commit !== '') return commit
  const hint = 'Create it, or correct integration.target in the design.'
  throw new WerkError(`The design's target is ${target}, and there is no such branch`, {code: 'no-target', hint})
}

async function isAncestor({pool}: Session, ancestor: string, commit: string): Promise<boolean> {
  if (ancestor === commit) return true
  return (await runStoreGit(pool.store, ['merge-base', '--is-ancestor', ancestor, commit], {answers: [1]})).exit === 0
}
