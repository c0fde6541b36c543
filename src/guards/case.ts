import type {Budget} from './budget.ts'
import type {ToolCall} from './tool-call.ts'
import type {Site, Watch} from './watch.ts'
import type {Write} from './write.ts'

export interface HookRequest {
  /** Returns the payload, or throws. */
  readonly readInput: () => string
  readonly cwd: string
  readonly env: NodeJS.ProcessEnv
  /** Only asks what the answer would be: no dispatch is counted. */
  readonly isDryRun?: boolean
}

/** What each guard is given to judge. */
export interface Case {
  readonly call: ToolCall
  /** The call's writes, less those that a person is asked about. */
  readonly writes: readonly Write[]
  /** The sites where the agent works. */
  readonly home: readonly Site[]
  readonly watch: Watch
  readonly budget: Budget
  readonly env: NodeJS.ProcessEnv
  readonly isDryRun: boolean
}

/** What a guard has against a call. A guard never approves: that would skip the user's own permission prompt. */
export interface Objection {
  readonly kind: 'deny' | 'ask'
  readonly reason: string
}
