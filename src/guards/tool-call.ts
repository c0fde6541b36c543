import type {Tool} from '../engine/takt/beat.ts'
import type {Budget} from './budget.ts'
import type {Payload} from './payload.ts'
import type {Write} from './write.ts'

/** One call of a tool, the same whichever agent made it. */
export interface ToolCall {
  readonly payload: Payload
  readonly tool: Tool
  /** Free of links. */
  readonly cwd: string
  readonly writes: readonly Write[]
  /** Set for Skill and Agent. */
  readonly dispatch?: {readonly name: string | undefined}
  /** Each simple command that a shell would run, as its words. */
  readonly commands: readonly (readonly string[])[]
  /** Where each of those would run. */
  readonly folders: readonly string[]
  /** The variables that a shell would set. */
  readonly variables: readonly string[]
}

export interface Surroundings {
  readonly env: NodeJS.ProcessEnv
  /** Whether any guard cares about this folder. The files in others are not listed. */
  readonly isWatched: (folder: string) => boolean
  readonly budget: Budget
}

/** An edit tool that names no file cannot be checked. A shell that writes none is simply reading. */
export function lacksPath({tool, dispatch, writes}: ToolCall): boolean {
  return tool !== 'Bash' && dispatch === undefined && writes.length === 0
}
