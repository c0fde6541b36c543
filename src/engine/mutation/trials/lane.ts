import {readFileSync, statSync, utimesSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {describeReading, readFailedPreparation} from '../../checks/finding.ts'
import {runCheck} from '../../checks/run-check.ts'
import {EXIT, WerkError} from '../../errors.ts'
import type {Revision} from '../../git/trees.ts'
import {leaseSlot, type Pool, type Slot} from '../../slots/pool.ts'
import {prepareSlot} from '../../slots/prepare.ts'
import {lastLines} from '../../words.ts'
import {applyEdit} from '../mutant.ts'
import type {Specimen} from '../survey.ts'
import {limited, type Status, statusOf, timeLimitMs} from './status.ts'
import type {Suite, Trial, TrialRun} from './trial.ts'
import {WarmVitest} from './warm-vitest.ts'

export interface Ground {
  readonly pool: Pool
  readonly revision: Revision
  /** The user's own tree, if the revision may hold a model's code. */
  readonly usersOwn?: Revision | undefined
  /** The folder for logs. */
  readonly logs: string
  readonly signal: AbortSignal
}

export interface Fate {
  readonly status: Status
  /** The end of the output that decided it, unless it survived. */
  readonly output?: string
}

/** A measuring slot in which mutants are tried one after another, so that builds and caches stay warm. */
export class Lane implements AsyncDisposable {
  readonly #slot: Slot
  readonly #baselines = new Map<string, TrialRun>()
  /** The trials that have caught a mutant since the slot was last known to be clean. */
  readonly #accusers = new Map<string, Trial>()
  #vitest: WarmVitest | undefined
  #runs = 0

  constructor(private readonly ground: Ground) {
    this.#slot = leaseSlot(ground.pool, 'measure')
  }

  /** Makes the slot hold the revision, and nothing that an earlier mutant left. */
  async reset(): Promise<void> {
    await this.#stopVitest()
    this.#baselines.clear()
    this.#accusers.clear()
    const {revision, usersOwn = revision, signal} = this.ground
    const prepared = await prepareSlot(this.#slot, {revision, usersOwn, setupLog: this.#nextLog(), signal})
    if (!('failure' in prepared)) return
    const {command, output} = prepared.failure
    const run = {...prepared.failure, ...readFailedPreparation(command, output), tail: output}
    throw unmeasured('The slot cannot be set up', run)
  }

  /** Tries a mutant on each suite until one catches it. */
  async judge(specimen: Specimen, suites: readonly Suite[]): Promise<Fate> {
    let idle: TrialRun | undefined
    let isTried = false
    for (const suite of suites) {
      for await (const trial of this.#trialsOf(suite)) {
        const baseline = await this.#baseline(trial)
        if (baseline.finding === 'no-tests') {
          idle = baseline
          continue
        }
        const fate = await this.#attempt(specimen, trial, baseline)
        // The whole suite may have built the mutant into something that the quicker tests load.
        if (fate.status !== 'survived' && trial === suite.whole)
          for (const quick of suite.related) this.#baselines.delete(keyOf(quick))
        if (fate.status !== 'survived') return fate
        isTried = true
      }
    }
    if (idle !== undefined && !isTried) throw unmeasured('There is no test to try a mutant on', idle)
    return {status: 'survived'}
  }

  /** Whether the tests that caught mutants pass again without one. If not, it may not have been the mutants. */
  async isStillGreen(): Promise<boolean> {
    for (const trial of this.#accusers.values()) if ((await this.#run(trial)).finding !== 'passed') return false
    return true
  }

  async [Symbol.asyncDispose](): Promise<void> {
    using _slot = this.#slot
    await this.#stopVitest()
  }

  /** The quickest trials that between them have every test which may reach the file. Each is chosen once it is needed. */
  async *#trialsOf({whole, related, isRelatedEnough}: Suite): AsyncGenerator<Trial> {
    const quick = await this.#firstGreen(related)
    if (quick !== undefined) yield quick
    if (quick !== undefined && isRelatedEnough) return
    // A package's vitest does not have the rest of a workspace's tests.
    const rest = quick?.folder === whole.folder &&
      quick.inVitest && {...whole, inVitest: {...quick.inVitest, isRest: true}}
    yield rest && ['passed', 'no-tests'].includes((await this.#baseline(rest)).finding) ? rest : whole
  }

  async #firstGreen(trials: readonly Trial[]): Promise<Trial | undefined> {
    for (const trial of trials) {
      const {finding} = await this.#baseline(trial)
      if (finding === 'passed') return trial
      if (finding === 'no-tests') break
    }
    return undefined
  }

  async #baseline(trial: Trial): Promise<TrialRun> {
    const known = this.#baselines.get(keyOf(trial))
    // A new vitest has to start and to read every module, which must not come out of a mutant's time.
    const {folder, inVitest} = trial
    const isCold = known?.finding === 'passed' && inVitest !== undefined && !this.#vitest?.hasRun(folder, inVitest)
    if (known !== undefined && !isCold) return known
    const run = await this.#run(trial)
    this.#baselines.set(keyOf(trial), run)
    await this.#rehearse()
    return run
  }

  async #attempt(specimen: Specimen, trial: Trial, baseline: TrialRun): Promise<Fate> {
    if (baseline.finding !== 'passed') throw unmeasured(`Without any mutant, "${trial.command}" is not green`, baseline)
    const {mutant, source, edit, language} = specimen
    const {command, timeoutMs} = limited(trial.command, baseline.ms, language)
    const path = join(this.#slot.root, mutant.file)
    const original = readFileSync(path)
    this.#rewrite(path, applyEdit(source, edit))
    const run = await this.#run({...trial, command}, timeoutMs).finally(() => this.#rewrite(path, original))
    const isRehearsed = await this.#rehearse()
    // What an earlier run left in the worker may be all that failed. That worker is gone now.
    if (run.isProvisional && !isRehearsed) return this.#attempt(specimen, trial, await this.#baseline(trial))

    const status = statusOf(run, trial.inVitest ? run.tail : readFileSync(run.log, 'utf8'), language)
    if (status === 'survived') return {status}
    if (status === 'timeout') {
      // The machine may have become busy. Then the tests are slow without the mutant too, and it gets more time.
      const now = await this.#run(trial)
      if (now.finding === 'passed') this.#baselines.set(keyOf(trial), now)
      if (now.finding === 'passed' && now.ms > timeLimitMs(baseline.ms) / 2) return this.#attempt(specimen, trial, now)
    }
    if (status === undefined && trial.inVitest !== undefined) {
      // It took vitest down with it. In a process of its own, that is a failure like any other.
      const afresh = {folder: trial.folder, command: trial.command}
      return this.#attempt(specimen, afresh, await this.#baseline(afresh))
    }
    // A service that cannot be reached is the mutant's doing if it answers as soon as the mutant is gone.
    if (status === undefined && (run.finding !== 'no-service' || (await this.#run(trial)).finding !== 'passed'))
      throw unmeasured(`A mutant of ${mutant.file} got no fair try`, run)
    this.#accusers.set(keyOf(trial), trial)
    return {status: status ?? 'caught', output: lastLines(run.tail, 12)}
  }

  async #run({folder, command, inVitest}: Trial, mutantLimitMs?: number): Promise<TrialRun> {
    const {pool, signal} = this.ground
    const timeoutMs = mutantLimitMs ?? pool.settings.checks.timeoutSeconds * 1000
    // A check ends everything that runs in its slot.
    if (inVitest === undefined || !this.#vitest?.serves(folder, inVitest)) await this.#stopVitest()
    if (inVitest === undefined) return runCheck(this.#slot, {command, folder, log: this.#nextLog(), timeoutMs, signal})
    this.#vitest ??= new WarmVitest(this.#slot, folder, inVitest, this.#nextLog(), signal)
    return this.#vitest.run(inVitest, {hasMutant: mutantLimitMs !== undefined, timeoutMs})
  }

  async #rehearse(): Promise<boolean> {
    return (await this.#vitest?.rehearse(this.ground.pool.settings.checks.timeoutSeconds * 1000)) ?? false
  }

  /**
   * Python's bytecode, Cargo, Make and Maven go by a file's time, some in whole seconds. So each version of a file
   * gets a second of its own, later than every version and every build before it.
   */
  #rewrite(path: string, content: string | Buffer): void {
    const second = Math.floor(Math.max(Date.now(), statSync(path).mtimeMs) / 1000) + 1
    writeFileSync(path, content)
    utimesSync(path, second, second)
    this.#vitest?.forget(path)
  }

  async #stopVitest(): Promise<void> {
    await this.#vitest?.[Symbol.asyncDispose]()
    this.#vitest = undefined
  }

  #nextLog(): string {
    return join(this.ground.logs, `${this.#slot.name}.${++this.#runs}.log`)
  }
}

function keyOf(trial: Trial): string {
  return JSON.stringify(trial)
}

function unmeasured(what: string, run: TrialRun): WerkError {
  return new WerkError(`${what}: ${describeReading(run, run.exit)}`, {
    code: 'no-baseline',
    reason: lastLines(run.tail, 15),
    hint: `Make the tests pass in a clean checkout, or name others with --test. The whole output is in ${run.log}`,
    exit: EXIT.unmeasured,
  })
}
