import {jsonIn} from '../agents/dispatch.ts'
import type {CheckRun} from '../checks/check-run.ts'
import {describeReading, type Finding} from '../checks/finding.ts'
import {type CheckRequest, runCheck} from '../checks/run-check.ts'
import {maskSecrets} from '../secrets.ts'
import type {Slot} from '../slots/pool.ts'
import {isObject} from '../values.ts'
import {lastLines} from '../words.ts'
import {misfit} from './output-schema.ts'

const LONGEST_OUTPUT = 4 * 1024 * 1024
const DIGEST_LINES = 40
const NO_FAIR_TRY: readonly Finding[] = ['missing-tool', 'no-service', 'not-prepared', 'read-only', 'timeout']

export interface Script extends CheckRequest {
  readonly expectExit: readonly number[]
  /** What its stdout is held to. Without one, only the exit counts. */
  readonly schema?: unknown
}

export interface ScriptRun {
  readonly status: 'passed' | 'failed' | 'unmeasured'
  readonly reason?: string
  readonly output: {readonly exit: number; readonly stdout_digest: string; readonly parsed: Record<string, unknown>}
  readonly check: CheckRun
}

/** Runs a script as a check in a prepared slot, and holds it to its exit codes and its schema. */
export async function runScript(slot: Slot, {expectExit, schema, ...request}: Script): Promise<ScriptRun> {
  const chunks: Buffer[] = []
  let bytes = 0
  const onOutput = (chunk: Buffer, stream: string): void => {
    if (stream !== 'stdout') return
    bytes += chunk.length
    chunks.push(chunk)
    // Only the end of a long output is kept, which is where the answer is.
    while (bytes > LONGEST_OUTPUT) bytes -= chunks.shift()?.length ?? 0
  }
  const check = await runCheck(slot, {...request, onOutput})
  const stdout = Buffer.concat(chunks).toString()
  const value = jsonIn(stdout)
  const {exit, finding} = check
  const output = {
    exit,
    stdout_digest: maskSecrets(lastLines(stdout, DIGEST_LINES)),
    parsed: isObject(value) ? value : {},
  }

  if (NO_FAIR_TRY.includes(finding)) return {status: 'unmeasured', reason: describeReading(check, exit), output, check}
  const wrong = schema === undefined ? undefined : misfit(schema, output.parsed)
  const reason = expectExit.includes(exit)
    ? wrong && `its output does not fit the schema: ${wrong}`
    : `it exited with ${exit}, and not with ${expectExit.join(' or ')}`
  return reason === undefined ? {status: 'passed', output, check} : {status: 'failed', reason, output, check}
}
