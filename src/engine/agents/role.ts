import * as z from 'zod'
import type {Env} from '../process/environment.ts'
import type {Slot} from '../slots/pool.ts'

/** What an agent is asked to be. */
export interface Role<Answer> {
  /** Command agents find it in WERK_ROLE. */
  readonly name: string
  /** A role that writes leaves its work in the slot. One that reads has only its answer. */
  readonly access: 'write' | 'read'
  readonly answer: z.ZodType<Answer>
}

export interface Assignment {
  readonly brief: string
  readonly slot: Slot
  readonly log: string
  /** WERK_RUN and the like. */
  readonly env: Env
  readonly maxUsd: number
  /** The only commands that a writer may run where its shell cannot be confined. */
  readonly commands?: readonly string[]
  readonly signal: AbortSignal
  readonly onAction?: (action: string) => void
}

export const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'] as const

/** How one node of a design wants its agent set up. */
export interface Tuning {
  readonly effort?: (typeof EFFORTS)[number] | undefined
  /** Claude Code's tools, by name. They never give a role that only reads more than that. */
  readonly tools?: readonly string[] | undefined
}

/** Why an attempt was no fair try. */
export const SETBACKS = [
  'usage-limit',
  'login',
  'outage',
  'crash',
  'no-answer',
  'stopped',
  'budget',
  'cancelled',
  'environment',
] as const
export type SetbackKind = (typeof SETBACKS)[number]

export interface Setback {
  readonly kind: SetbackKind
  readonly reason: string
}

export interface Cost {
  /** Undefined if the agent does not say. */
  readonly usd?: number | undefined
  /** On a subscription nobody is billed these dollars; they are what the API would have cost. */
  readonly notional?: boolean
  /** A built-in agent used a model and did not say what that cost. */
  readonly uncounted?: boolean | undefined
}

/** How an agent's process ended, before its answer is checked. */
export type Ending = Cost &
  ({readonly setback: Setback} | {readonly text: string; readonly data?: unknown; readonly cutShort?: boolean})

/** Claude Code rejects a schema that names draft 2020-12. */
export function jsonSchemaOf(role: Role<unknown>): string {
  return JSON.stringify(z.toJSONSchema(role.answer, {target: 'draft-7', io: 'input'}))
}
