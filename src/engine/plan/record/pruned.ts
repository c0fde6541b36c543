import {EXIT, WerkError} from '../../errors.ts'
import {runStoreGit, storeAt} from '../../git/object-store.ts'
import {hintQuote} from '../../words.ts'
import {leaderOf} from './candidates.ts'
import {patchFile, recordName} from './record.ts'
import type {Run} from './runs.ts'

/** A run borrows the repository's objects, under no ref. If git fails in `work` because it has dropped them, says so. */
export async function explainingPrunedBase<T>(run: Run, work: () => Promise<T>): Promise<T> {
  try {
    return await work()
  } catch (cause) {
    if (cause instanceof WerkError && cause.code === 'git-failed') await requireBase(run, cause)
    throw cause
  }
}

/** Throws if git has dropped what the run started from. It reads every tree, so ask only after a failure. */
export async function requireBase(run: Run, cause?: unknown): Promise<void> {
  if (!(await isPruned(run))) return
  const {candidates, landing, pick} = run.state
  const chosen = candidates.find(({id}) => id === (landing?.candidate ?? pick?.winner)) ?? leaderOf(run)
  const apply = `git apply ${landing ? '--reverse ' : ''}${chosen && hintQuote(patchFile(run, recordName(chosen)))}`
  throw new WerkError(`Git no longer has what run ${run.id} started from`, {
    code: 'base-pruned',
    reason: 'That commit or staged work was rewritten, and "git gc" has dropped it since. Nothing was changed.',
    hint: chosen ? `To go on by hand, unmeasured, run: ${apply}` : 'Plan the change anew with: werk plan compile',
    exit: EXIT.unmeasured,
    cause,
  })
}

async function isPruned({repo, id, state: {base, landing}}: Run): Promise<boolean> {
  if (base === undefined) return false
  const needed = [base.head, base.commit, ...(landing ? Object.values(landing.transition.files) : [])]
  const args = ['rev-list', '--quiet', '--objects', '--no-walk', '--missing=allow-promisor', ...needed]
  return (await runStoreGit(storeAt(repo, id), args, {answers: [1, 128]})).exit !== 0
}
