// Runs the gate on a commit, in a slot that holds nothing else.

import {join} from 'node:path'
import {isDeepStrictEqual} from 'node:util'
import {describeReading, readFailedPreparation} from '../checks/finding.ts'
import {requirePortable} from '../checks/portable.ts'
import type {Job} from '../checks/stages.ts'
import {loadSettings, parseSettings, SETTINGS_NAME, type Settings, settingsFileIn} from '../config/settings.ts'
import {runGit, splitNul} from '../git/git.ts'
import {commitNamed} from '../git/head.ts'
import {type ObjectStore, storeGit} from '../git/object-store.ts'
import type {Repo} from '../git/repo.ts'
import {snapshot} from '../git/snapshot.ts'
import {changesBetween, pathsIn, type Revision, readBlob, treeOf} from '../git/trees.ts'
import {leaseSlot, openPool, type Pool} from '../slots/pool.ts'
import {captureSlot, prepareSlot} from '../slots/prepare.ts'
import type {SetupFailure} from '../slots/setup.ts'
import {runInSlot, type ShellRequest} from '../slots/shell.ts'
import {isStillChosen} from '../toolchains/fingerprint.ts'
import {lastLines, someOf} from '../words.ts'
import {noteFor} from './coverage.ts'
import {type Gate, gateOf, toolchainOf} from './gate.ts'
import {type Memory, memorize, recall, runKeyOf} from './memory.ts'
import {coveringReceipts, newLogDir, type Receipt, saveNothingToVerify, saveReceipt} from './receipts.ts'
import {runStages} from './run-stages.ts'
import {isRemembered, type Listener, type Verification, type VerifyOptions, verdictOf} from './verdict.ts'
import {type Scratch, scratchFor} from './working-tree.ts'

export interface SlotOptions extends VerifyOptions {
  /** A pass that was earned in place will not do. */
  readonly clean: boolean
  readonly agents?: AgentsWork
}

/** For a revision that may hold a model's code. It runs confined, and under settings that it cannot have changed. */
export interface AgentsWork {
  readonly settings: Settings
  readonly usersOwn: Revision
  /** Runs every command, and does not stop at the first that fails. */
  readonly keepGoing?: boolean
}

type Measurement = Omit<Verification, 'directory' | 'tree' | 'commit'>

/** Verifies a commit, whatever the working tree holds. If its tree has a receipt, nothing runs. */
export async function verifyCommit(repo: Repo, name: string, options: SlotOptions): Promise<Verification> {
  const {commit, tree} = await commitNamed(repo, name)
  options.listener.onStart({directory: repo.root, commit})
  using scratch = scratchFor(repo)
  return {directory: repo.root, commit, tree, ...(await measure(scratch, {commit, tree}, options))}
}

/** Verifies the working tree without anything that is ignored, installed or hidden in the checkout. */
export async function verifyCleanly(repo: Repo, options: VerifyOptions): Promise<Verification> {
  options.listener.onStart({directory: repo.root})
  using scratch = scratchFor(repo)
  const revision = await snapshot(scratch.store())
  const measured = await measure(scratch, revision, {...options, clean: true})
  const isHead = revision.commit === revision.head
  const isPass = measured.verdict === 'pass'
  const coversPush = isPass && coveringReceipts(repo, await treeOf(scratch.store(), revision.head)).length > 0
  const note = isPass ? noteFor({isHead, coversPush}) : measured.note
  return {directory: repo.root, tree: revision.tree, ...measured, coversPush, note}
}

/** Verifies a revision that exists only in `store`. It uses and earns receipts like any other. */
export function verifyAgentsWork(
  store: ObjectStore,
  revision: Revision,
  {
    listener,
    signal,
    cache = true,
    ...agents
  }: Omit<VerifyOptions, 'cache'> & Partial<Pick<VerifyOptions, 'cache'>> & AgentsWork,
): Promise<Measurement> {
  const scratch = {repo: store.repo, store: () => store, [Symbol.dispose]: () => {}}
  return measure(scratch, revision, {listener, signal, cache, clean: true, agents})
}

/** The tree's own werk.yaml. The checkout's counts only if it is ignored, and so can be in no tree. */
export async function settingsAt(store: ObjectStore, tree: string): Promise<{settings: Settings; ignored: string[]}> {
  const {repo} = store
  const committed = splitNul(await storeGit(store, ['ls-tree', '-z', '--name-only', tree])).find((name) =>
    SETTINGS_NAME.test(name),
  )
  if (committed !== undefined)
    return {settings: parseSettings(await readBlob(store, `${tree}:${committed}`), committed), ignored: []}
  const local = settingsFileIn(repo)
  const isIgnored =
    local !== undefined && (await runGit(['check-ignore', '-q', local], {cwd: repo.root, answers: [1]})).exit === 0
  return isIgnored ? {settings: loadSettings(repo), ignored: [local]} : {settings: parseSettings(''), ignored: []}
}

