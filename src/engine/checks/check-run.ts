import {stripVTControlCharacters} from 'node:util'
import * as z from 'zod'
import type {ProcessResult} from '../process/run-process.ts'
import type {SetupFailure} from '../slots/setup.ts'
import {lastLines} from '../words.ts'
import {failedTestsIn} from './failed-tests.ts'
import {FINDINGS, type Reading, readFailedPreparation} from './finding.ts'

const TAIL_LINES = 30

/** One run of one command on one tree. */
export const checkRunSchema = z.object({
  command: z.string(),
  finding: z.enum(FINDINGS),
  subject: z.string().optional(),
  exit: z.number(),
  ms: z.number(),
  log: z.string(),
  /** The last lines of its output. */
  tail: z.string(),
  failedTests: z.array(z.string()).optional(),
  stdoutSha256: z.string(),
})
export type CheckRun = z.infer<typeof checkRunSchema>

export function checkRunOf(command: string, reading: Reading, result: ProcessResult, log: string): CheckRun {
  const {exit, ms, stdoutSha256, output} = result
  const tail = stripVTControlCharacters(lastLines(output, TAIL_LINES))
  const failedTests = reading.finding === 'failed' ? failedTestsIn(output) : []
  return {command, ...reading, exit, ms, log, tail, ...(failedTests.length > 0 && {failedTests}), stdoutSha256}
}

/** What stands for a command that never ran, because its slot could not be set up. */
export function unpreparedRun(command: string, failure: SetupFailure): CheckRun {
  return checkRunOf(command, readFailedPreparation(failure.command, failure.output), failure, failure.log)
}
