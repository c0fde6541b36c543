import {existsSync} from 'node:fs'
import {join} from 'node:path'
import type {Budget} from '../agents/budget.ts'
import type {Revision} from '../git/trees.ts'
import type {Pool} from '../slots/pool.ts'
import type {Task} from './task.ts'

/** What measuring a tree needs. */
export interface Bench {
  readonly pool: Pool
  readonly task: Task
  /** The folder for logs. */
  readonly logs: string
  readonly signal: AbortSignal
  /** The user's own tree, which no model has written to. */
  readonly usersOwn?: () => Revision | undefined
}

/** What dispatching an agent needs on top. */
export interface Site extends Bench {
  readonly runId: string
  readonly budget: Budget
}

/** A path for a log that overwrites no earlier try's. */
export function freshLog({logs}: {readonly logs: string}, name: string): string {
  const safeName = name.replace(/[^\w.-]+/g, '_').slice(0, 100)
  for (let attempt = 1; ; attempt++) {
    const path = join(logs, `${safeName}${attempt === 1 ? '' : `.${attempt}`}.log`)
    if (!existsSync(path)) return path
  }
}
