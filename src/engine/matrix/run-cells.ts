import type {Grant} from '../agents/budget.ts'
import {dollars} from '../words.ts'
import type {Cell} from './matrix.ts'
import type {Purse} from './purse.ts'
import type {CellRecord} from './record.ts'
import {runCell, type Site} from './run-cell.ts'

/** So many cells in a row that the environment fails are no bad luck. */
const MOST_SETBACKS_IN_A_ROW = 6

export interface Halt {
  readonly kind: 'budget' | 'environment' | 'interrupted'
  readonly reason: string
}

export type OnCell = (record: CellRecord, progress: {readonly done: number; readonly of: number}) => void

interface Queue {
  readonly due: readonly Cell[]
  readonly jobs: number
  readonly budgetUsd: number
}

/** Starts cells in order, as places and dollars come free. After a halt, those under way still end. */
export async function runCells(site: Site, plan: Queue, purse: Purse, onCell: OnCell): Promise<Halt | null> {
  const {
    signal,
    matrix: {cellUsd},
  } = site
  const underWay = new Set<Promise<void>>()
  const failures: unknown[] = []
  let halt: Halt | null = null
  let done = 0
  let setbacksInARow = 0

  const run = async (cell: Cell, granted: Grant): Promise<void> => {
    using grant = granted
    const {record, halt: reason} = await runCell(site, cell, {
      maxUsd: grant.maxUsd,
      onPaid: (cost) => grant.settle(cost, true),
    })
    setbacksInARow = record.due ? setbacksInARow + 1 : 0
    if (reason !== undefined) halt ??= {kind: 'environment', reason}
    if (setbacksInARow >= MOST_SETBACKS_IN_A_ROW)
      halt ??= {
        kind: 'environment',
        reason: `${setbacksInARow} cells in a row had no fair try: ${record.unmeasured_reason}`,
      }
    onCell(record, {done: ++done, of: plan.due.length})
  }

  for (const cell of plan.due) {
    // A cell waits for its whole allowance while others may yet hand some back.
    while (underWay.size >= plan.jobs || (underWay.size > 0 && purse.freeUsd < cellUsd)) await Promise.race(underWay)
    if (halt !== null || signal.aborted || failures.length > 0) break
    const grant = purse.covers(cellUsd) ? purse.request(cellUsd) : undefined
    if (grant === undefined) {
      halt = {kind: 'budget', reason: `the budget of ${dollars(plan.budgetUsd)} does not cover another cell`}
      break
    }
    const started: Promise<void> = run(cell, grant)
      .catch((error: unknown) => void failures.push(error))
      .finally(() => underWay.delete(started))
    underWay.add(started)
  }
  await Promise.all(underWay)
  if (signal.aborted) return {kind: 'interrupted', reason: 'it was interrupted'}
  if (failures.length > 0) throw failures[0]
  return halt
}
