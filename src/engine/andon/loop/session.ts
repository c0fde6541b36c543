import {join} from 'node:path'
import type {Agent} from '../../agents/agent.ts'
import {Budget, type Limits, type Spent, sumOf} from '../../agents/budget.ts'
import type {BudgetClock} from '../../agents/budget-clock.ts'
import {startClock} from '../../agents/budget-clock.ts'
import type {Repo} from '../../git/repo.ts'
import {werkDir} from '../../git/repo.ts'
import type {LedgerPlace} from '../../ledger/place.ts'
import type {Watcher} from '../../plan/session/session.ts'
import type {Pool} from '../../slots/pool.ts'
import {defined} from '../../values.ts'
import {LedgerWriter} from '../record/record.ts'
import type {Site} from '../site.ts'
import {proofAgent} from '../verify/availability.ts'
import {type LoopState, storeState, type Terms} from './state.ts'

const DEFAULT_LIMITS: Limits = {usd: 25, dispatches: 100, minutes: 120}

export interface LoopRequest {
  readonly cwd: string
  /** For the first loop: `NAME`, `PATH` or `NAME=PATH,PATH`, in order. */
  readonly stages: readonly string[]
  /** The person agrees to start a ledger, and so to arm the hook. */
  readonly mayArm: boolean
  readonly terms: Terms
  /** False stops at the first gap. */
  readonly fix: boolean
  /** A candidate of the fix in hand that the person has read and accepts. */
  readonly vouch: string | undefined
  readonly signal: AbortSignal
  readonly onProgress: (line: string) => void
  /** Shows a contest for as long as it runs. */
  readonly watchContest: () => Promise<{readonly show: Watcher['onProgress']} & Disposable>
}

export interface Closed {
  readonly gap: string
  readonly runId: string
  readonly paths: readonly string[]
}

/** One process's work on the loop. Its signal also aborts when the minutes are used up. */
export class Session implements Site, Disposable {
  readonly repo: Repo
  readonly writer: LedgerWriter
  readonly agent: Agent | undefined
  readonly budget: Budget
  readonly limits: Limits
  readonly logs: string
  readonly signal: AbortSignal
  readonly onProgress: Site['onProgress']
  readonly closed: Closed[] = []
  /** For each wire, the code and the claim that this process last proved it on. */
  readonly tried = new Map<string, string>()
  /** What the project's checks said, by the fingerprint of the code. */
  readonly checked = new Map<string, string>()
  /** The rounds of the stream that found nothing to do, and still ended with a stale wire. */
  idleRounds = 0
  /** This process has proven a wire or scanned a stage. */
  hasMeasured = false
  #state: LoopState
  readonly #clock: BudgetClock

  constructor(
    readonly request: LoopRequest,
    readonly place: LedgerPlace,
    readonly pool: Pool,
    stored: LoopState,
  ) {
    this.#state = {...stored, terms: {...stored.terms, ...defined(request.terms)}}
    const {agents = pool.settings.plan.agents, usd, dispatches, minutes} = this.#state.terms
    this.repo = pool.store.repo
    this.writer = new LedgerWriter(this.repo, place)
    this.agent = proofAgent(pool.settings, agents?.[0])
    this.limits = {...DEFAULT_LIMITS, ...defined({usd, dispatches, minutes})}
    this.budget = new Budget(this.limits, stored.spent)
    this.logs = join(werkDir(this.repo), 'andon/logs')
    this.onProgress = request.onProgress
    this.save({})
    this.#clock = startClock(this.budget, request.signal, {save: () => this.save({})})
    this.signal = this.#clock.signal
  }

  get state(): LoopState {
    return this.#state
  }

  /** In this cycle, contests included. Their minutes are on the loop's own clock already. */
  get spent(): Spent {
    const [own, runs] = [this.budget.spent, sumOf(Object.values(this.#state.runs))]
    return {...sumOf([own, runs]), ms: own.ms}
  }

  save(change: Partial<LoopState>): void {
    this.#state = {...this.#state, spent: this.budget.spent, ...change}
    const {usd, dispatches} = sumOf(Object.values(this.#state.runs))
    this.budget.limits = {...this.limits, usd: this.limits.usd - usd, dispatches: this.limits.dispatches - dispatches}
    storeState(this.repo, this.#state)
  }

  [Symbol.dispose](): void {
    this.#clock[Symbol.dispose]()
  }
}
