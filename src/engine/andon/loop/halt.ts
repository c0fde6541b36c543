import type {Setback} from '../../agents/role.ts'
import {andonCommand} from '../../ledger/line.ts'
import type {Ask} from '../record/proposal.ts'

/** Why the loop ends. */
export interface Halt {
  readonly state: 'converged' | 'stopped' | 'unmeasured' | 'waiting'
  readonly reason: string
  /** The one command that takes it further. */
  readonly next: string | null
  readonly ask?: Ask
  readonly isOverBudget?: boolean
}

export function stopped(reason: string, next = andonCommand('loop')): Halt {
  return {state: 'stopped', reason, next}
}

export function unmeasured(reason: string): Halt {
  return {state: 'unmeasured', reason, next: andonCommand('loop')}
}

export function waiting(reason: string, next: string): Halt {
  return {state: 'waiting', reason, next}
}

export function asking(ask: Ask): Halt {
  return {...waiting(ask.text, ask.command), ask}
}

/** Nothing is recorded of what had no fair try. */
export function setBack(what: string, {kind, reason}: Pick<Setback, 'reason'> & {readonly kind: string}): Halt {
  return {...unmeasured(`${what}: ${reason.replace(/\.$/, '')}.`), isOverBudget: kind === 'budget'}
}
