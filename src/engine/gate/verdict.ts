import type {Finding} from '../checks/finding.ts'
import type {Job, Stage} from '../checks/stages.ts'
import {EXIT, type ExitCode} from '../errors.ts'

export type Verdict = 'pass' | 'fail' | 'unmeasured' | 'nothing-to-verify'

export interface CommandResult {
  readonly command: string
  readonly folder: string
  readonly status: 'pass' | 'fail' | 'unmeasured' | 'not-run' | 'skip'
  /** It passed before on the same inputs, and did not run. */
  readonly cached: boolean
  readonly reason?: string | undefined
  readonly finding?: Finding
  readonly ms?: number
  readonly log?: string
  /** The last lines of its output, unless it passed. */
  readonly tail?: string
}

export interface StageResult {
  readonly name: string
  readonly status: CommandResult['status']
  readonly cached: boolean
  readonly reason?: string | undefined
  readonly ms: number
  readonly commands: readonly CommandResult[]
}

/** Where a pass was earned: in the user's checkout, or in a slot that held nothing but the tree. */
export type Mode = 'in-place' | 'clean'

export interface Verification {
  readonly verdict: Verdict
  readonly directory: string
  /** Null where one directory was looked at alone. */
  readonly tree: string | null
  /** The commit that was asked for, if it was not the working tree. */
  readonly commit?: string
  readonly mode: Mode
  /** It passed before, and nothing ran. */
  readonly cached: boolean
  readonly stages: readonly StageResult[]
  /** How the pass is on record, if it is. */
  readonly receipt: Mode | null
  /** Whether HEAD, or the commit that was asked for, can now be pushed without another run. */
  readonly coversPush: boolean
  /** Why a pass does not, or why there was no fair try. */
  readonly note?: {readonly reason: string; readonly hint: string} | undefined
}

/** Hears of a run as it goes. */
export interface Listener {
  onStart(what: Pick<Verification, 'directory' | 'commit'>): void
  onStep(step: string): void
  onJob(job: Job): void
  onStage(result: StageResult): void
}

export interface VerifyOptions {
  /** False runs everything again. */
  readonly cache: boolean
  readonly listener: Listener
  readonly signal: AbortSignal
}

export function stageResultOf(stage: Stage, commands: readonly CommandResult[], ms: number): StageResult {
  const {name, isRequired, isSwitchedOff} = stage
  if (commands.length === 0) {
    const why = isSwitchedOff ? 'switched off in werk.yaml' : 'not configured'
    const ending = isRequired
      ? ({status: 'unmeasured', reason: `required, but ${why}`} as const)
      : ({status: 'skip', reason: why} as const)
    return {name, ...ending, cached: false, ms, commands}
  }
  const worst = (['fail', 'unmeasured', 'not-run', 'pass', 'skip'] as const).flatMap((status) =>
    commands.filter((each) => each.status === status),
  )[0]
  return {
    name,
    status: worst?.status ?? 'pass',
    cached: commands.every(({cached}) => cached),
    reason: worst?.reason,
    ms,
    commands,
  }
}

export function verdictOf(stages: readonly Pick<StageResult, 'status'>[]): Verdict {
  const has = (status: StageResult['status']): boolean => stages.some((stage) => stage.status === status)
  if (has('fail')) return 'fail'
  if (has('unmeasured') || has('not-run')) return 'unmeasured'
  return has('pass') ? 'pass' : 'nothing-to-verify'
}

export function isRemembered(stages: readonly StageResult[]): boolean {
  return verdictOf(stages) === 'pass' && stages.every(({status, cached}) => cached || status === 'skip')
}

export function exitOfVerdict(verdict: Verdict): ExitCode {
  return {pass: EXIT.done, 'nothing-to-verify': EXIT.done, fail: EXIT.refused, unmeasured: EXIT.unmeasured}[verdict]
}
