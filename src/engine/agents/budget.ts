import * as z from 'zod'
import {count, dollars} from '../words.ts'
import type {Cost} from './role.ts'

export const limitsSchema = z.object({dispatches: z.number(), usd: z.number(), minutes: z.number()})
export type Limits = z.infer<typeof limitsSchema>

export const spentSchema = z.object({
  dispatches: z.number(),
  usd: z.number(),
  ms: z.number(),
  notional: z.boolean(),
  /** How many dispatches cost money that `usd` leaves out. */
  uncounted: z.number().default(0),
})
export type Spent = z.infer<typeof spentSchema>

export const NOTHING_SPENT: Spent = {dispatches: 0, usd: 0, ms: 0, notional: false, uncounted: 0}

/** Leave to start one dispatch. If it is disposed of unsettled, nothing was spent. */
export interface Grant extends Disposable {
  readonly maxUsd: number
  /** A dispatch that was no fair try is refunded. Its dollars are gone all the same. */
  settle(cost: Cost, wasFairTry: boolean): void
}

export interface Refusal {
  readonly limit: keyof Limits
  readonly reason: string
}

/** Holds dispatches that run side by side to one set of limits. What one may spend is set aside until it ends. */
export class Budget {
  limits: Limits
  #spent: Spent
  #running = 0
  #setAsideUsd = 0

  constructor(limits: Limits, spent: Spent) {
    this.limits = limits
    this.#spent = spent
  }

  get spent(): Spent {
    return this.#spent
  }

  /** The dollars that are neither spent nor set aside. */
  get freeUsd(): number {
    return this.limits.usd - this.#spent.usd - this.#setAsideUsd
  }

  get outOfTime(): Refusal | undefined {
    if (this.#spent.ms < this.limits.minutes * 60_000) return undefined
    return {limit: 'minutes', reason: `the budget of ${count(this.limits.minutes, 'minute')} is used up`}
  }

  spend(more: Partial<Spent>): void {
    this.#spent = sumOf([this.#spent, {...NOTHING_SPENT, ...more}])
  }

  /** Counts what work with a budget of its own has spent between two moments. */
  spendElsewhere(before: Spent, after: Spent): void {
    this.spend({
      dispatches: after.dispatches - before.dispatches,
      usd: after.usd - before.usd,
      notional: after.notional,
      uncounted: after.uncounted - before.uncounted,
    })
  }

  request(wantedUsd: number): Grant | Refusal {
    const {dispatches, usd} = this.limits
    if (this.#spent.dispatches + this.#running >= dispatches) {
      return {limit: 'dispatches', reason: `the budget of ${count(dispatches, 'dispatch')} is used up`}
    }
    const maxUsd = Math.min(wantedUsd, this.freeUsd)
    if (maxUsd <= 0) return {limit: 'usd', reason: `the budget of ${dollars(usd)} is used up`}
    if (this.outOfTime !== undefined) return this.outOfTime

    this.#running++
    this.#setAsideUsd += maxUsd
    let isOpen = true
    const settle = ({usd: paid = 0, notional = false, uncounted = false}: Cost, wasFairTry: boolean): void => {
      if (!isOpen) return
      isOpen = false
      this.#running--
      this.#setAsideUsd -= maxUsd
      this.spend({dispatches: Number(wasFairTry), usd: paid, notional, uncounted: Number(uncounted)})
    }
    return {maxUsd, settle, [Symbol.dispose]: () => settle({}, false)}
  }
}

export function sumOf(all: readonly Spent[]): Spent {
  return all.reduce(
    (sum, {dispatches, usd, ms, notional, uncounted}) => ({
      dispatches: sum.dispatches + dispatches,
      usd: Number((sum.usd + usd).toFixed(6)),
      ms: sum.ms + ms,
      uncounted: sum.uncounted + uncounted,
      notional: sum.notional || notional,
    }),
    NOTHING_SPENT,
  )
}
