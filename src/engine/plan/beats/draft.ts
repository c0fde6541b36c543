import type {Problem} from '../../problems.ts'
import type {JsonObject} from '../../values.ts'

/** A beat that holds back dispatches, as the arbeitsplan plugin writes them. */
export interface DraftBeat {
  readonly id: string
  readonly tools: readonly string[]
  readonly skills: readonly string[]
  readonly commands?: readonly string[]
  readonly require: string
  readonly requireKind?: 'file'
  readonly reason: string
  readonly when?: {readonly path: string; readonly equals: JsonObject}
}

/** What a declared order comes to: a beat, the reason that it has none, or a fault in its declaration. */
export type Fate = {readonly beat: DraftBeat} | {readonly omitted: Omission} | {readonly problem: Problem}

export interface Omission {
  readonly id: string
  readonly why: string
}

/** A plugin's skill is dispatched under its own name or as `plugin:name`, and a glob has to match all of either. */
export function dispatchesOf(name: string): Pick<DraftBeat, 'tools' | 'skills'> {
  return {tools: ['Skill', 'Task', 'Agent'], skills: name.includes(':') ? [name] : [name, `*:${name}`]}
}
