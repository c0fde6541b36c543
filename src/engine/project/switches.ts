// A person's ways out of a guard: a variable, or a pause.
import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {appendToJournal, readJournal} from '../store/journal.ts'
import type {Project} from './project.ts'

/** Set for the agents that werk starts as builders, to the file that holds their rules. */
export const BUILDER_VARIABLE = 'WERK_RUN_GUARD'

export const SWITCHES = {
  all: 'WERK_DISABLE_GUARD',
  takt: 'TAKT_DISABLE_GUARD',
  run: 'ARBEITSPLAN_DISABLE_GUARD',
  gate: 'GATE_DISABLE_GUARD',
  andon: 'ANDON_DISABLE_GUARD',
}
export type Switch = keyof typeof SWITCHES

export const MAX_PAUSE_MINUTES = 480

export interface Pause {
  readonly version: 1
  readonly at: string
  readonly until: string
  readonly by: string
  readonly reason?: string | undefined
}

export function isSwitchedOff(guard: Switch, env: NodeJS.ProcessEnv): boolean {
  return env[SWITCHES.all] === '1' || env[SWITCHES[guard]] === '1'
}

/** The last sentence of every denial. */
export function wayOut(guard: Switch): string {
  return `If this does not apply, a person can run "werk hook pause --minutes 15" or restart the agent with ${SWITCHES[guard]}=1.`
}

/** Pauses the guards in every worktree of the project. Zero minutes ends a pause. */
export function recordPause(project: Project, minutes: number, who: Pick<Pause, 'by' | 'reason'>): Pause {
  const now = Date.now()
  const [at, until] = [new Date(now).toISOString(), new Date(now + minutes * 60_000).toISOString()]
  const pause: Pause = {version: 1, at, until, ...who}
  appendToJournal(pauseJournal(project), pause)
  return pause
}

/** When the current pause ends, if there is one. */
export function pausedUntil(project: Project): string | undefined {
  const journal = pauseJournal(project)
  if (!existsSync(journal)) return undefined
  const until = (readJournal(journal).at(-1) as Partial<Pause> | null | undefined)?.until ?? ''
  return Date.parse(until) > Date.now() ? until : undefined
}

export function pauseJournal(project: Project): string {
  return join(project.stateDir, 'pauses.jsonl')
}
