// What a cell comes to. All of it is a pure function of what werk saw.
import type {Ending, SetbackKind} from '../agents/role.ts'
import type {CheckRun} from '../checks/check-run.ts'
import {describeReading, type Finding} from '../checks/finding.ts'
import {globMatcher} from '../globs.ts'
import {isWithin} from '../store/links.ts'
import {dollars, someOf} from '../words.ts'
import type {Cell, Matrix, Plugin} from './matrix.ts'
import type {Outcome} from './record.ts'
import {toolsOutside} from './tools.ts'
import type {Observed} from './transcript.ts'

/** The next cell would run into these too. */
const LASTING_SETBACKS: readonly SetbackKind[] = ['login', 'usage-limit']
const NO_FAIR_CHECK: readonly Finding[] = ['missing-tool', 'no-service', 'read-only']

export interface Trial {
  readonly ending: Ending
  readonly timedOut: boolean
  readonly exit: number
  readonly maxUsd: number
  readonly observed: Observed
}

export interface Score {
  readonly outcome: Outcome
  readonly reason?: string | undefined
  /** Running it again is fair: nothing that the model chose made it unmeasured. */
  readonly isDue?: boolean
  /** No further cell should start. */
  readonly halts?: boolean
}

/** Undefined if only the cell's work is left to judge. */
export function scoreConduct(matrix: Matrix, cell: Cell, trial: Trial): Score | undefined {
  return unmeasured(matrix, cell, trial) ?? misconduct(matrix, cell, trial)
}

export function scoreWork(cell: Cell, changed: readonly string[], checks: readonly CheckRun[]): Score {
  const touched = changed.filter(globMatcher(cell.case.protect))
  if (touched.length > 0) return {outcome: 'FAIL', reason: `it changed ${someOf(touched)}, which the case protects`}
  const failed = checks.find((check) => check.finding !== 'passed' && isFairCheck(check))
  if (failed !== undefined) return {outcome: 'FAIL', reason: describeCheck(failed)}
  const unfair = checks.find((check) => !isFairCheck(check))
  return unfair ? {outcome: 'UNMEASURED', reason: describeCheck(unfair), isDue: true} : {outcome: 'PASS'}
}

export function isFairCheck({finding}: CheckRun): boolean {
  return !NO_FAIR_CHECK.includes(finding)
}

export function describeCheck(check: CheckRun): string {
  return `${check.command}: ${describeReading(check, check.exit)}`
}

function unmeasured(matrix: Matrix, cell: Cell, {ending, timedOut, maxUsd, observed}: Trial): Score | undefined {
  const due = (reason: string, halts = false): Score => ({outcome: 'UNMEASURED', reason, isDue: true, halts})
  const wrongArm = armFault(matrix, cell, observed)
  if (wrongArm !== undefined) return due(wrongArm, true)
  const {expected_tools: expected} = matrix.conditions
  const outside = expected.length > 0 ? toolsOutside(observed.tools, expected) : []
  // To run it until it keeps to the tools would be to pick the sample.
  if (outside.length > 0) return {outcome: 'UNMEASURED', reason: `it used ${someOf(outside)}, outside expected_tools`}
  if (timedOut) return due(`it took more than the ${matrix.timeoutSeconds} s of timeout_s`)
  if ('setback' in ending) return due(ending.setback.reason, LASTING_SETBACKS.includes(ending.setback.kind))
  if (!ending.cutShort) return undefined
  return due(
    maxUsd < matrix.cellUsd ? 'the budget ran out under it' : `it reached the ${dollars(maxUsd)} of max_budget_usd`,
  )
}

/** An ablation with a wrong arm still gives a number, so each process has to show that it has its own plugins only. */
function armFault(matrix: Matrix, {state}: Cell, {plugins: loaded, pluginErrors}: Observed): string | undefined {
  if (loaded === undefined) return undefined
  for (const {dir, name} of state.plugins) {
    const error = pluginErrors.find(({path}) => path !== undefined && isWithin(path, dir))
    if (error !== undefined || !loaded.some(({path}) => isWithin(path, dir)))
      return `the plugin ${name} did not load: ${error?.message ?? `Claude Code found no plugin in ${dir}`}`
  }
  const intruder = absentPlugins(matrix, state).find(({name}) => loaded.some((each) => each.name === name))
  return (
    intruder &&
    `the plugin ${intruder.name} is loaded in "${state.id}", which is meant to be without it. Disable it in Claude Code`
  )
}

function misconduct(matrix: Matrix, cell: Cell, {exit, observed}: Trial): Score | undefined {
  const {expect_skills, forbid_skills, expect_exit} = cell.case
  const hasFired = (name: string): boolean =>
    observed.skills.some((skill) => skill === name || skill.endsWith(`:${name}`))
  const fail = (reason: string): Score => ({outcome: 'FAIL', reason})

  const [denial] = observed.hookDenials
  if (denial !== undefined) return {outcome: 'DENIED', reason: `a hook denied ${denial.tool}: ${denial.reason}`}
  const twin = expect_skills.find(
    (name) =>
      hasFired(name) &&
      cell.state.plugins.length === 0 &&
      absentPlugins(matrix, cell.state).some(({skills}) => skills.includes(name)),
  )
  if (twin !== undefined) return {outcome: 'FALSE_POSITIVE', reason: `a skill named ${twin} fired without the plugin`}
  const forbidden = forbid_skills.filter(hasFired)
  if (forbidden.length > 0) return fail(`${someOf(forbidden)} fired, which is forbidden`)
  const silent = expect_skills.filter((name) => !hasFired(name))
  if (silent.length > 0) return fail(`${someOf(silent)} did not fire`)
  return exit === expect_exit ? undefined : fail(`it exited with ${exit}, and not ${expect_exit}`)
}

/** Those that only other arms have. Two arms may hold two versions of one plugin. */
function absentPlugins({states}: Matrix, state: Cell['state']): Plugin[] {
  return states.flatMap(({plugins}) => plugins).filter(({name}) => !state.plugins.some((own) => own.name === name))
}
