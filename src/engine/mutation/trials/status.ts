import {stripVTControlCharacters} from 'node:util'
import type {Language} from '../language.ts'
import type {TrialRun} from './trial.ts'

export const STATUSES = ['caught', 'survived', 'unviable', 'timeout'] as const
export type Status = (typeof STATUSES)[number]

// A mutant often makes a line unreachable. That coverage fell does not show that any test noticed.
const COVERAGE_FELL =
  /coverage threshold|[Cc]overage (?:for .+ )?does not meet|Required test coverage of .+ not reached|^Coverage failure: |Coverage checks have not been met/m
const TEST_FAILED = /\b[1-9]\d* (?:failed|failing|errors?)\b|^(?:not ok|FAILED|--- FAIL)\b/m
const RUNNER_TIMED_OUT = /^panic: test timed out after /m
const MOST_COMPILING_MS = 120_000
const TESTS_RAN_AND_FAILED = /^(?:--- FAIL|test result: FAILED)|AssertionError|AssertionFailedError/m

/** What a run of tests that are green without the mutant says about it. Undefined if the run was no fair try. */
export function statusOf(
  {finding}: Pick<TrialRun, 'finding'>,
  output: string,
  {refusal}: Language,
): Status | undefined {
  if (finding === 'passed') return 'survived'
  if (finding === 'timeout') return 'timeout'
  if (finding === 'no-service' || finding === 'not-prepared') return undefined
  const text = stripVTControlCharacters(output)
  if (RUNNER_TIMED_OUT.test(text)) return 'timeout'
  if (refusal.test(text) && !TESTS_RAN_AND_FAILED.test(text)) return 'unviable'
  // The mutant kept every test from starting, so none has failed.
  if (finding === 'no-tests' && !TEST_FAILED.test(text)) return 'unviable'
  return COVERAGE_FELL.test(text) && !TEST_FAILED.test(text) ? 'survived' : 'caught'
}

/** How long tests may take on a mutant, given how long they took without one. */
export function timeLimitMs(baselineMs: number): number {
  return 3 * baselineMs + 3000
}

/** A command that keeps to that limit, and how long its process may take. */
export function limited(
  command: string,
  baselineMs: number,
  {withTestTimeout}: Language,
): {command: string; timeoutMs: number} {
  const timeoutMs = timeLimitMs(baselineMs)
  if (withTestTimeout === undefined) return {command, timeoutMs}
  return {command: withTestTimeout(command, timeoutMs), timeoutMs: timeoutMs + MOST_COMPILING_MS}
}
