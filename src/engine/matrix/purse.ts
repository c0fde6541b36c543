import {Budget, type Grant, type Spent} from '../agents/budget.ts'
import type {Cost} from '../agents/role.ts'
import {type SweepState, saveSweep} from './sweep.ts'

const UNLIMITED = {dispatches: Number.POSITIVE_INFINITY, minutes: Number.POSITIVE_INFINITY}

/** A sweep's budget, which is stored each time that a process starts or ends. */
export class Purse {
  readonly #dir: string
  readonly #budget: Budget
  #state: SweepState

  constructor(dir: string, state: SweepState, usd: number) {
    this.#dir = dir
    this.#state = state
    this.#budget = new Budget({...UNLIMITED, usd}, state.spent)
    this.save({})
  }

  get state(): SweepState {
    return this.#state
  }

  get spent(): Spent {
    return this.#budget.spent
  }

  get freeUsd(): number {
    return this.#budget.freeUsd
  }

  /** With less left than a cell has been seen to cost, the next would be paid for and then cut short. */
  covers(cellUsd: number): boolean {
    return this.freeUsd >= Math.min(this.#state.dearestUsd, cellUsd)
  }

  /** Undefined if nothing is left. */
  request(wantedUsd: number): Grant | undefined {
    const grant = this.#budget.request(wantedUsd)
    if ('reason' in grant) return undefined
    this.save({running: this.#state.running + 1})
    let isOpen = true
    const settle = (cost: Cost, wasFairTry: boolean): void => {
      if (!isOpen) return
      isOpen = false
      grant.settle(cost, wasFairTry)
      this.save({running: this.#state.running - 1, dearestUsd: Math.max(this.#state.dearestUsd, cost.usd ?? 0)})
    }
    return {maxUsd: grant.maxUsd, settle, [Symbol.dispose]: () => settle({}, false)}
  }

  save(change: Partial<SweepState>): void {
    this.#state = {...this.#state, ...change, spent: this.spent}
    saveSweep(this.#dir, this.#state)
  }
}
