import {join} from 'node:path'
import pLimit, {type LimitFunction} from 'p-limit'
import {Budget, type Grant, type Limits, type Refusal, type Spent} from '../../agents/budget.ts'
import {startClock} from '../../agents/budget-clock.ts'
import type {Settings} from '../../config/settings.ts'
import type {Site} from '../../contest/site.ts'
import {openStore} from '../../git/object-store.ts'
import type {Revision} from '../../git/trees.ts'
import {type Graph, graphOf} from '../../graph.ts'
import {openPool} from '../../slots/pool.ts'
import type {Node, WaveDesign} from '../design/design.ts'
import {type Cast, castOf} from '../record/cast.ts'
import {type DesignRun, saveState} from '../record/runs.ts'
import type {Halt, State} from '../record/state.ts'
import {limitsOf, widthOf} from '../record/terms.ts'

export interface Watcher {
  readonly signal: AbortSignal
  readonly onProgress: (who: string, what: string) => void
}

/** One process's work on a run. Its signal also aborts when the minutes are used up. */
export interface Session extends Omit<Site, 'task'>, Pick<Watcher, 'onProgress'>, Disposable {
  readonly run: DesignRun<WaveDesign>
  readonly graph: Graph<Node>
  readonly cast: Cast
  /** The branches are changed by one piece of work at a time. */
  readonly onBranches: LimitFunction
  /** What the rows of each wave start from. */
  readonly bases: Map<string, Promise<Revision>>
  /** What need not run again: the gates on a tree with its local files, and an acceptance on a tree. */
  readonly green: Set<string>
  /** Stores a change to the run's state, along with what has been spent. */
  save(change: Partial<State>): void
}

/** Ends a node's work, from however deep in it. The schedule turns it back into a value. */
export class Halted extends Error {
  readonly halt: Halt

  constructor(halt: Halt) {
    super(halt.reason)
    this.halt = halt
  }
}

export async function openSession(run: DesignRun<WaveDesign>, settings: Settings, watcher: Watcher): Promise<Session> {
  const pool = await openPool(openStore(run.repo, run.id), settings)
  const cast = castOf(settings, run.state.casting)
  const budget = new SharedBudget(limitsOf(run), run.state.spent, widthOf(run.design))
  const save = (change: Partial<State>): void => saveState(run, {...change, spent: budget.spent})
  const clock = startClock(budget, watcher.signal, {save: () => save({})})
  return {
    ...{run, runId: run.id, pool, cast, budget, save, logs: join(run.dir, 'logs'), onProgress: watcher.onProgress},
    ...{graph: graphOf(run.design.nodes), onBranches: pLimit(1), bases: new Map(), green: new Set()},
    signal: clock.signal,
    usersOwn: () => run.state.start,
    [Symbol.dispose]: () => clock[Symbol.dispose](),
  }
}

/** A contest asks for all the dollars that are free. Here several run at once, so each dispatch gets its share. */
class SharedBudget extends Budget {
  readonly #width: number

  constructor(limits: Limits, spent: Spent, width: number) {
    super(limits, spent)
    this.#width = width
  }

  override request(): Grant | Refusal {
    return super.request((this.limits.usd - this.spent.usd) / this.#width)
  }
}
