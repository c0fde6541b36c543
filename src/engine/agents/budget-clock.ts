import {AwakeClock} from '../process/awake-clock.ts'
import type {Budget} from './budget.ts'

const SAVE_EVERY_MS = 5000

export interface BudgetClock extends Disposable {
  /** The work's own signal, which also aborts when the minutes are used up. */
  readonly signal: AbortSignal
  /** Spends the time since the last tick. */
  count(): void
}

interface Hooks {
  /** Stores what has been spent. It is called now and then, so that a crash gives no minutes back. */
  readonly save?: () => void
  /** Called before time is spent. */
  readonly onTime?: (ms: number) => void
}

/** Spends a budget's minutes for as long as it runs. Time counts once, however many clocks run on one budget. */
export function startClock(budget: Budget, signal: AbortSignal, {save, onTime}: Hooks = {}): BudgetClock {
  const outOfTime = new AbortController()
  const spentBefore = budget.spent.ms
  const count = (): void => {
    const ms = Math.max(0, spentBefore + awake.elapsedMs - budget.spent.ms)
    onTime?.(ms)
    budget.spend({ms})
    if (budget.outOfTime !== undefined) outOfTime.abort()
  }
  let savedMs = 0
  const awake = new AwakeClock((elapsedMs) => {
    count()
    if (elapsedMs - savedMs < SAVE_EVERY_MS) return
    savedMs = elapsedMs
    try {
      save?.()
    } catch {
      // The next step's own save reports a full disk, where it can be handled.
    }
  })
  count()
  return {signal: AbortSignal.any([signal, outOfTime.signal]), count, [Symbol.dispose]: () => awake[Symbol.dispose]()}
}