async function measure(scratch: Scratch, revision: Revision, options: SlotOptions): Promise<Measurement> {
  const {repo} = scratch
  const {tree} = revision
  const {listener, signal, agents} = options
  const receipts = options.cache ? coveringReceipts(repo, tree) : []
  const known = receipts.find(({mode, toolchain}) => (mode === 'clean' || !options.clean) && isStillChosen(toolchain))
  if (known !== undefined) return replay(known, listener)

  const store = scratch.store()
  const own = await (agents ? settingsAt(store, tree).catch(() => undefined) : settingsAt(store, tree))
  const {ignored = []} = own ?? {}
  const settings = agents?.settings ?? own?.settings ?? parseSettings('')
  const logDir = newLogDir(repo)
  listener.onStep('Preparing a clean checkout')
  using slot = leaseSlot(await openGatePool(store, settings), 'measure')
  const usersOwn = agents?.usersOwn ?? revision
  const prepared = await prepareSlot(slot, {revision, usersOwn, setupLog: join(logDir, 'setup.log'), signal})
  const gate = gateOf({root: slot.root, files: await pathsIn(store, tree)}, settings)
  requirePortable(
    repo,
    gate.stages.flatMap(({jobs}) => jobs.map(({command}) => command)),
  )
  if ('failure' in prepared) return unprepared(gate, prepared.failure)

  const conditions = {tree, toolchain: toolchainOf(gate, repo.root, ignored)}
  const memory = await recall(scratch, gate, conditions)
  const remembered = options.cache ? reusable(gate, memory, options.clean || settings.gate.clean) : new Set<Job>()
  const stages = await runStages(gate, {
    listener,
    signal,
    run: (shell) => runInSlot(slot, agents ? withOwnCache(shell) : {...shell, isTrusted: true}),
    logDir,
    remembered,
    keepGoing: agents?.keepGoing,
  })
  // New files can only have been made from the tree. A changed one means that later stages saw other code.
  const written = await changesBetween(store, tree, await captureSlot(slot, prepared.start, () => true))
  const mode = [...remembered].every((job) => memory.passes.get(job) === 'clean') ? 'clean' : 'in-place'
  memorize(scratch, gate, conditions, memory, {stages, mode, isFaithful: written.length === 0})

  const verdict = verdictOf(stages)
  const result = {
    verdict,
    mode: 'clean',
    cached: isRemembered(stages),
    stages,
    receipt: null,
    coversPush: false,
  } as const
  if (verdict === 'nothing-to-verify' && agents === undefined) saveNothingToVerify(repo, tree, conditions.toolchain)
  // A receipt speaks for the gate that the tree itself declares.
  if (verdict !== 'pass' || !isDeepStrictEqual(own?.settings, settings)) return result
  if (written.length > 0) {
    const reason = `The stages changed ${someOf(written.map(({path}) => path))}, so what passed is not what is committed.`
    return {...result, verdict: 'unmeasured', note: {reason, hint: 'Commit what they write, or have them only check.'}}
  }
  const key = await runKeyOf(scratch, gate, conditions)
  saveReceipt(repo, {tree, mode, key, coversPush: true, toolchain: conditions.toolchain, stages})
  return {...result, receipt: mode, coversPush: true}
}

/** Confined, a stage that is `werk gate mutate` can keep its own slots only in its temp folder. */
function withOwnCache({env = {}, ...shell}: ShellRequest): ShellRequest {
  return {...shell, env: env.TMPDIR ? {...env, WERK_CACHE_DIR: env.TMPDIR} : env}
}

/** Its slots know the branches too, since a stage may compare with main or origin/main. */
async function openGatePool(store: ObjectStore, settings: Settings): Promise<Pool> {
  const [pool, branches] = await Promise.all([
    openPool(store, settings),
    runGit(['for-each-ref', '--format=%(objectname) %(refname)', 'refs/heads', 'refs/remotes'], {cwd: store.repo.root}),
  ])
  return {...pool, traits: {...pool.traits, packedRefs: pool.traits.packedRefs + branches.stdout.toString()}}
}

/** A slot starts with nothing built. So a job runs again if one that has to run may need what it builds. */
function reusable({stages}: Gate, {passes, reach}: Memory, onlyClean: boolean): Set<Job> {
  const jobs = stages.flatMap((stage) => stage.jobs)
  const hasPassed = (job: Job): boolean => passes.has(job) && (passes.get(job) === 'clean' || !onlyClean)
  const mayNeed = (job: Job, other: Job): boolean =>
    !reach.has(other.folder) || (reach.get(job.folder)?.has(other.folder) ?? true)
  const due = jobs.filter((job) => !hasPassed(job))
  const isNeeded = (job: Job): boolean =>
    due.some(
      (each) =>
        mayNeed(each, job) &&
        (each.stage === job.stage ? reach.has(job.folder) : jobs.indexOf(job) < jobs.indexOf(each)),
    )
  return new Set(jobs.filter((job) => hasPassed(job) && !isNeeded(job)))
}

function replay({mode, stages: earned}: Receipt, listener: Listener): Measurement {
  const stages = earned.map((stage) => ({
    ...stage,
    cached: stage.status === 'pass',
    ms: 0,
    commands: stage.commands.map(({command, folder, status}) => ({command, folder, status, cached: true})),
  }))
  for (const stage of stages) listener.onStage(stage)
  return {verdict: 'pass', mode, cached: true, stages, receipt: mode, coversPush: true}
}

function unprepared({stages}: Gate, {command, output, exit, log}: SetupFailure): Measurement {
  const cause = describeReading(readFailedPreparation(command, output), exit)
  return {
    verdict: 'unmeasured',
    mode: 'clean',
    cached: false,
    stages: stages.map(({name}) => ({name, status: 'not-run', cached: false, ms: 0, commands: []})),
    receipt: null,
    coversPush: false,
    note: {
      reason: `The dependencies could not be installed: ${cause}.\n${lastLines(output, 8)}`,
      hint: `Its log is ${log}. To install them another way, set "setup" in werk.yaml.`,
    },
  }
}
