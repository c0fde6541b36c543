import type {Limits, Spent} from '../../agents/budget.ts'
import type {SetbackKind} from '../../agents/role.ts'
import type {Halt} from '../../contest/conclusion.ts'
import type {Candidate, GateOutcome, Result, Review, Stage} from '../../contest/records.ts'
import {type CriterionState, type Outcome, type Rules, standingOf, stateOfCriterion} from '../../contest/standing.ts'
import type {Criterion} from '../../contest/task.ts'
import {EXIT, type ExitCode} from '../../errors.ts'
import {someOf} from '../../words.ts'
import type {Run} from '../record/runs.ts'
import {limitsOf, rulesOf} from '../record/terms.ts'
import {wideningOf} from '../record/widening.ts'
import {type Doubt, doubtsOf} from './doubts.ts'
import {nextCommand} from './next.ts'

type RunState = 'compiled' | 'running' | 'paused' | 'waiting' | 'halted' | 'done' | 'won' | 'landed' | 'undone'

export interface CandidateView {
  readonly id: string
  readonly phase?: string | undefined
  readonly angle: string
  readonly agent: string
  readonly outcome: Outcome
  readonly reason?: string | undefined
  readonly needsPerson?: boolean | undefined
  /** The step that has yet to be taken, or taken again. */
  readonly due?: Stage | undefined
  /** Why its last try at that step was no fair one. */
  readonly setback?: SetbackKind | undefined
  readonly commit?: string | undefined
  readonly diff?: {readonly files: number; readonly added: number; readonly removed: number} | undefined
  readonly amended: boolean
  readonly criteria: Readonly<Record<string, CriterionState>>
  readonly checks: readonly Pick<Result, 'criterion' | 'command' | 'status' | 'exit' | 'ms' | 'log'>[]
  readonly referee?: Review | undefined
  readonly gate?: GateOutcome | undefined
  readonly failsTestsOf?: readonly string[] | undefined
  readonly mutants?: Candidate['mutants']
  /** The files that judge it and that it changed. */
  readonly changedTests?: readonly string[] | undefined
  readonly usd?: number | undefined
  readonly uncounted?: boolean | undefined
  readonly ms: number
}

export interface PhaseView {
  readonly id: string
  readonly state: 'pending' | 'opened' | 'closed'
  /** What it came to, unless its candidates show that. */
  readonly summary?: string | undefined
}

/** A run as `run`, `status` and `list` show it, in text and in JSON. */
export interface RunView {
  readonly runId: string
  readonly statement: string
  readonly state: RunState
  readonly winner: string | null
  readonly reasons: readonly string[]
  /** What the referee said of the accepted diffs side by side. */
  readonly comparison: string | null
  readonly landed: string | null
  readonly halt: Halt | null
  readonly doubts: readonly Doubt[]
  readonly phases: readonly PhaseView[]
  readonly criteria: readonly Criterion[]
  readonly candidates: readonly CandidateView[]
  /** The candidates of contests that are over. */
  readonly earlier: readonly CandidateView[]
  readonly spent: Spent
  readonly budget: Limits
  readonly dir: string
  /** The one command that takes the run further. */
  readonly next: string | null
}

const HALTS: Record<Halt['kind'], {readonly state: RunState; readonly exit: ExitCode}> = {
  interrupted: {state: 'paused', exit: EXIT.interrupted},
  'usage-limit': {state: 'paused', exit: EXIT.unmeasured},
  budget: {state: 'halted', exit: EXIT.unmeasured},
  login: {state: 'halted', exit: EXIT.unmeasured},
  environment: {state: 'halted', exit: EXIT.unmeasured},
  contract: {state: 'halted', exit: EXIT.refused},
  'no-winner': {state: 'halted', exit: EXIT.refused},
  script: {state: 'halted', exit: EXIT.refused},
  pause: {state: 'waiting', exit: EXIT.waiting},
  'needs-person': {state: 'waiting', exit: EXIT.waiting},
}

const CRASHED: Halt = {kind: 'interrupted', reason: 'Its process ended early. What was finished is kept.'}

/** `isLive` says whether a process is working on the run. */
export function viewOf(run: Run, isLive: boolean): RunView {
  const {state, plan} = run
  const halt = state.status === 'running' && !isLive ? CRASHED : state.status === 'halted' ? state.halt : undefined
  const rules = rulesOf(run)
  const view = {
    runId: run.id,
    statement: plan.task.statement,
    state: halt === undefined ? state.status : HALTS[halt.kind].state,
    winner: state.pick?.winner ?? null,
    reasons: state.pick?.reasons ?? [],
    comparison: state.comparison?.reason ?? null,
    landed: state.landing?.candidate ?? null,
    halt: halt ?? null,
    doubts: doubtsOf(run, rules),
    phases: run.workflow.phases.map(({id}) => ({
      id,
      state: state.phases[id] ?? ('pending' as const),
      summary: summaryOf(run, id),
    })),
    criteria: plan.task.criteria,
    candidates: state.candidates.map((candidate) => candidateView(candidate, rules)),
    earlier: state.earlier.flatMap(({candidates}) =>
      candidates.map((each) => candidateView(each, {...rules, hasReferee: each.review !== undefined})),
    ),
    spent: state.spent,
    budget: limitsOf(run),
    dir: run.dir,
  }
  return {...view, next: nextCommand({...view, canWiden: wideningOf(run).length > 0}, state.underway)}
}

/** The exit code of the `plan run` that left the run so. */
export function exitOf({halt}: RunView): ExitCode {
  return halt === null ? EXIT.done : exitOfHalt(halt)
}

export function exitOfHalt({kind}: Pick<Halt, 'kind'>): ExitCode {
  return HALTS[kind].exit
}

function summaryOf({state}: Run, id: string): string | undefined {
  const over = state.earlier.find(({candidates}) => candidates.some(({phase}) => phase === id))
  if (over === undefined) return state.outcomes[id]?.summary || undefined
  return `${over.best ?? 'none'} is the best of ${someOf(over.candidates.map((each) => each.id))}`
}

function candidateView(candidate: Candidate, rules: Rules): CandidateView {
  const {id, angle, agent, build, measurement, review, usd, uncounted, ms} = candidate
  return {
    id,
    phase: candidate.phase,
    angle,
    agent,
    ...standingOf(candidate, rules),
    setback: candidate.setback?.kind,
    commit: build?.commit,
    diff: build && {files: build.files, added: build.added, removed: build.removed},
    amended: build?.amendedFrom !== undefined,
    criteria: Object.fromEntries(
      rules.criteria.map((criterion) => [criterion.id, stateOfCriterion(candidate, criterion)]),
    ),
    checks: (measurement?.results ?? []).map(({criterion, command, status, exit, ms, log}) => ({
      criterion,
      command,
      status,
      exit,
      ms,
      log,
    })),
    referee: review,
    gate: candidate.gate,
    failsTestsOf: candidate.failsTestsOf,
    mutants: candidate.mutants,
    changedTests: candidate.gate?.propped?.paths ?? measurement?.withBaseJudges?.paths,
    usd,
    uncounted,
    ms,
  }
}
