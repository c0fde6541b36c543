import {git} from '../../git/git.ts'
import {type ObjectStore, storeGit} from '../../git/object-store.ts'
import {copyOfUserIndex} from '../../git/snapshot.ts'
import type {Move} from '../../git/transition.ts'
import {carryOver} from '../../git/trees.ts'
import {clip} from '../../words.ts'
import type {Run} from '../runs.ts'
import {merged} from './underway.ts'

const LONGEST_SUBJECT = 72

/** Makes the user's commit of a tree, in werk's store. No commit hook runs: one could change what was measured. */
export async function commitAsUser(
  run: Run,
  store: ObjectStore,
  candidate: string,
  {tree, parent}: {readonly tree: string; readonly parent: string},
): Promise<string> {
  const {statement} = run.plan.task
  const subject = clip(statement.split('\n', 1)[0] ?? '', LONGEST_SUBJECT)
  const message = [subject, ...(subject === statement ? [] : [statement]), `Werk-Run: ${run.id} ${candidate}\n`].join(
    '\n\n',
  )
  const signs = await git(['config', '--type=bool', '--default=false', 'commit.gpgSign'], {cwd: run.repo.root})
  const args = ['commit-tree', ...(signs === 'true' ? ['-S'] : []), '-p', parent, tree]
  return storeGit(store, args, {input: message, interactive: true})
}

/** How the index has to move when HEAD moves between two trees, so that what is staged stays staged. */
export async function indexMove(store: ObjectStore, head: Move, hint: string): Promise<Move> {
  using scratch = copyOfUserIndex(store)
  const from = await storeGit(store, ['write-tree', '--missing-ok'], scratch)
  const to = merged(
    await carryOver(store, {...head, onto: from}),
    (paths) => `What you have staged in ${paths} conflicts with the commit`,
    hint,
  )
  return {from, to}
}
