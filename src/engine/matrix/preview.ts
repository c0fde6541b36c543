import {argumentsOf} from './launch.ts'
import {cellsOf, doubtsAbout} from './matrix.ts'
import type {SweepPlan} from './run.ts'

/** What a dry run shows. */
export interface Preview {
  readonly dry_run: true
  readonly dir: string
  readonly cells: readonly {
    readonly label: string
    readonly prompt: string
    readonly model: string
    /** Beside those that every cell has, for the event stream and the limit. */
    readonly arguments: readonly string[]
    readonly due: boolean
  }[]
  readonly checks: readonly {readonly case: string; readonly command: string}[]
  readonly at_once: number
  readonly max_budget_usd: number
  readonly budget_usd: number
  readonly spent_usd: number
  readonly warnings: readonly string[]
}

export function previewOf({matrix, dir, state, budgetUsd, jobs, due}: SweepPlan): Preview {
  const dueLabels = new Set(due.map(({label}) => label))
  const covered = Math.max(1, Math.floor((budgetUsd - state.spent.usd) / matrix.cellUsd))
  return {
    dry_run: true,
    dir,
    cells: cellsOf(matrix).map((cell) => ({
      label: cell.label,
      prompt: cell.case.prompt,
      model: cell.model,
      arguments: argumentsOf(matrix.conditions, cell),
      due: dueLabels.has(cell.label),
    })),
    checks: matrix.cases.flatMap(({id, checks}) => checks.map((command) => ({case: id, command}))),
    at_once: Math.min(jobs, covered, due.length),
    max_budget_usd: matrix.cellUsd,
    budget_usd: budgetUsd,
    spent_usd: state.spent.usd,
    warnings: doubtsAbout(matrix),
  }
}
