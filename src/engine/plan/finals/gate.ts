import {existsSync} from 'node:fs'
import type {Job} from '../../checks/stages.ts'
import {inTurn} from '../../checks/turns.ts'
import {judgesRestored, removesNewTest} from '../../contest/judges.ts'
import type {GateJob, GateOutcome} from '../../contest/records.ts'
import {pathsThatMayStopTests, shortfallBetween} from '../../contest/suspicion.ts'
import {EXIT, WerkError} from '../../errors.ts'
import {gateOf} from '../../gate/gate.ts'
import {verifyAgentsWork} from '../../gate/in-slot.ts'
import {commitTree, pathsIn, type Revision, withChanges} from '../../git/trees.ts'
import type {Built} from '../record/candidates.ts'
import {journal, phaseId} from '../record/journal.ts'
import {baseOf, startOf} from '../record/record.ts'
import type {Session} from '../session/session.ts'
import {findOut} from './findings.ts'
import {isSameJob, regressionsOf} from './regressions.ts'

const ignore = (): void => {}
const SILENT = {onStart: ignore, onStep: ignore, onJob: ignore, onStage: ignore}

/** The commands of the project's gate. None if the run was told to do without it. */
export async function gateJobsOf({run, pool}: Session): Promise<Job[]> {
  if (!run.state.options.gate) return []
  const listing = {root: run.repo.root, files: await pathsIn(pool.store, baseOf(run).tree)}
  return gateOf(listing, pool.settings).stages.flatMap(({jobs}) => jobs)
}

/** Runs the whole gate on a candidate, unless it has been through it. */
export async function gateIfDue(session: Session, candidate: Built): Promise<void> {
  const jobs = candidate.gate === undefined ? await gateJobsOf(session) : []
  if (jobs.length > 0)
    await findOut(session, candidate, async () => ({gate: await gateCandidate(session, candidate, jobs)}))
}

/** The base has to run the gate only if something is red. */
async function gateCandidate(session: Session, {id, build}: Built, expected: readonly Job[]): Promise<GateOutcome> {
  const {run, pool} = session
  const regressions = async (jobs: readonly GateJob[]): Promise<GateJob[]> => {
    const isWhole = expected.every(({stage}) => jobs.some((job) => job.stage === stage))
    return isWhole && jobs.every(({passed}) => passed) ? [] : regressionsOf(jobs, await gateOfBase(session))
  }
  const jobs = await runGate(session, id, build)
  const suspected = await regressions(jobs)
  // A second run repeats only what did not pass.
  const broken = suspected.length === 0 ? [] : await regressions(await runGate(session, id, build))
  const outage = broken.find(({isOutage}) => isOutage)
  if (outage !== undefined) {
    throw new WerkError(`The gate's ${outage.stage} stage could not be measured on ${id}: ${outage.reason}`, {
      code: 'gate-unmeasured',
      hint: 'Put that right, then run the same command again.',
      exit: EXIT.unmeasured,
    })
  }
  const flaky = suspected.filter((job) => !broken.some((each) => isSameJob(each, job)))
  const stillRed = jobs.filter((job) => !job.passed && !suspected.some((each) => isSameJob(each, job)))
  const outcome = {jobs, broken, flaky, stillRed}
  if (broken.length > 0) return outcome

  // As with the checks: green that rests on changed tests or scripts shows nothing. A new test is not the cause.
  const start = startOf(run)
  const restored = await judgesRestored(session, start.tree, build.tree, expected)
  const judged = restored.every(removesNewTest)
    ? build
    : await commitTree(
        pool.store,
        await withChanges(pool.store, build.tree, restored),
        start.commit,
        'With the tests of the base',
      )
  if (judged === build) return {...outcome, propped: await cutShort(session, id, build, jobs)}
  const withBaseTests = await runGate(session, `${id} with the tests of the base`, judged)
  // A linter may well object to the old tests beside the new code.
  const [job] = (await regressions(withBaseTests)).filter(({stage}) => stage !== 'lint')
  const propped = job && {job, paths: restored.slice(0, 200).map(({path}) => path)}
  return {...outcome, propped: propped ?? (await cutShort(session, id, judged, withBaseTests))}
}

/** A green suite that has run less than on the base. The base runs for this only if the diff could end or skip tests. */
async function cutShort(
  session: Session,
  id: string,
  revision: Revision,
  seen: readonly GateJob[],
): Promise<GateOutcome['propped']> {
  const {run, pool, task} = session
  const paths = await pathsThatMayStopTests(pool.store, startOf(run).tree, revision.tree)
  const isSuite = ({passed, stage}: GateJob): boolean => passed && stage !== 'lint' && stage !== 'typecheck'
  if (paths.length === 0 || !seen.some(isSuite)) return undefined
  // A pass that was remembered has no output to read.
  const withLogs = (
    jobs: readonly GateJob[],
    who: string,
    of: Revision,
  ): Promise<readonly GateJob[]> | readonly GateJob[] =>
    jobs.filter(isSuite).every(({log}) => log && existsSync(log)) ? jobs : runGate(session, who, of, {cache: false})
  const base = await withLogs(await gateOfBase(session), 'the base', baseOf(run))
  for (const job of (await withLogs(seen, id, revision)).filter(isSuite)) {
    const onBase = base.find((each) => isSameJob(each, job))
    if (onBase === undefined) continue
    const allowances = {mayDropTests: task.changesTests.length > 0, failedOnBase: !onBase.passed}
    const shortfall = await shortfallBetween(job, onBase, allowances)
    if (shortfall !== undefined) return {job, paths, shortfall}
  }
  return undefined
}

async function gateOfBase(session: Session): Promise<GateJob[]> {
  const {run} = session
  const baseGate = run.state.baseGate ?? (await runGate(session, 'the base', baseOf(run)))
  session.save({baseGate})
  return baseGate
}

async function runGate(session: Session, who: string, revision: Revision, {cache = true} = {}): Promise<GateJob[]> {
  const {run, pool, signal} = session
  session.onProgress({kind: 'note', text: `Running the gate on ${who}`})
  const request = {cache, listener: SILENT, signal, settings: pool.settings, usersOwn: baseOf(run), keepGoing: true}
  const alone = {tree: revision.tree, commands: [], expectedMs: undefined}
  const {stages, note, verdict} = await session.withTimeAllowed(() =>
    inTurn(pool, alone, signal, () => verifyAgentsWork(pool.store, revision, request)),
  )
  signal.throwIfAborted()
  const jobs = stages.flatMap(({name: stage, commands}) =>
    commands.map(({command, folder, status, reason, finding, ms, log}) => {
      const isOutage = finding === 'no-service' || finding === 'read-only'
      return {stage, folder, command, passed: status === 'pass' || status === 'skip', reason, isOutage, ms, log}
    }),
  )
  if (jobs.length === 0 && verdict === 'unmeasured' && note !== undefined) {
    throw new WerkError(`The gate could not run on ${who}`, {code: 'gate-unmeasured', ...note, exit: EXIT.unmeasured})
  }
  const detail = {gate: who, tree: revision.tree, stages: stages.map(({name, status}) => `${name} ${status}`)}
  journal(run, {
    span: 'evaluation',
    node: phaseId(run, 'build'),
    status: jobs.every(({passed}) => passed) ? 'accepted' : 'refuted',
    detail,
  })
  return jobs
}
