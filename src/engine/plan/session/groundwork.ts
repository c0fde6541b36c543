import {join} from 'node:path'
import type {Agent} from '../../agents/agent.ts'
import type {Setback} from '../../agents/role.ts'
import {commission} from '../../contest/commission.ts'
import {type Halt, haltFor} from '../../contest/conclusion.ts'
import {fixtureBrief, fixtureOf, whyNotRed} from '../../contest/fixture.ts'
import {obstacleIn, probeBase} from '../../contest/measure.ts'
import type {Probe} from '../../contest/records.ts'
import {runStoreGit} from '../../git/object-store.ts'
import {snapshot} from '../../git/snapshot.ts'
import {pathsIn, type Revision} from '../../git/trees.ts'
import {globMatcher} from '../../globs.ts'
import {writeOnce} from '../../store/files.ts'
import {sha256} from '../../store/hash.ts'
import {recordJson} from '../../store/python-json.ts'
import {someOf} from '../../words.ts'
import {allCandidates} from '../record/candidates.ts'
import {journal, markPhase, phaseId} from '../record/journal.ts'
import {baseOf, savePatch, startOf} from '../record/record.ts'
import type {Session} from './session.ts'

const TEST_WRITER = 'tests'

// The test writer may spend this much of what is left.
const FIXTURE_SHARE = 0.25

/** The tree that candidates start from, and what the checks say of it. */
export interface Ground {
  readonly start: Revision
  readonly probe: Probe
}

/** Takes the base and runs the checks on it, before anything is paid for. */
export async function probeFirst(session: Session): Promise<Halt | undefined> {
  const {run, pool} = session
  const {fixture, fixtureInSlot, opened} = run.state
  // Until something is built, a run starts from the checkout as it is now, with whatever the user has mended.
  const isBuilt = allCandidates(run).some(({id, build, unsaved}) => build ?? unsaved ?? opened[id])
  if (!isBuilt && fixture === undefined && fixtureInSlot === undefined)
    session.save({base: await snapshot(pool.store), probe: undefined, baseGate: undefined})
  const probe = await probed(session, fixture === undefined ? 'base' : TEST_WRITER, startOf(run))
  return 'kind' in probe ? probe : undefined
}

/** What the builders need: the probe under the criteria as they are now, and any tests that have to be written first. */
export async function layGround(session: Session, testWriter?: Agent): Promise<Ground | {readonly halt: Halt}> {
  const {run} = session
  const base = baseOf(run)
  if (run.state.fixture === undefined) {
    const probe = await probed(session, 'base', base)
    if ('kind' in probe) return {halt: probe}
    const unwritten = testWriter === undefined ? [] : await unwrittenTests(session, base)
    if (testWriter === undefined || unwritten.length === 0) {
      return {start: base, probe}
    }
    const setback = await writeTests(session, testWriter, unwritten)
    if (setback !== undefined) return {halt: haltFor(setback, 'the tests are not written')}
  }
  return proveTests(session)
}

async function probed(session: Session, name: string, revision: Revision): Promise<Probe | Halt> {
  const {run, task} = session
  if (run.state.probe !== undefined && obstacleIn(run.state.probe, task) === undefined) return run.state.probe
  session.onProgress({
    kind: 'note',
    text: name === 'base' ? 'Running the checks on the base' : 'Making sure that the new tests fail',
  })
  const probe = await session.withTimeAllowed(() => probeBase(session, name, revision))
  // Each candidate may be measured twice.
  session.allowTime(2 * run.state.candidates.length * probe.results.reduce((sum, {ms}) => sum + ms, 0))
  session.save({probe})
  const checks = probe.results.map(({criterion, finding}) => ({id: criterion, finding}))
  journal(run, {span: 'evaluation', node: 'probe', status: 'proposed', detail: {tree: revision.tree, checks}})
  return obstacleIn(probe, task) ?? probe
}

async function unwrittenTests({run, pool}: Session, base: Revision): Promise<string[]> {
  if (run.plan.fixtureFiles.length === 0) return []
  const files = await pathsIn(pool.store, base.tree)
  return run.plan.fixtureFiles.filter((glob) => !files.some(globMatcher([glob], pool.traits)))
}

async function writeTests(session: Session, agent: Agent, files: readonly string[]): Promise<Setback | undefined> {
  const {run, pool, task, budget, onProgress} = session
  const base = baseOf(run)
  markPhase(run, 'fixture', 'opened')
  onProgress({kind: 'note', text: `${agent.name} is writing ${someOf(files)}`})
  const setback = await commission(session, {
    name: TEST_WRITER,
    role: 'fixture',
    agent,
    brief: fixtureBrief(task, files),
    base,
    bounds: {scope: files, protect: []},
    wantedUsd: budget.freeUsd * FIXTURE_SHARE,
    unsaved: run.state.fixtureInSlot,
    onAction: (action) => onProgress({kind: 'activity', who: TEST_WRITER, stage: 'build', action}),
    onUnsaved: (fixtureInSlot) => session.save({fixtureInSlot}),
    save: async (tree, finished) => {
      if (finished === undefined) return session.save({fixtureInSlot: undefined})
      const fixture = await fixtureOf(session, base, tree, files)
      await savePatch(run, pool.store, TEST_WRITER, fixture.tree)
      session.save({fixtureInSlot: undefined, fixture: {...fixture, impossible: finished.impossible}, probe: undefined})
    },
  })
  onProgress({kind: 'activity', who: TEST_WRITER, stage: undefined})
  const status = setback === undefined ? 'proposed' : 'unmeasured'
  const detail = {...setback, files: run.state.fixture?.paths}
  journal(run, {span: `invoke_agent ${agent.name}`, node: phaseId(run, 'fixture'), status, step: 'fixture', detail})
  session.signal.throwIfAborted()
  return setback
}

async function proveTests(session: Session): Promise<Ground | {readonly halt: Halt}> {
  const {run, pool} = session
  const {fixture} = run.state
  if (fixture === undefined || fixture.paths.length === 0) {
    const why = fixture?.impossible ?? `it left no ${someOf(run.plan.fixtureFiles)}`
    return {halt: {kind: 'contract', reason: `CONTRACT PROBLEM: the test writer wrote no test: ${why}`}}
  }
  const probe = await probed(session, TEST_WRITER, fixture)
  if ('kind' in probe) return {halt: probe}
  if (run.state.phases[phaseId(run, 'fixture')] !== 'closed') {
    const halt = whyNotRed(probe, fixture.paths)
    if (halt !== undefined) return {halt}
    const hashes: Record<string, string> = {}
    for (const path of fixture.paths)
      hashes[path] = sha256((await runStoreGit(pool.store, ['cat-file', 'blob', `${fixture.tree}:${path}`])).stdout)
    writeOnce(join(run.dir, 'referee_owned.json'), recordJson({runId: run.id, paths: hashes}))
    markPhase(run, 'fixture', 'closed')
  }
  return {start: fixture, probe}
}
