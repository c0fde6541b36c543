import {join} from 'node:path'
import type {Spent} from '../agents/budget.ts'
import {programOf} from '../agents/built-in.ts'
import {loadSettings} from '../config/settings.ts'
import {findRepo} from '../git/repo.ts'
import {findSandbox} from '../process/confine.ts'
import {writeAtomically} from '../store/files.ts'
import {recordJson} from '../store/python-json.ts'
import {fingerprintOf} from './fingerprint.ts'
import {type Cell, cellsOf, doubtsAbout, loadMatrix, type Matrix} from './matrix.ts'
import {passesUntouched, probeLogin} from './preflight.ts'
import {Purse} from './purse.ts'
import type {CellRecord} from './record.ts'
import type {Site} from './run-cell.ts'
import {type Halt, type OnCell, runCells} from './run-cells.ts'
import {type Summary, summarize} from './summary.ts'
import {lockSweep, readCell, type SweepState, stateOfSweep, sweepDirFor} from './sweep.ts'
import {fillTemplate, needsTemplate, openWorkspace} from './workspace.ts'

export interface SweepRequest {
  readonly file: string
  readonly folder: string
  readonly out: string | undefined
  readonly fresh: boolean
  readonly budgetUsd: number | undefined
  readonly jobs: number
}

/** What a dry run shows, and a real one carries out. */
export interface SweepPlan extends Pick<SweepRequest, 'jobs'> {
  readonly matrix: Matrix
  readonly root: string
  readonly dir: string
  readonly state: SweepState
  readonly budgetUsd: number
  /** The cells that have yet to have a fair try. */
  readonly due: readonly Cell[]
}

export interface Running {
  readonly skipProbe: boolean
  readonly signal: AbortSignal
  readonly onStart: (plan: SweepPlan) => void
  readonly onCell: OnCell
}

/** summary.json. */
export interface SweepResult extends Summary {
  readonly version: 1
  readonly dir: string
  /** How many cells the same command would still run. */
  readonly due: number
  /** Why it stopped before it had started them all. */
  readonly halt: Halt | null
  readonly spent: Pick<Spent, 'usd' | 'notional' | 'uncounted'>
  readonly budget_usd: number
  readonly warnings: readonly string[]
}

/** Reads the matrix and what there is of its sweep. It starts nothing and writes nothing. */
export function planSweep({file, folder, out, fresh, budgetUsd, jobs}: SweepRequest): SweepPlan {
  const root = findRepo(folder)?.root ?? folder
  const matrix = loadMatrix(file, folder, root)
  const fingerprint = fingerprintOf(matrix)
  return planAt({matrix, root, jobs, dir: sweepDirFor(fingerprint, {root, out, fresh})}, fingerprint, budgetUsd)
}

/** Runs the cells that are due, side by side, and sums up all that the sweep has. */
export async function runSweep(planned: SweepPlan, running: Running): Promise<SweepResult> {
  if (planned.due.length > 0) programOf('claude')
  using _lock = lockSweep(planned.dir)
  // Another process may have got further in between.
  const plan = planAt(planned, planned.state.fingerprint, planned.state.budgetUsd)
  const {matrix, dir, budgetUsd} = plan
  const purse = new Purse(dir, plan.state, budgetUsd)
  const halt = plan.due.length > 0 ? await runDue(plan, purse, running) : null

  const records = cellsOf(matrix).map(({label}) => readCell(dir, label))
  const {usd, notional, uncounted} = purse.spent
  const hasChanged = plan.due.length > 0 && fingerprintOf(matrix) !== plan.state.fingerprint
  const result: SweepResult = {
    version: 1,
    dir,
    ...summarize(
      matrix,
      records.filter((record) => record !== undefined),
    ),
    due: records.filter(isDue).length,
    halt,
    spent: {usd, notional, uncounted},
    budget_usd: budgetUsd,
    warnings: [
      ...doubtsAbout(matrix),
      ...purse.state.passUntouched.map(
        (id) => `The checks of case "${id}" pass before any work is done, so they cannot show that it was.`,
      ),
      ...(hasChanged
        ? ['A plugin or a fixture changed while the cells ran. The same command now starts a new sweep.']
        : []),
    ],
  }
  writeAtomically(join(dir, 'summary.json'), recordJson(result))
  return result
}

function planAt(
  place: Pick<SweepPlan, 'matrix' | 'root' | 'dir' | 'jobs'>,
  fingerprint: string,
  askedUsd: number | undefined,
): SweepPlan {
  const {matrix, dir} = place
  const stored = stateOfSweep(dir, fingerprint)
  const state = {...stored, budgetUsd: askedUsd ?? stored.budgetUsd}
  const due = cellsOf(matrix).filter(({label}) => isDue(readCell(dir, label)))
  return {...place, state, budgetUsd: state.budgetUsd ?? matrix.budgetUsd, due}
}

function isDue(record: CellRecord | undefined): boolean {
  return record?.due ?? true
}

async function runDue(plan: SweepPlan, purse: Purse, running: Running): Promise<Halt | null> {
  const {matrix, root, dir} = plan
  running.onStart(plan)
  await using held = new AsyncDisposableStack()
  const cases = [...new Set(plan.due.map((cell) => cell.case))]
  const templates = new Map<string, string>()
  for (const each of cases.filter(needsTemplate)) {
    const template = held.use(openWorkspace())
    await fillTemplate(template, each)
    templates.set(each.id, template.root)
  }
  const sources = [
    ...cases.flatMap(({fixture}) => fixture ?? []),
    ...matrix.states.flatMap(({plugins}) => plugins.map(({dir}) => dir)),
  ]
  const site: Site = {
    ...{matrix, dir, templates, signal: running.signal, settings: loadSettings({root})},
    sandbox:
      templates.size > 0 || !matrix.conditions.disallowed_tools.includes('Bash') ? await findSandbox() : undefined,
    readOnly: [...(findRepo(root) ? [root] : []), dir, ...sources, ...templates.values()],
  }

  const passUntouched = new Set(purse.state.passUntouched)
  for (const each of cases) if (await passesUntouched(site, each)) passUntouched.add(each.id)
  purse.save({passUntouched: [...passUntouched]})
  if (!running.skipProbe && purse.covers(matrix.cellUsd)) await probeLogin(site, purse)
  return await runCells(site, plan, purse, running.onCell)
}
