import {fenced} from '../agents/brief.ts'

export interface Criterion {
  readonly id: string
  readonly criterion: string
  /** All must pass. With none, only a referee can say whether the criterion is met. */
  readonly checks: readonly string[]
}

/** What a contest is about. */
export interface Task {
  readonly statement: string
  readonly criteria: readonly Criterion[]
  /** Globs for the files that a candidate may change. */
  readonly scope: readonly string[]
  /** Globs for the files that it is judged by and may not change, even in scope. */
  readonly protect: readonly string[]
  /** Globs for the tests that the change is meant to alter. */
  readonly changesTests: readonly string[]
}

export function commandsOf({criteria}: Task): string[] {
  return criteria.flatMap(({checks}) => checks)
}

/** The parts of a task as every brief shows them. */
export function taskForBrief({statement, criteria, scope, protect}: Task): Record<string, string> {
  const listed = criteria.map(({id, criterion, checks}) =>
    [`${id}: ${criterion}`, ...checks.map((check) => `  check: ${check}`)].join('\n'),
  )
  return {
    statement: fenced(statement),
    criteria: fenced(listed.join('\n')),
    scope: fenced(scope.join('\n')),
    protect: fenced(protect.join('\n') || '(none)'),
  }
}
