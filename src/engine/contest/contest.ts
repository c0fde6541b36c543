import pLimit from 'p-limit'
import type {Agent} from '../agents/agent.ts'
import type {Cost, Setback} from '../agents/role.ts'
import {asWerkError} from '../errors.ts'
import type {Revision} from '../git/trees.ts'
import {AwakeClock} from '../process/awake-clock.ts'
import type {Slot} from '../slots/pool.ts'
import {builderBrief, buildOf, noiseOf} from './build.ts'
import {commission} from './commission.ts'
import {readingSlot} from './consult.ts'
import {measureCandidate} from './measure.ts'
import type {Build, Candidate, Measurement, Probe, Stage} from './records.ts'
import {type Heard, referee} from './referee.ts'
import {withRewrites} from './rewrites.ts'
import type {Site} from './site.ts'
import {type Rules, standingOf} from './standing.ts'

// Of the dollars left, builders get this much and referees the rest.
const BUILDERS_SHARE = 0.8

export interface Contest extends Site {
  readonly base: Revision
  readonly probe: Probe
  readonly builderOf: (candidate: Candidate) => Agent
  /** What a builder is told on top of the task and its angle. */
  readonly briefingOf?: (candidate: Candidate) => Promise<string>
  readonly referee: Agent | undefined
  /** Makes it a race: asked of each candidate once it is accepted. On a yes, the others are cancelled. */
  readonly winsRace?: ((id: string) => Promise<boolean>) | undefined
}

/** How a contest hands over what it finds. It keeps no files of its own but logs. */
export interface Recorder {
  /** Stores a tree outside the slot. `isWhole` is false for the remains of a try that broke off. */
  saveTree(id: string, tree: string, isWhole: boolean): Promise<void>
  /** Stores a candidate. `finished` names the step that has just ended, well or not. */
  update(candidate: Candidate, finished?: Stage): void
  activity(id: string, stage: Stage | undefined, action?: string): void
}

/**
 * Takes each candidate from wherever it stands through build, measurement and referee. Each goes at its own pace, so
 * one slow builder holds up nobody's verdict. What is finished is never done again.
 */
export async function runContest(
  contest: Contest,
  candidates: readonly Candidate[],
  recorder: Recorder,
): Promise<void> {
  const finishLine = new AbortController()
  using runner = new Runner(
    {...contest, signal: AbortSignal.any([contest.signal, finishLine.signal])},
    candidates,
    recorder,
  )
  const oneAtATime = pLimit(1)
  const runs = candidates.map(async ({id}) => {
    if (!(await runner.advance(id))) return
    await oneAtATime(async () => {
      if (!finishLine.signal.aborted && (await contest.winsRace?.(id))) finishLine.abort(new RaceWon(id))
    })
  })
  // Every child has ended before a failure is passed on.
  await Promise.allSettled(runs)
  await Promise.all(runs)
  // What was set aside for others and not spent may cover these after all.
  for (const {id, setback} of runner.candidates) if (setback?.kind === 'budget') await runner.advance(id)
}

class RaceWon extends Error {
  constructor(id: string) {
    super(`cancelled, since ${id} was accepted first`)
  }
}

class Runner implements Disposable {
  readonly #contest: Contest
  readonly #recorder: Recorder
  readonly #rules: Rules
  readonly #candidates: Map<string, Candidate>
  readonly #builderUsd: number
  // By tree: identical diffs are measured and judged once.
  readonly #measurements = new Map<string, Promise<Measurement>>()
  readonly #hearings = new Map<string, Promise<Heard>>()
  readonly #cleanup = new DisposableStack()
  #refereesSlot: Promise<Slot> | undefined

