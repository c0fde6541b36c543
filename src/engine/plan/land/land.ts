import {loadSettings} from '../../config/settings.ts'
import type {Bench} from '../../contest/site.ts'
import {standingOf} from '../../contest/standing.ts'
import {asWerkError, EXIT, WerkError} from '../../errors.ts'
import {type Snapshot, snapshot} from '../../git/snapshot.ts'
import {lockCheckout} from '../../git/transition.ts'
import {changesBetween} from '../../git/trees.ts'
import {clip, someOf} from '../../words.ts'
import {gateIfDue} from '../finals/gate.ts'
import {closeRunScope} from '../legs/by-hand.ts'
import {takeAmendments} from '../record/amend.ts'
import {type Built, builtCandidate, contender} from '../record/candidates.ts'
import {journal, markPhase} from '../record/journal.ts'
import {explainingPrunedBase} from '../record/pruned.ts'
import {baseOf, recordCandidate} from '../record/record.ts'
import {type Run, saveState} from '../record/runs.ts'
import {benchOf, rulesOf} from '../record/terms.ts'
import {runPlan} from '../run/run.ts'
import {legsAhead} from '../session/progress.ts'
import {openSession, type Watcher} from '../session/session.ts'
import {exitOf, viewOf} from '../view/view.ts'
import {recordLanding} from './landed.ts'
import {provenTransition} from './target.ts'
import {changeCheckout, refusal, resumeUnderway, type Underway} from './underway.ts'

const MOST_ROUNDS = 3
const MOST_MOVES_NAMED = 30

export interface LandRequest extends Watcher {
  /** Defaults to the winner. */
  readonly candidate?: string | undefined
  readonly commit?: boolean
  /** The person has read a candidate that only a person can accept. */
  readonly vouch?: boolean
  /** The tree on which the andon loop has proven its wires. No other may land, and it may past a stopped line. */
  readonly provenTree?: string
}

export interface Landed {
  readonly runId: string
  readonly candidate: string
  readonly paths: readonly string[]
  readonly commit: string | null
  /** The files that changed in the checkout since the run began. */
  readonly moved: readonly string[]
  /** Whether a tree other than the candidate's own had to be measured first. */
  readonly remeasured: boolean
  /** Whether what landed differs from what the builder made. */
  readonly diverged: boolean
  readonly undo: string
}

/** Applies one measured, accepted diff to the checkout of a locked run. A refusal is thrown, and changes nothing. */
export function landRun(run: Run, request: LandRequest): Promise<Landed> {
  return explainingPrunedBase(run, () => landOrRefuse(run, request))
}

async function landOrRefuse(run: Run, request: LandRequest): Promise<Landed> {
  const bench = await benchOf(run, loadSettings(run.repo), request.signal)
  let typed = request.candidate ?? run.state.pick?.winner
  try {
    using _checkout = await lockCheckout(run.repo, request.signal)
    const resumed = await resumeUnderway(run, bench.pool.store, 'land')
    if (resumed !== undefined) return await finish(run, bench, resumed, {moved: [], remeasured: false})
    if (run.state.landing !== undefined) {
      const hint = `A run lands once. To take it back, run: werk plan undo ${run.id}`
      throw refusal('already-landed', `Run ${run.id} has landed ${run.state.landing.candidate} already`, {hint})
    }
    if (await takeAmendments(run, bench.pool.settings)) {
      await runPlan(run, {...request, onlyBuilt: true})
      request.signal.throwIfAborted()
      // An amended winner that now fails is refused, and not quietly swapped for another.
      if (request.candidate === undefined && !isAmended(run, typed)) typed = run.state.pick?.winner
    }
    await gate(run, bench, landable(run, typed, request), request)
    return await land(run, bench, landable(run, typed, request), request)
  } catch (error) {
    const reason = clip(asWerkError(error).message, 500)
    journal(run, {span: 'execute_tool land_candidate', node: typed ?? 'none', status: 'refuted', detail: {reason}})
    throw error
  }
}

