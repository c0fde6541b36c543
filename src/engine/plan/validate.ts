import * as z from 'zod'
import {globProblem} from '../globs.ts'
import {FAN_OUT_KINDS, type Phase, type Workflow, workflowSchema} from './workflow.ts'

export interface Problem {
  /** The original's id for the rule, where it has one. */
  readonly rule?: string | undefined
  readonly where: string
  readonly message: string
}

// One of each at most, in this order. The last is the landing, which werk does itself.
const RUNNABLE_PHASES = [
  {kind: 'referee-fixture', writes: 'shared'},
  {kind: 'fanout-redundant', writes: 'worktree'},
  {kind: 'fanout-blind', writes: 'none'},
  {kind: 'single-writer', writes: 'shared'},
] as const

/** A workflow that werk can run, or everything that is wrong with it. */
export function validateWorkflow(value: unknown): {readonly workflow: Workflow} | {readonly problems: Problem[]} {
  const parsed = workflowSchema.safeParse(value, {error: ({input}) => (input === undefined ? 'is missing' : undefined)})
  if (!parsed.success) return {problems: parsed.error.issues.map(problemOf)}
  const workflow = parsed.data
  const problems = [...problemProblems(workflow), ...globProblems(workflow), ...phaseProblems(workflow)]
  // The value itself, whose keys are in the order that they were typed in.
  return problems.length > 0 ? {problems} : {workflow: value as Workflow}
}

function problemOf({path, message}: z.core.$ZodIssue): Problem {
  const rule = path.includes('check')
    ? 'AP-CHECK-SHAPE'
    : path.includes('breaker')
      ? 'AP-BREAKER-INCOMPLETE'
      : undefined
  return {rule, where: z.core.toDotPath(path) || 'the file', message: message.replace(/^Invalid input: /, '')}
}

function* problemProblems({problem: {acceptance}}: Workflow): Generator<Problem> {
  const where = 'problem.acceptance'
  for (const id of repeated(acceptance.map(({id}) => id))) yield {where, message: `the id "${id}" is used twice`}
  if (!acceptance.some(({check}) => check)) yield {where, message: 'at least one criterion needs a check'}
}

function* globProblems({writeScope, refereeOwned = [], werk}: Workflow): Generator<Problem> {
  for (const [where, globs] of Object.entries({
    writeScope,
    refereeOwned,
    'werk.changesTests': werk?.changesTests ?? [],
  })) {
    for (const glob of globs) {
      const problem = globProblem(glob)
      if (problem !== undefined) yield {where, message: `"${glob}" ${problem}`}
    }
  }
}

function* phaseProblems({phases, budget, refereeOwned}: Workflow): Generator<Problem> {
  for (const key of ['id', 'marker'] as const) {
    for (const twice of repeated(phases.map((phase) => phase[key])))
      yield {where: 'phases', message: `the ${key} "${twice}" is used twice`}
  }
  const needed = phases.reduce((sum, phase) => sum + (isFanOut(phase) ? (phase.fanOut ?? 1) : 1), 0)
  if (budget.totalDispatches < needed) yield {where: 'budget.totalDispatches', message: `the phases need ${needed}`}
  if (!phases.some(({kind}) => kind === 'fanout-redundant')) {
    yield {where: 'phases', message: 'werk needs a fanout-redundant phase, which builds the candidates'}
  }

  let reached = -1
  for (const [at, phase] of phases.entries()) {
    const where = `phases[${at}] (${phase.id})`
    const place = RUNNABLE_PHASES.findIndex(({kind, writes}) => kind === phase.kind && writes === phase.writes)
    if (place <= reached || phase.mode === 'plan' || phase.borrowGate || phase.base) {
      const runnable = RUNNABLE_PHASES.map(({kind, writes}) => `${kind} (writes ${writes})`).join(', ')
      yield {where, message: `werk cannot run this phase. It runs, once each and in this order: ${runnable}`}
    } else reached = place
    for (const marker of phase.requires ?? []) {
      if (!phases.slice(0, at).some((earlier) => earlier.marker === marker)) {
        yield {where, message: `it requires "${marker}", which no earlier phase produces`}
      }
    }
    if (isFanOut(phase) && phase.fanOut === undefined) yield {where, message: 'fanOut is missing'}
    if (
      phase.kind === 'fanout-redundant' &&
      (phase.angles?.length !== phase.fanOut || repeated(phase.angles ?? []).length > 0)
    ) {
      yield {where, message: 'it needs exactly fanOut angles, all different'}
    }
    if (phase.kind === 'referee-fixture' && refereeOwned === undefined) {
      yield {where, message: 'refereeOwned must name the files that it writes'}
    }
    for (const problem of breakerProblems(phase)) yield {...problem, where}
  }
}

function* breakerProblems(phase: Phase): Generator<Omit<Problem, 'where'>> {
  if (phase.breaker === undefined) return
  const {acceptNumerator, acceptDenominator, scope} = phase.breaker
  if (!isFanOut(phase)) yield {rule: 'AP-BREAKER-KIND', message: 'only a fan-out has a breaker'}
  if (acceptNumerator === 0)
    yield {rule: 'AP-BREAKER-DISABLED', message: 'a breaker with acceptNumerator 0 never trips'}
  else if (acceptNumerator < 1 || acceptNumerator > acceptDenominator) {
    yield {rule: 'AP-BREAKER-RATIO', message: 'acceptNumerator must be from 1 to acceptDenominator'}
  }
  if (scope !== undefined && scope !== 'per-batch')
    yield {rule: 'AP-BREAKER-SCOPE', message: 'the scope of a breaker must be "per-batch"'}
}

function isFanOut({kind}: Phase): boolean {
  return FAN_OUT_KINDS.some((each) => each === kind)
}

function repeated(values: readonly string[]): string[] {
  return [...Map.groupBy(values, (value) => value)].flatMap(([value, uses]) => (uses.length > 1 ? [value] : []))
}