  constructor(contest: Contest, candidates: readonly Candidate[], recorder: Recorder) {
    this.#contest = contest
    this.#recorder = recorder
    this.#rules = {criteria: contest.task.criteria, hasReferee: contest.referee !== undefined}
    this.#candidates = new Map(candidates.map((candidate) => [candidate.id, candidate]))
    const unbuilt = candidates.filter(({build}) => build === undefined).length
    this.#builderUsd = (contest.budget.freeUsd * (this.#rules.hasReferee ? BUILDERS_SHARE : 1)) / unbuilt
    for (const candidate of candidates) {
      const {build, measurement, review} = candidate
      if (build === undefined || measurement === undefined || this.#dueFor(candidate) === 'measure') continue
      this.#measurements.set(build.tree, Promise.resolve(measurement))
      if (review !== undefined) this.#hearings.set(build.tree, Promise.resolve({review}))
    }
  }

  get candidates(): Candidate[] {
    return [...this.#candidates.values()]
  }

  /** Takes a candidate as far as it can go. Says whether it is accepted. */
  async advance(id: string): Promise<boolean> {
    const taken = new Set<Stage>()
    for (let stage = this.#dueFor(this.#get(id)); stage && !taken.has(stage); stage = this.#dueFor(this.#get(id))) {
      taken.add(stage)
      using clock = new AwakeClock()
      const [at, usdBefore = 0] = [Date.now(), this.#get(id).usd]
      this.#recorder.activity(id, stage)
      const setback = await this.#take(stage, id).then(
        (found) => (found?.kind === 'stopped' ? this.#setbackOf(found) : found),
        (error: unknown) => this.#setbackOf(error),
      )
      this.#recorder.activity(id, undefined)
      const {ms, usd = 0, steps = []} = this.#get(id)
      const step = {stage, at, ms: clock.elapsedMs, usd: usd - usdBefore, isFair: setback === undefined}
      this.#update(id, {setback: setback && {stage, ...setback}, ms: ms + step.ms, steps: [...steps, step]}, stage)
    }
    return standingOf(this.#get(id), this.#rules).outcome === 'accepted'
  }

  [Symbol.dispose](): void {
    this.#cleanup.dispose()
  }

  async #take(stage: Stage, id: string): Promise<Setback | undefined> {
    this.#contest.signal.throwIfAborted()
    const {build, measurement} = this.#get(id)
    if (build === undefined) return this.#build(id)
    if (measurement === undefined || stage === 'measure') return void (await this.#measure(id, build))
    return this.#referee(id, build, measurement)
  }

  async #build(id: string): Promise<Setback | undefined> {
    const contest = this.#contest
    const {base, task, probe} = contest
    const candidate = this.#get(id)
    const agent = contest.builderOf(candidate)
    return commission(contest, {
      name: id,
      role: candidate.mustBeat === undefined ? 'builder' : 'synthesizer',
      agent,
      brief:
        builderBrief(task, candidate.angle, this.#candidates.size) + ((await contest.briefingOf?.(candidate)) ?? ''),
      base: candidate.from ?? base,
      bounds: task,
      env: {WERK_CANDIDATE: id},
      wantedUsd: this.#builderUsd,
      unsaved: candidate.unsaved,
      isNoise: noiseOf(contest, probe),
      onAction: (action) => this.#recorder.activity(id, 'build', action),
      onUnsaved: (unsaved, cost) => this.#update(id, {unsaved, agent: agent.name, ...this.#charged(id, cost)}),
      save: async (tree, finished, leftOut) => {
        const [built] = await Promise.all([
          finished && buildOf(contest, base, tree),
          this.#recorder.saveTree(id, tree, finished !== undefined),
        ])
        const build = built &&
          finished && {...built, leftOut, rationale: finished.message, impossible: finished.impossible}
        this.#update(id, {unsaved: undefined, build})
      },
    })
  }

  async #measure(id: string, revision: Build): Promise<void> {
    const {base, probe} = this.#contest
    const measuring =
      this.#measurements.get(revision.tree) ?? measureCandidate(this.#contest, {name: id, revision, base}, probe)
    this.#measurements.set(revision.tree, measuring)
    const measurement = await measuring
    const build = await withRewrites(this.#contest, this.#contest, revision, measurement)
    if (build === undefined) return this.#update(id, {measurement})
    await this.#recorder.saveTree(id, build.tree, true)
    this.#update(id, {build})
    if (this.#dueFor(this.#get(id)) === 'measure') await this.#measure(id, build)
  }

  async #referee(id: string, {tree}: Build, measurement: Measurement): Promise<Setback | undefined> {
    const earlier = this.#hearings.get(tree)
    const hearing = earlier ?? this.#hear(id, tree, measurement)
    this.#hearings.set(tree, hearing)
    const heard = await hearing
    const charged = this.#charged(id, earlier === undefined ? heard : undefined)
    this.#update(id, {...charged, review: 'review' in heard ? heard.review : undefined})
    if ('review' in heard) return undefined
    this.#hearings.delete(tree)
    return heard.setback
  }

  async #hear(name: string, tree: string, measurement: Measurement): Promise<Heard> {
    const {pool, base, probe, budget, signal, referee: agent} = this.#contest
    if (agent === undefined) throw new Error('A referee is due in a contest without one')
    // Referees only read, so they share one slot.
    this.#refereesSlot ??= readingSlot(pool, base, signal).then((slot) => this.#cleanup.use(slot))
    const slot = await this.#refereesSlot
    const wantedUsd = budget.freeUsd / this.candidates.filter((each) => this.#dueFor(each) !== undefined).length
    return referee(this.#contest, {name, agent, slot, base, tree, measurement, probe, wantedUsd})
  }

  /** A step that broke is no fair try for that candidate, and no reason to stop the others. */
  #setbackOf(error: unknown): Setback {
    const {signal, budget} = this.#contest
    if (signal.reason instanceof RaceWon) return {kind: 'cancelled', reason: signal.reason.message}
    if (signal.aborted)
      return budget.outOfTime
        ? {kind: 'budget', reason: budget.outOfTime.reason}
        : {kind: 'stopped', reason: 'interrupted'}
    const {message, reason} = asWerkError(error)
    return {kind: 'environment', reason: reason ? `${message}: ${reason}` : message}
  }

  #charged(id: string, cost: Cost | undefined): Pick<Candidate, 'usd' | 'uncounted'> {
    const {usd, uncounted} = this.#get(id)
    return {usd: cost?.usd === undefined ? usd : (usd ?? 0) + cost.usd, uncounted: uncounted || cost?.uncounted}
  }

  #dueFor(candidate: Candidate): Stage | undefined {
    return standingOf(candidate, this.#rules).due
  }

  #update(id: string, change: Partial<Candidate>, finished?: Stage): void {
    const candidate = {...this.#get(id), ...change}
    this.#candidates.set(id, candidate)
    this.#recorder.update(candidate, finished)
  }

  #get(id: string): Candidate {
    const candidate = this.#candidates.get(id)
    if (candidate === undefined) throw new Error(`There is no candidate ${id} in this contest`)
    return candidate
  }
}
