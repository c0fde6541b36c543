import {measureTree} from '../../contest/measure.ts'
import type {Bench} from '../../contest/site.ts'
import {describeResult} from '../../contest/standing.ts'
import {EXIT, WerkError} from '../../errors.ts'
import {commitAsUser, messageFor} from '../../git/commit.ts'
import {currentRef} from '../../git/head.ts'
import type {Snapshot} from '../../git/snapshot.ts'
import type {Transition} from '../../git/transition.ts'
import {carryOver, changesBetween, commitTree, treeOf} from '../../git/trees.ts'
import {obeyLine} from '../../ledger/landing.ts'
import {beatsGating} from '../../takt/unmet.ts'
import {clip, hintQuote} from '../../words.ts'
import type {Built} from '../record/candidates.ts'
import {baseOf, recordResults} from '../record/record.ts'
import type {Run} from '../record/runs.ts'
import type {Watcher} from '../session/session.ts'
import {indexMove} from './commit.ts'
import {merged, refusal} from './underway.ts'

interface Attempt {
  readonly candidate: Built
  readonly now: Snapshot
  /** The trees that have passed. */
  readonly measured: Set<string>
}

/** Works out what the checkout is to become, and makes sure that every tree that results has passed. */
export async function provenTransition(
  run: Run,
  bench: Bench,
  attempt: Attempt,
  request: Watcher & {readonly commit?: boolean; readonly provenTree?: string},
): Promise<Transition> {
  const {store} = bench.pool
  const {candidate, now} = attempt
  const {id} = candidate
  const diff = {from: baseOf(run).tree, to: candidate.build.tree}
  const again = `Take your own changes there back, or plan the change anew: werk plan compile ${hintQuote(clip(run.plan.task.statement, 100))}`
  const to = merged(
    await carryOver(store, {...diff, onto: now.tree}),
    (paths) => `${id} conflicts with what changed since in ${paths}`,
    again,
  )
  const files = {from: now.tree, to}
  const paths = (await changesBetween(store, files.from, files.to)).map(({path}) => path)
  obeyBeats(run, paths)
  const isProven = request.provenTree !== undefined
  if (isProven && request.provenTree !== to)
    throw refusal('checkout-moved', 'The checkout changed after the fix was proven', {
      hint: 'Run the same command again.',
    })
  obeyLine(run.repo, paths, {isProven})
  const combined = {tree: to, parent: now.commit, what: `${id} together with what changed since`, hint: again}
  if (!request.commit) {
    await prove(run, bench, attempt, combined, request)
    return {files}
  }

  const hint = `Commit your own work first, or land without --commit: werk plan land ${run.id} --candidate ${id}`
  const headTree = await treeOf(store, now.head)
  const tree = merged(
    await carryOver(store, {...diff, onto: headTree}),
    (paths) => `${id} builds on your uncommitted work in ${paths}`,
    hint,
  )
  if (tree === headTree)
    throw refusal('nothing-to-commit', `HEAD has the change of ${id} already`, {hint: 'There is nothing left to land.'})
  const index = await indexMove(store, {from: headTree, to: tree}, hint)
  await prove(run, bench, attempt, combined, request)
  await prove(
    run,
    bench,
    attempt,
    {tree, parent: now.head, what: `${id} on HEAD without your uncommitted work`, hint},
    request,
  )
  const message = messageFor(run.plan.task.statement, `${run.id} ${id}`)
  const head = {from: now.head, to: await commitAsUser(store, {tree, parents: [now.head], message})}
  return {files, index, head, ref: await currentRef(run.repo)}
}

export function obeyBeats({repo}: Pick<Run, 'repo'>, paths: readonly string[]): void {
  const [unmet] = beatsGating(repo, paths)
  if (unmet === undefined) return
  const hint = 'Meet that beat, then run the same command again. To see all beats, run: werk takt status'
  throw refusal('beat-unmet', `The diff runs ahead of beat '${unmet.beat}'`, {reason: unmet.message, hint})
}

async function prove(
  run: Run,
  bench: Bench,
  {candidate, measured}: Attempt,
  {
    tree,
    parent,
    what,
    hint,
  }: {readonly tree: string; readonly parent: string; readonly what: string; readonly hint: string},
  {onProgress}: Watcher,
): Promise<void> {
  if (measured.has(tree)) return
  onProgress({kind: 'note', text: `Measuring ${what}`})
  const revision = await commitTree(bench.pool.store, tree, parent, 'To land')
  // The candidate has passed these checks, so one that now times out or finds no test has failed.
  const {results} = await measureTree(
    bench,
    {name: `${candidate.id}.land`, revision, head: parent},
    candidate.measurement,
  )
  recordResults(run, 'land', results, {landing: candidate.id, tree})
  const bad = results.find(({status}) => status === 'failed') ?? results.find(({status}) => status !== 'passed')
  if (bad === undefined) return void measured.add(tree)
  throw new WerkError(`${what} does not pass: ${describeResult(bad)}`, {
    code: `landing-${bad.status}`,
    reason: `Nothing was changed. The output is in ${bad.log}`,
    hint: bad.status === 'failed' ? hint : 'Put that right, then run the same command again.',
    exit: bad.status === 'failed' ? EXIT.refused : EXIT.unmeasured,
  })
}
