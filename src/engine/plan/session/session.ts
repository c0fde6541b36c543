import {Budget, type Limits} from '../../agents/budget.ts'
import {startClock} from '../../agents/budget-clock.ts'
import type {Settings} from '../../config/settings.ts'
import type {Stage} from '../../contest/records.ts'
import type {Bench, Site} from '../../contest/site.ts'
import {type Run, saveState} from '../record/runs.ts'
import type {State} from '../record/state.ts'
import {benchOf, limitsOf} from '../record/terms.ts'
import type {RunView} from '../view/view.ts'

export type Progress =
  | {readonly kind: 'note'; readonly text: string}
  | {readonly kind: 'warning'; readonly text: string}
  /** `who` is a candidate, or the test writer. Without a stage it is idle. */
  | {
      readonly kind: 'activity'
      readonly who: string
      readonly stage: Stage | undefined
      readonly action?: string | undefined
    }
  | {readonly kind: 'view'; readonly view: RunView}

export interface Watcher {
  readonly signal: AbortSignal
  readonly onProgress: (progress: Progress) => void
}

/** One process's work on a run. Its signal also aborts when the minutes are used up. */
export interface Session extends Site, Disposable {
  readonly run: Run
  readonly onProgress: Watcher['onProgress']
  /** Stores a change to the run's state, along with what has been spent. */
  save(change: Partial<State>): void
  /** Adds time that checks need to minutes that nobody chose. */
  allowTime(ms: number): void
  /** Does that for as long as `work` takes. Checks have timeouts of their own. */
  withTimeAllowed<T>(work: () => Promise<T>): Promise<T>
}

export async function openSession(
  run: Run,
  settings: Settings,
  {signal, onProgress}: Watcher,
  mostUsd = Number.POSITIVE_INFINITY,
): Promise<Session> {
  const limits = (): Limits => ({...limitsOf(run), usd: Math.min(limitsOf(run).usd, mostUsd)})
  const budget = new Budget(limits(), run.state.spent)
  const bench = await benchOf(run, settings, signal)
  const save = (change: Partial<State>): void => {
    clock.count()
    saveState(run, {...change, spent: budget.spent})
  }

  const allowTime = (ms: number): void => {
    run.state = {...run.state, allowedMs: run.state.allowedMs + ms}
    budget.limits = limits()
  }
  let isAllowing = false
  const withTimeAllowed = async <T>(work: () => Promise<T>): Promise<T> => {
    isAllowing = true
    return work().finally(() => {
      isAllowing = false
    })
  }

  const clock = startClock(budget, signal, {save: () => save({}), onTime: (ms) => isAllowing && allowTime(ms)})
  return {
    ...bench,
    signal: clock.signal,
    get task(): Bench['task'] {
      return run.plan.task
    },
    runId: run.id,
    run,
    budget,
    onProgress,
    save,
    allowTime,
    withTimeAllowed,
    [Symbol.dispose]: () => clock[Symbol.dispose](),
  }
}
