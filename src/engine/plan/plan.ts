import type {Limits} from '../agents/budget.ts'
import {type Breaker, DEFAULT_BREAKER} from '../contest/conclusion.ts'
import type {Task} from '../contest/task.ts'
import type {Phase, Workflow} from './workflow.ts'

export type Step = 'fixture' | 'build' | 'referee' | 'land'

/** A workflow, in the terms of the contest that carries it out. */
export interface Plan {
  readonly task: Task
  readonly angles: readonly string[]
  readonly breaker: Breaker
  readonly limits: Limits
  /** The minutes are a default, and not someone's choice. */
  readonly minutesFollowChecks: boolean
  readonly phases: Partial<Record<Step, Phase>>
  /** Globs for the tests that have to be written first. */
  readonly fixtureFiles: readonly string[]
}

const STEP_OF_KIND: Partial<Record<Phase['kind'], Step>> = {
  'referee-fixture': 'fixture',
  'fanout-redundant': 'build',
  'fanout-blind': 'referee',
  'single-writer': 'land',
}

export function planOf({problem, writeScope, refereeOwned = [], budget, phases, werk}: Workflow): Plan {
  const byStep: Plan['phases'] = Object.fromEntries(phases.map((phase) => [STEP_OF_KIND[phase.kind], phase]))
  const angles = byStep.build?.angles ?? []
  return {
    task: {
      statement: problem.statement,
      criteria: problem.acceptance.map(({id, criterion, check}) => ({id, criterion, checks: [check ?? []].flat()})),
      scope: writeScope,
      protect: refereeOwned,
      changesTests: werk?.changesTests ?? [],
    },
    angles,
    breaker: byStep.build?.breaker ?? DEFAULT_BREAKER,
    limits: {
      dispatches: budget.totalDispatches,
      minutes: budget.wallClockMinutes,
      usd: budget.usd ?? defaultUsd(angles.length),
    },
    minutesFollowChecks: werk?.minutesFollowChecks ?? false,
    phases: byStep,
    fixtureFiles: byStep.fixture === undefined ? [] : refereeOwned,
  }
}

/** Three dollars a candidate, and one to spare. */
export function defaultUsd(candidates: number): number {
  return 3 * candidates + 1
}
