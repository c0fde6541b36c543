import {stripVTControlCharacters} from 'node:util'
import type {Language} from '../language.ts'
import type {TrialRun} from './warm-vitest.ts'

export const STATUSES = ['caught', 'survived', 'unviable', 'timeout'] as const
export type Status = (typeof STATUSES)[number]

// A mutant often makes a line unreachable. That coverage fell does not show that any test noticed.
const COVERAGE_FELL = /coverage threshold|Coverage for .+ does not meet|Required test coverage of .+ not reached/
const TEST_FAILED = /\b[1-9]\d* (?:failed|failing|errors?)\b|^(?:not ok|FAILED|--- FAIL)\b/m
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
  if (refusal.test(text) && !TESTS_RAN_AND_FAILED.test(text)) return 'unviable'
  // The mutant kept every test from starting, so none has failed.
  if (finding === 'no-tests' && !TEST_FAILED.test(text)) return 'unviable'
  return COVERAGE_FELL.test(text) && !TEST_FAILED.test(text) ? 'survived' : 'caught'
}

/** A mutant gets this long, given how long the same tests took without it. */
export function timeLimitMs(baselineMs: number): number {
  return 3 * baselineMs + 3000
}
