import type {Limits} from '../../agents/budget.ts'
import {type Breaker, DEFAULT_BREAKER} from '../../contest/conclusion.ts'
import type {Task} from '../../contest/task.ts'
import {anglesOf, contestsOf, courseOf, type Leg} from './course.ts'
import type {Acceptance, Phase, Workflow} from './workflow.ts'

export type Step = 'fixture' | 'build' | 'referee' | 'land'

/** A workflow, in the terms of the contest that it has got to. */
export interface Plan {
  readonly legs: readonly Leg[]
  readonly task: Task
  readonly angles: readonly string[]
  readonly breaker: Breaker
  readonly limits: Limits
  /** The minutes are a default, and not someone's choice. */
  readonly minutesFollowChecks: boolean
  readonly phases: Readonly<Record<Step, Phase | undefined>>
  /** Globs for the tests that have to be written first. */
  readonly fixtureFiles: readonly string[]
}

/** What a run has settled since it was compiled. */
interface Settled {
  readonly contest?: {readonly build: string; readonly referee?: string | undefined} | undefined
  readonly acceptance?: Acceptance | undefined
}

export function planOf(workflow: Workflow, state: Settled = {}): Plan {
  const {problem, writeScope, refereeOwned = [], budget, phases, werk} = workflow
  const legs = courseOf(phases)
  const contests = contestsOf(legs)
  const contest = contests.find(({phase}) => phase.id === state.contest?.build) ?? contests[0]
  const fixture = legs.find(({kind}) => kind === 'fixture')?.phase
  const last = legs.at(-1)
  const criteria = state.acceptance ?? problem.acceptance
  const readers = legs.filter(({kind}) => kind === 'survey' || kind === 'counsel' || kind === 'synthesis')
  const readersUsd = readers.reduce((sum, {phase}) => sum + (phase.fanOut ?? 2), 0)
  return {
    legs,
    task: {
      statement: problem.statement,
      criteria: criteria.map(({id, criterion, check}) => ({id, criterion, checks: [check ?? []].flat()})),
      scope: writeScope,
      protect: refereeOwned,
      changesTests: werk?.changesTests ?? [],
    },
    angles: contest ? anglesOf(contest) : [],
    breaker: contest?.phase.breaker ?? DEFAULT_BREAKER,
    limits: {
      dispatches: budget.totalDispatches,
      minutes: budget.wallClockMinutes,
      usd: budget.usd ?? defaultUsd(contests.flatMap(anglesOf).length) + readersUsd,
    },
    minutesFollowChecks: werk?.minutesFollowChecks ?? false,
    phases: {
      fixture,
      build: contest?.phase,
      referee: state.contest ? phases.find(({id}) => id === state.contest?.referee) : contest?.referee,
      land: last?.kind === 'selection' ? last.phase : undefined,
    },
    fixtureFiles: fixture === undefined ? [] : refereeOwned,
  }
}

/** Three dollars a candidate, and one to spare. */
export function defaultUsd(candidates: number): number {
  return 3 * candidates + 1
}
