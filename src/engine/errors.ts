import {clip} from './words.ts'

/** The exit codes of every command but the hooks. */
export const EXIT = {done: 0, refused: 1, usage: 2, unmeasured: 3, waiting: 4, running: 124, interrupted: 130} as const
export type ExitCode = (typeof EXIT)[keyof typeof EXIT]

export interface WerkErrorDetails {
  /** Stable for scripts and tests; the wording may change. */
  readonly code: string
  readonly reason?: string | undefined
  /** What to do next. A command in it can be pasted. */
  readonly hint: string
  /** Defaults to bad usage or unreadable input. */
  readonly exit?: ExitCode
  readonly cause?: unknown
}

/** A failure that werk foresaw: it says what failed, why, and what to do next. */
export class WerkError extends Error {
  readonly code: string
  readonly reason: string | undefined
  readonly hint: string
  readonly exit: ExitCode

  constructor(message: string, {code, reason, hint, exit = EXIT.usage, cause}: WerkErrorDetails) {
    super(message, {cause})
    this.code = code
    this.reason = reason
    this.hint = hint
    this.exit = exit
  }
}

/** The command was typed wrongly. */
export function badUsage(message: string, hint: string): WerkError {
  return new WerkError(message, {code: 'usage', hint})
}

export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown)
}

/** Whether a system call failed with one of these codes, such as `ENOENT`. */
export function hasCode(thrown: unknown, ...codes: readonly string[]): boolean {
  return thrown instanceof Error && 'code' in thrown && codes.includes(String(thrown.code))
}

/** Anything thrown, as something to show: a foreseen failure, an interruption, a system's refusal or a bug. */
export function asWerkError(thrown: unknown): WerkError {
  if (thrown instanceof WerkError) return thrown
  if (thrown instanceof Error && thrown.name === 'AbortError') {
    const hint = 'Run the same command again to go on.'
    return new WerkError('Interrupted', {code: 'interrupted', hint, exit: EXIT.interrupted})
  }
  if (hasCode(thrown, 'ENAMETOOLONG')) {
    const hint = 'Check that a path was given where one is expected, and not the text of the file.'
    return new WerkError('A path is too long', {code: 'unreadable', reason: clip(messageOf(thrown), 200), hint})
  }
  const details = {reason: messageOf(thrown), exit: EXIT.unmeasured, cause: thrown}
  if ((thrown instanceof Error && 'syscall' in thrown) || hasCode(thrown, 'ERR_SQLITE_ERROR')) {
    const hint = 'Check the free space and the permissions there, then run the same command again.'
    return new WerkError('The system refused an operation', {...details, code: 'system', hint})
  }
  const hint = 'Please report it, with the output of the same command under WERK_DEBUG=1.'
  return new WerkError('werk ran into a bug', {...details, code: 'bug', hint})
}
