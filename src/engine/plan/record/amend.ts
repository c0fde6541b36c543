import {existsSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {loadSettings, type Settings} from '../../config/settings.ts'
import {buildOf, noiseOf} from '../../contest/build.ts'
import type {Candidate} from '../../contest/records.ts'
import {type Bench, freshLog} from '../../contest/site.ts'
import {EXIT, WerkError} from '../../errors.ts'
import type {Revision} from '../../git/trees.ts'
import {leftOutOf} from '../../slots/left-out.ts'
import {leaseNamedSlot} from '../../slots/pool.ts'
import {captureSlot, prepareSlot} from '../../slots/prepare.ts'
import type {LeftOut} from '../../slots/start.ts'
import {sha256} from '../../store/hash.ts'
import {contender, findCandidate} from './candidates.ts'
import {journal, phaseId} from './journal.ts'
import {explainingPrunedBase} from './pruned.ts'
import {baseOf, recordCandidate, recordName, savePatch, startOf} from './record.ts'
import {HOME_POINTER, type Run, saveState} from './runs.ts'
import {benchOf} from './terms.ts'

export interface Opened {
  readonly runId: string
  readonly candidate: string
  readonly path: string
  readonly next: string
}

/** Gives a person a checkout of one candidate to amend. Opening it again leaves their edits as they are. */
export async function openCandidate(run: Run, typed: string, signal: AbortSignal): Promise<Opened> {
  const {id, build} = contender(run, typed)
  if (run.state.landing !== undefined) {
    const hint = `Edit your checkout, or take the landing back first: werk plan undo ${run.id}`
    throw new WerkError(`Run ${run.id} has landed already`, {code: 'already-landed', hint, exit: EXIT.refused})
  }
  const path = await openSlot(run, await benchOf(run, loadSettings(run.repo), signal), id, build)
  return {runId: run.id, candidate: id, path, next: `werk plan run ${run.id}`}
}

/** The folder in which a person works on a candidate. It is filled with `revision` unless it is there already. */
export async function openSlot(run: Run, bench: Bench, id: string, revision: Revision): Promise<string> {
  const known = run.state.opened[id]
  if (known !== undefined && existsSync(known.path)) return known.path
  using slot = await leaseNamedSlot(bench.pool, `open-${id}-${sha256(run.dir).slice(0, 8)}`)
  const setupLog = freshLog(bench, `${id}.open.setup`)
  const filling = {revision, usersOwn: baseOf(run), head: startOf(run).commit, signal: bench.signal, setupLog}
  const prepared = await explainingPrunedBase(run, () => prepareSlot(slot, filling))
  // A broken install may be the very thing to mend.
  const {tree} = revision
  const start = 'start' in prepared ? prepared.start : {tree, afterSetup: tree, provided: [...bench.pool.included]}
  writeFileSync(join(slot.root, '.git', HOME_POINTER), run.repo.root)
  saveState(run, {opened: {...run.state.opened, [id]: {slot: slot.name, path: slot.root, start}}})
  return slot.root
}

/** Makes what a person changed in each opened checkout that candidate's diff, to be measured anew. Says if any was. */
export async function takeAmendments(run: Run, settings: Settings): Promise<boolean> {
  if (Object.keys(run.state.opened).length === 0) return false
  const bench = await benchOf(run, settings, new AbortController().signal)
  const before = run.state
  for (const candidate of run.state.candidates) {
    const {id, angle, agent, batch, phase, from, mustBeat, usd, uncounted, ms} = candidate
    const amendment = await amendmentOf(run, bench, id)
    if (amendment === undefined) continue
    const {tree, leftOut} = amendment

    if (candidate.build !== undefined) await recordCandidate(run, bench.pool.store, candidate)
    const {rationale = '', commit, amendedFrom = commit} = candidate.build ?? {}
    const build = {...(await buildOf(bench, startOf(run), tree)), leftOut, rationale, amendedFrom}
    const amended: Candidate = {id, angle, agent, batch, phase, from, mustBeat, usd, uncounted, ms, build}
    await savePatch(run, bench.pool.store, recordName(amended), tree)
    const detail = {commit: build.commit, amendedFrom}
    journal(run, {
      span: amendedFrom ? 'amend' : `invoke_agent ${agent}`,
      node: `${phaseId(run, 'build')}:${id}`,
      status: 'proposed',
      step: 'build',
      detail,
    })
    saveState(run, {
      status: 'running',
      candidates: run.state.candidates.map((each) => (each.id === id ? amended : each)),
    })
  }
  return run.state !== before
}

/** The first opened checkout with edits that have not been measured. */
export async function editedCheckout(run: Run): Promise<string | undefined> {
  const opened = Object.entries(run.state.opened)
  if (opened.length === 0) return undefined
  const bench = await benchOf(run, loadSettings(run.repo), new AbortController().signal)
  for (const [id, {path}] of opened) if (await amendmentOf(run, bench, id)) return path
  return undefined
}

/** What an opened checkout holds now. Undefined if it is gone, or holds the candidate as it is. */
async function amendmentOf(run: Run, bench: Bench, id: string): Promise<{tree: string; leftOut: LeftOut} | undefined> {
  const opened = run.state.opened[id]
  if (opened === undefined || !existsSync(opened.path)) return undefined
  using slot = await leaseNamedSlot(bench.pool, opened.slot)
  if (slot.root !== opened.path) {
    const hint = 'Set WERK_CACHE_DIR and XDG_CACHE_HOME as they were, or remove that folder to give up the edits in it.'
    throw new WerkError(`${id} was opened at ${opened.path}, which is no longer where werk keeps slots`, {
      code: 'bad-cache-dir',
      hint,
    })
  }
  const tree = await captureSlot(slot, opened.start, run.state.probe && noiseOf(bench, run.state.probe))
  const {build} = findCandidate(run, id)
  const isKnown = (build ? [build.tree, build.handedIn] : [opened.start.tree]).includes(tree)
  return isKnown ? undefined : {tree, leftOut: await leftOutOf(slot, opened.start)}
}
