import {type ChildProcess, spawn} from 'node:child_process'
import {createHash} from 'node:crypto'
import {once} from 'node:events'
import {constants} from 'node:os'
import {setTimeout as sleep} from 'node:timers/promises'
import {sha256} from '../store/hash.ts'
import {AwakeClock} from './awake-clock.ts'
import {BoundedLog} from './bounded-log.ts'
import type {Env} from './environment.ts'
import {keepingMark, signal as signalProcess} from './strays.ts'

const GRACE_MS = 2000
// How long output may go on after the process has ended. Only something that it left behind still writes then.
const DRAIN_MS = 500

export interface ProcessRequest {
  readonly argv: readonly [string, ...string[]]
  readonly cwd: string
  readonly env: Env
  /** The file that gets stdout and stderr. */
  readonly log: string
  readonly input?: string
  readonly timeoutMs?: number
  readonly signal?: AbortSignal
  /** How the process is asked to stop, before it is killed. */
  readonly stopWith?: NodeJS.Signals
  /** Lets what the process started in the background live on. */
  readonly leavesServices?: boolean
  readonly onOutput?: (chunk: Buffer, stream: 'stdout' | 'stderr') => void
}

export interface ProcessResult {
  /** As a shell reports it: 128 plus the number of a fatal signal, 127 if there is no such program. */
  readonly exit: number
  readonly ending: 'exited' | 'timeout' | 'aborted'
  /** The start and the end of stdout and stderr, secrets masked. */
  readonly output: string
  readonly stdoutSha256: string
  readonly ms: number
}

/** Runs a program in a process group of its own, which ends with it. */
export async function runProcess(request: ProcessRequest): Promise<ProcessResult> {
  const {cwd, env, input, signal, timeoutMs = Number.POSITIVE_INFINITY} = request
  signal?.throwIfAborted()
  const log = new BoundedLog(request.log)
  const [program, ...args] = keepingMark(request.argv, env)
  let child: ChildProcess
  try {
    child = spawn(program, args, {
      cwd,
      env,
      detached: true,
      stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
    })
    if (child.pid === undefined) await once(child, 'spawn')
  } catch (error) {
    log.write(Buffer.from(`${program} did not start: ${(error as Error).message}\n`))
    return {exit: 127, ending: 'exited', ms: 0, output: log.close(), stdoutSha256: sha256('')}
  }
  const drained = new Promise((resolve) => child.once('close', resolve))
  child.stdin?.on('error', () => {}).end(input)

  const signalGroup = (name: NodeJS.Signals): void => {
    if (child.pid !== undefined) signalProcess(-child.pid, name)
  }
  let ending: ProcessResult['ending'] = 'exited'
  let killTimer: NodeJS.Timeout | undefined
  const stop = (why: ProcessResult['ending']): void => {
    if (ending !== 'exited') return
    ending = why
    signalGroup(request.stopWith ?? 'SIGTERM')
    killTimer = setTimeout(() => signalGroup('SIGKILL'), GRACE_MS)
  }
  const abort = (): void => stop('aborted')
  signal?.addEventListener('abort', abort)
  using clock = new AwakeClock((elapsedMs) => elapsedMs >= timeoutMs && stop('timeout'))

  const stdoutHash = createHash('sha256')
  let failure: {error: unknown} | undefined
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream]?.on('data', (chunk: Buffer) => {
      try {
        if (stream === 'stdout') stdoutHash.update(chunk)
        log.write(chunk)
        request.onOutput?.(chunk, stream)
      } catch (error) {
        failure ??= {error} // A full disk, for one. It must not escape from an event handler.
        abort()
      }
    })
  }

  const exit = await exitOf(child)
  const result = {exit, ending, ms: clock.elapsedMs}
  ending = 'aborted' // Nothing is left to stop.
  clearTimeout(killTimer)
  signal?.removeEventListener('abort', abort)
  if (!request.leavesServices) signalGroup('SIGKILL')
  await Promise.race([drained, sleep(DRAIN_MS, undefined, {ref: false})])
  for (const stream of [child.stdout, child.stderr]) stream?.removeAllListeners('data').resume()

  const output = log.close()
  if (failure !== undefined) throw failure.error
  return {...result, output, stdoutSha256: stdoutHash.digest('hex')}
}

async function exitOf(child: ChildProcess): Promise<number> {
  const [code, signalName] = (await once(child, 'exit')) as [number | null, NodeJS.Signals]
  return code ?? 128 + constants.signals[signalName]
}
