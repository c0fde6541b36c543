import {once} from 'node:events'
import {type AddressInfo, createServer} from 'node:net'
import type {Settings} from '../config/settings.ts'
import type {Env} from '../process/environment.ts'
import type {ProcessResult} from '../process/run-process.ts'
import {killStraysIn} from '../process/strays.ts'
import type {Slot} from '../slots/pool.ts'
import {runInSlot, type ShellRequest} from '../slots/shell.ts'
import {remove} from '../store/files.ts'
import {makeTempDir} from '../store/temp.ts'
import {type CheckRun, checkRunOf} from './check-run.ts'
import {type Reading, readEnding, readFailedPreparation} from './finding.ts'

export interface CheckRequest {
  readonly command: string
  readonly log: string
  readonly folder?: string
  readonly env?: Env | undefined
  /** Instead of `checks.timeoutSeconds`. */
  readonly timeoutMs?: number | undefined
  readonly signal?: AbortSignal
  readonly onOutput?: ShellRequest['onOutput']
}

/** Somewhere that checks run. */
export interface Venue {
  readonly settings: Settings
  run(request: ShellRequest): Promise<ProcessResult>
  /** Kills what a check has left running. Absent where checks run side by side, and are swept up together. */
  sweep?(): void
}

/** Runs one command in a prepared slot. */
export function runCheck(slot: Slot, request: CheckRequest): Promise<CheckRun> {
  const {settings} = slot.pool
  return runCheckAt({settings, run: (shell) => runInSlot(slot, shell), sweep: () => killStraysIn(slot.root)}, request)
}

/** Runs one command with a port and a temp folder of its own, between `before` and `after`. */
export async function runCheckAt(venue: Venue, request: CheckRequest): Promise<CheckRun> {
  const {command, log, folder, signal} = request
  const {before, after, checks} = venue.settings
  const env = {...request.env, WERK_PORT: String(await freePort()), TMPDIR: makeTempDir()}
  const shared = {env, timeoutMs: checks.timeoutSeconds * 1000}
  const logOf = (hook: string): string => log.replace(/\.log$/, `.${hook}.log`)
  const finished = (result: ProcessResult, reading: Reading, at: string): CheckRun => {
    signal?.throwIfAborted()
    return checkRunOf(command, reading, result, at)
  }

  try {
    if (before !== undefined) {
      const result = await venue.run({
        ...shared,
        command: before,
        log: logOf('before'),
        signal,
        leavesServices: true,
      })
      if (result.exit !== 0) return finished(result, readFailedPreparation(before, result.output), logOf('before'))
    }
    const result = await venue.run({
      ...shared,
      timeoutMs: request.timeoutMs ?? shared.timeoutMs,
      command,
      folder,
      log,
      signal,
      onOutput: request.onOutput,
    })
    return finished(result, readEnding({...result, timedOut: result.ending === 'timeout'}), log)
  } finally {
    // Also after Ctrl-C: it is what drops the slot's database. It may have to signal what `before` started.
    if (after !== undefined) await venue.run({...shared, command: after, log: logOf('after'), leavesServices: true})
    venue.sweep?.()
    remove(env.TMPDIR)
  }
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const {port} = server.address() as AddressInfo
  await once(server.close(), 'close')
  return port
}
