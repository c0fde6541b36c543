import {once} from 'node:events'
import {mkdtempSync} from 'node:fs'
import {type AddressInfo, createServer} from 'node:net'
import {tmpdir} from 'node:os'
import {join} from 'node:path'
import type {ProcessResult} from '../process/run-process.ts'
import {killStraysIn} from '../process/strays.ts'
import {removeStubborn} from '../slots/checkout.ts'
import type {Slot} from '../slots/pool.ts'
import {runInSlot} from '../slots/shell.ts'
import {type CheckRun, checkRunOf} from './check-run.ts'
import {type Reading, readEnding, readFailedPreparation} from './finding.ts'

export interface CheckRequest {
  readonly command: string
  readonly log: string
  readonly signal?: AbortSignal
}

/** Runs one command in a prepared slot, with a port and a temp folder of its own, between `before` and `after`. */
export async function runCheck(slot: Slot, {command, log, signal}: CheckRequest): Promise<CheckRun> {
  const {before, after, checks} = slot.pool.settings
  const env = {WERK_PORT: String(await freePort()), TMPDIR: mkdtempSync(join(tmpdir(), 'werk-'))}
  const shared = {env, timeoutMs: checks.timeoutSeconds * 1000}
  const logOf = (hook: string): string => log.replace(/\.log$/, `.${hook}.log`)
  const finished = (result: ProcessResult, reading: Reading, at: string): CheckRun => {
    signal?.throwIfAborted()
    return checkRunOf(command, reading, result, at)
  }

  try {
    if (before !== undefined) {
      const result = await runInSlot(slot, {
        ...shared,
        command: before,
        log: logOf('before'),
        signal,
        leavesServices: true,
      })
      if (result.exit !== 0) return finished(result, readFailedPreparation(before, result.output), logOf('before'))
    }
    const result = await runInSlot(slot, {...shared, command, log, signal})
    return finished(result, readEnding({...result, timedOut: result.ending === 'timeout'}), log)
  } finally {
    // Also after Ctrl-C: it is what drops the slot's database. It may have to signal what `before` started.
    if (after !== undefined)
      await runInSlot(slot, {...shared, command: after, log: logOf('after'), leavesServices: true})
    killStraysIn(slot.root)
    await removeStubborn(env.TMPDIR)
  }
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const {port} = server.address() as AddressInfo
  await once(server.close(), 'close')
  return port
}
