import type {CheckRun} from '../../checks/check-run.ts'
import type {Job} from '../../checks/stages.ts'

export interface TrialRun extends Pick<CheckRun, 'finding' | 'subject' | 'exit' | 'tail' | 'ms' | 'log'> {
  /** It failed in a worker that had run before, and counts only if the rehearsal after it passes. */
  readonly isProvisional?: boolean | undefined
}

export interface InVitest {
  /** The tests that import it are run, or with `isRest` all the others. */
  readonly file: string
  readonly isRest?: boolean
  /** The shell's words before and after the script that starts vitest: its variables and runtime, and its arguments. */
  readonly runtime: string
  readonly args: string
}

/** One way to run tests on a slot as it stands. */
export interface Trial {
  /** Where it runs, from the root. */
  readonly folder: string
  /** For a trial in a running vitest, the command that would run the same tests. */
  readonly command: string
  /** Set to run it in a vitest that stays up between mutants. */
  readonly inVitest?: InVitest
}

/** One of the project's test commands, and the quicker ways to run the part of it that is about one file. */
export interface Suite {
  readonly whole: Trial
  /** The first that is green without a mutant is used. */
  readonly related: readonly Trial[]
  /** Whether the other tests cannot reach the file, so that a mutant that survives the related ones has survived. */
  readonly isRelatedEnough: boolean
}

/** A command of the gate's unit stage, or one that the user gave. */
export interface TestCommand {
  readonly folder: string
  readonly command: string
  /** The name of the stack that it was detected for. */
  readonly stack?: string | undefined
}

/** The gate's commands that run unit tests. One that mutates would never end. */
export function testCommandsOf(jobs: readonly Job[]): TestCommand[] {
  return jobs
    .filter(({stage, settled, command}) => stage === 'unit' && settled === undefined && !runsMutation(command))
    .map(({folder, command, stack}) => ({folder, command, stack: stack?.name}))
}

export function runsMutation(command: string): boolean {
  return /\bgate mutate\b/.test(command)
}
