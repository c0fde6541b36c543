import {join} from 'node:path'
import {EXIT, WerkError} from '../errors.ts'
import {saveEvidence} from '../evidence/records.ts'
import {snapshot} from '../git/snapshot.ts'
import {applyTransition, lockCheckout, type Move, surveyFiles} from '../git/transition.ts'
import {carryOver, changesBetween, commitTree} from '../git/trees.ts'
import {obeyLine} from '../ledger/landing.ts'
import type {Mutation} from '../mutation/mutate.ts'
import {ignoreFolder, remove} from '../store/files.ts'
import {beatsGating} from '../takt/unmet.ts'
import {someOf} from '../words.ts'
import {measureChange} from './measure.ts'
import type {Session} from './session.ts'
import type {Work} from './state.ts'

const MOST_ROUNDS = 3

/** Puts the attempt that passed into the checkout, and returns the tree that this makes. It commits nothing. */
export async function land(session: Session, attempt: Work, passed: Mutation): Promise<string> {
  const {store} = session.pool
  const {repo} = store
  using _checkout = await lockCheckout(repo, session.signal)
  // A landing that a crash cut short is finished as it was begun.
  const begun = session.state.landing
  const isBegun = begun !== undefined && (await surveyFiles(store, begun)).done > 0
  const files = isBegun ? begun : await measuredMove(session, attempt, passed)

  const {pending, obstacles} = await surveyFiles(store, files)
  if (obstacles.length > 0)
    throw refusal('conflict', `Landing the change would lose what is in ${someOf(obstacles)}`, attempt)
  session.save({landing: files})
  // Inside the working tree, because a rename cannot cross file systems.
  const staging = join(repo.root, '.werk-staging')
  ignoreFolder(staging)
  await applyTransition(
    store,
    {files},
    {pending, staging: join(staging, 'files'), message: 'werk gate change'},
  ).finally(() => remove(staging))
  return files.to
}

/** People keep working. What lands is the attempt along with their edits, so that is what has to have passed. */
async function measuredMove(session: Session, attempt: Work, passed: Mutation): Promise<Move> {
  const {store} = session.pool
  const {base, proof, attempts} = session.state
  let mutation = passed
  for (let round = 1; ; round++) {
    const now = await snapshot(store)
    const merge = await carryOver(store, {from: base.tree, to: attempt.revision.tree, onto: now.tree})
    if ('conflicts' in merge)
      throw refusal('conflict', `The change conflicts with your edits to ${someOf(merge.conflicts)}`, attempt)
    const {tree} = merge
    if (tree === mutation.tree) {
      const paths = (await changesBetween(store, now.tree, tree)).map(({path}) => path)
      obeyLine(store.repo, paths)
      const [unmet] = beatsGating(store.repo, paths)
      if (unmet !== undefined)
        throw refusal('beat-unmet', `The change runs ahead of beat '${unmet.beat}'`, attempt, unmet.message)
      saveEvidence(store.repo, tree, {kind: 'mutation', ...mutation})
      if (proof)
        saveEvidence(store.repo, tree, {
          kind: 'change',
          description: session.task.statement,
          attempts: attempts.length,
          proof,
        })
      session.save({mutation})
      return {from: now.tree, to: tree}
    }
    if (round > MOST_ROUNDS)
      throw refusal('checkout-busy', 'The checkout keeps changing while werk measures it', attempt)

    session.onProgress('Your checkout has changed, so the change is measured again along with your edits')
    const result = await measureChange(session, now.tree, await commitTree(store, tree, now.commit, 'To land'))
    if ('kind' in result)
      throw refusal('landing-failed', `Along with your edits, ${result.summary}`, attempt, result.output)
    mutation = result
  }
}

function refusal(code: string, message: string, {patch}: Work, reason?: string): WerkError {
  const hint = `Nothing was changed. Put that right and run the same command again, or start anew with --restart. The change is in ${patch}`
  return new WerkError(message, {code, reason, hint, exit: EXIT.refused})
}