function landable(run: Run, typed: string | undefined, {vouch}: LandRequest): Built {
  const view = viewOf(run, false)
  const {next, halt} = view
  if (typed === undefined) {
    const exit = halt === null || halt.kind === 'interrupted' ? EXIT.unmeasured : exitOf(view)
    throw new WerkError(`Run ${run.id} has no winner`, {
      code: 'no-winner',
      reason: halt?.reason,
      hint: `Next, run: ${next}`,
      exit,
    })
  }
  const candidate = contender(run, typed)
  const {id} = candidate
  const ahead = legsAhead(run, candidate).map(({phase}) => phase.id)
  if (ahead.length > 0 && !vouch) {
    const first = view.state === 'won' ? `Only the winner, ${view.winner}, has.` : `Go on with "${next}".`
    throw new WerkError(`${id} has not been through ${someOf(ahead)}`, {
      code: 'phases-ahead',
      hint: `${first} To do without, run: werk plan land ${run.id} --candidate ${id} --vouch`,
      exit: EXIT.waiting,
    })
  }
  const {outcome, reason, needsPerson, due} = standingOf(candidate, rulesOf(run))
  if (outcome === 'accepted' || (needsPerson && vouch)) return candidate
  if (needsPerson) {
    const hint = `Read it with "werk plan diff ${run.id} --candidate ${id}". If it is right, run: werk plan land ${run.id} --candidate ${id} --vouch`
    throw new WerkError(`Only a person can accept ${id}`, {code: 'needs-person', reason, hint, exit: EXIT.waiting})
  }
  const hint = due
    ? `To see how the run stands, run: werk plan status ${run.id}`
    : `To amend it, run: werk plan open ${id} ${run.id}`
  const exit = outcome === 'unmeasured' ? EXIT.unmeasured : EXIT.refused
  throw new WerkError(`${id} cannot land: it is ${outcome}`, {code: `candidate-${outcome}`, reason, hint, exit})
}

/** A run gates only its leader, and may have been stopped before that. */
async function gate(run: Run, {pool}: Bench, candidate: Built, watcher: Watcher): Promise<void> {
  using session = await openSession(run, pool.settings, watcher)
  // The budget is for the agents, and landing starts none.
  await gateIfDue({...session, signal: watcher.signal}, candidate)
}

async function land(run: Run, bench: Bench, candidate: Built, request: LandRequest): Promise<Landed> {
  const {store} = bench.pool
  const measured = new Set([candidate.build.tree])
  let now = await snapshot(store)
  // Measuring takes time and people keep working, so look again until the checkout is what was measured.
  for (let round = 1; ; round++) {
    const moved = await reportMoves(run, bench, now, request)
    const trees = measured.size
    const transition = await provenTransition(run, bench, {candidate, now, measured}, request)
    const later = measured.size === trees ? now : await snapshot(store)
    if (later.tree === now.tree && later.head === now.head) {
      const underway = {action: 'land', candidate: candidate.id, transition} as const
      request.signal.throwIfAborted()
      await changeCheckout(run, store, underway)
      return finish(run, bench, underway, {moved, remeasured: measured.size > 1})
    }
    if (round === MOST_ROUNDS) {
      const hint = 'Stop whatever is writing to it, then run the same command again.'
      throw new WerkError('The checkout keeps changing while werk measures it', {
        code: 'checkout-busy',
        hint,
        exit: EXIT.unmeasured,
      })
    }
    now = later
  }
}

/** Names what changed in the checkout since the run began. Whether the user or a stray agent did it, werk cannot tell. */
async function reportMoves(run: Run, {pool}: Bench, now: Snapshot, {onProgress}: Watcher): Promise<string[]> {
  const changes = await changesBetween(pool.store, baseOf(run).tree, now.tree)
  const lines = changes
    .slice(0, MOST_MOVES_NAMED)
    .map(({path, before, after}) => `  ${before ? (after ? 'changed' : 'deleted') : 'added  '} ${path}`)
  if (changes.length > MOST_MOVES_NAMED) lines.push(`  and ${changes.length - MOST_MOVES_NAMED} more`)
  if (changes.length > 0)
    for (const text of ['Since the run began, in your checkout:', ...lines]) onProgress({kind: 'note', text})
  return changes.map(({path}) => path)
}

async function finish(
  run: Run,
  {pool}: Bench,
  {candidate, transition}: Underway,
  facts: Pick<Landed, 'moved' | 'remeasured'>,
): Promise<Landed> {
  const landing = {candidate, transition}
  await Promise.all(run.state.candidates.map((each) => recordCandidate(run, pool.store, each)))
  const {paths, diverged} = await recordLanding(run, pool.store, landing)
  const vouched = standingOf(builtCandidate(run, candidate), rulesOf(run)).needsPerson
  journal(run, {
    span: 'execute_tool land_candidate',
    node: candidate,
    status: 'accepted',
    step: 'land',
    detail: {paths, diverged, vouched},
  })
  for (const step of ['build', 'referee', 'land'] as const) markPhase(run, step, 'closed')
  closeRunScope(run)
  saveState(run, {status: 'landed', landing, underway: undefined})
  return {
    runId: run.id,
    candidate,
    paths,
    commit: transition.head?.to ?? null,
    ...facts,
    diverged,
    undo: `werk plan undo ${run.id}`,
  }
}

function isAmended(run: Run, id: string | undefined): boolean {
  return run.state.candidates.some((each) => each.id === id && each.build?.amendedFrom !== undefined)
}
