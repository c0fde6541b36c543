import {join} from 'node:path'
import {defaultAgent, resolveAgent} from '../agents/agent.ts'
import {Budget, NOTHING_SPENT} from '../agents/budget.ts'
import {startClock} from '../agents/budget-clock.ts'
import {loadSettings, type Settings} from '../config/settings.ts'
import {badUsage, EXIT, WerkError} from '../errors.ts'
import {testCommands} from '../evidence/test-commands.ts'
import {verifyAgentsWork} from '../gate/in-slot.ts'
import {type ObjectStore, openStore} from '../git/object-store.ts'
import {lockPath, type Repo, werkDir} from '../git/repo.ts'
import {type Snapshot, snapshot} from '../git/snapshot.ts'
import {namedTargets} from '../mutation/targets.ts'
import {openPool} from '../slots/pool.ts'
import {sha256} from '../store/hash.ts'
import {takeLock} from '../store/lock.ts'
import {readStored, writeStored} from '../store/stored.ts'
import {failureOf} from './measure.ts'
import {type Session, stateFile, taskOf, type Watcher} from './session.ts'
import {MOST_ATTEMPTS, MOST_DRAFTS, nextStep, type State, stateSchema} from './state.ts'

const DEFAULT_USD = 10
const DEFAULT_MINUTES = 60
const LONGEST_DESCRIPTION = 20_000

export interface ChangeRequest extends Watcher {
  readonly description: string
  readonly cwd: string
  readonly agent?: string | undefined
  readonly sources: readonly string[]
  readonly usd?: number | undefined
  readonly minutes?: number | undefined
  /** Forget how far the same description got before. */
  readonly restart?: boolean
}

/** Begins a change, or takes up the one with the same description in this checkout. `cleanup` ends the session. */
export async function openSession(repo: Repo, request: ChangeRequest, cleanup: DisposableStack): Promise<Session> {
  const description = request.description.trim()
  if (description === '' || description.length > LONGEST_DESCRIPTION) {
    const hint = 'Say what is to change, as in: werk gate change "Ship orders of 50 or more for free"'
    throw badUsage(`A description has 1 to ${LONGEST_DESCRIPTION} characters`, hint)
  }
  const settings = loadSettings(repo)
  const agent = resolveAgent(request.agent ?? settings.plan.agents?.[0] ?? defaultAgent(), settings)
  const runId = `change-${sha256(`${repo.gitDir}\n${description}`).slice(0, 8)}`
  cleanup.use(
    takeLock(lockPath(repo, runId), 'This change is being made already', {
      code: 'busy',
      hint: 'Let the other werk finish, or stop it.',
    }),
  )

  const store = openStore(repo, runId)
  const dir = join(werkDir(repo), 'changes', runId)
  const now = await snapshot(store)
  const sources = (await namedTargets(store, now.tree, request.sources, request.cwd)).map(({file}) => file)
  const tests = await testCommands(repo, settings)
  if (tests.length === 0) {
    const hint = 'Name the command as "unit" under "gate" in werk.yaml.'
    throw new WerkError('The gate runs no tests, so no test can be written first', {
      code: 'no-tests',
      hint,
      exit: EXIT.unmeasured,
    })
  }
  const stored = request.restart ? undefined : readStored(stateFile(dir), stateSchema, 'To start anew, add --restart.')
  // What was given up on is tried again only from other files.
  const isCurrent = stored !== undefined && (nextStep(stored) !== 'give-up' || stored.base.tree === now.tree)
  const state = isCurrent ? stored : await begin(store, settings, now, request)

  const usd = request.usd ?? settings.plan.budgetUsd ?? DEFAULT_USD
  const minutes = request.minutes ?? settings.plan.minutes ?? DEFAULT_MINUTES
  const budget = new Budget({dispatches: MOST_DRAFTS + MOST_ATTEMPTS, usd, minutes}, state.spent)
  const save = (change: Partial<State>): void =>
    writeStored(stateFile(dir), Object.assign(state, change, {spent: budget.spent}))
  const {signal} = cleanup.use(startClock(budget, request.signal, {save: () => save({})}))

  const {listener, onProgress, onTried} = request
  const site = {
    pool: await openPool(store, settings),
    task: taskOf(description, tests),
    logs: join(dir, 'logs'),
    signal,
    usersOwn: () => state.base,
    runId,
    budget,
  }
  return {...site, listener, onProgress, onTried, agent, dir, tests, sources, state, save}
}

/** A gate that is red already is another change's business, and would hide whether this one works. */
async function begin(
  store: ObjectStore,
  settings: Settings,
  {commit, tree}: Snapshot,
  {listener, signal, onProgress}: Watcher,
): Promise<State> {
  const base = {commit, tree}
  onProgress('Running the gate before anything is changed')
  const gate = await verifyAgentsWork(store, base, {listener, signal, settings, usersOwn: base})
  const failure = failureOf(gate, [])
  if (failure !== undefined) {
    throw new WerkError(`The gate is not green before the change: ${failure.summary}`, {
      code: 'gate-not-green',
      reason: failure.output,
      hint: 'Put that right first, as a change of its own. To see it, run: werk gate verify --clean',
      exit: gate.verdict === 'fail' ? EXIT.refused : EXIT.unmeasured,
    })
  }
  const stages = gate.stages.filter(({status}) => status === 'pass').map(({name}) => name)
  return {version: 1, base, stages, byproducts: [], spent: NOTHING_SPENT, drafts: [], attempts: []}
}
