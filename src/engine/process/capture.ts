import {spawn} from 'node:child_process'
import {once} from 'node:events'
import {childEnv, type Env} from './environment.ts'

export interface CaptureOptions {
  readonly cwd?: string
  readonly env?: Env
  readonly input?: string | Uint8Array | undefined
  readonly timeoutMs?: number
  /** Out of reach of Ctrl-C. */
  readonly detached?: boolean
}

export interface Captured {
  /** Undefined if the program did not start, was killed or took too long. */
  readonly exit: number | undefined
  readonly stdout: Buffer
  readonly stderr: Buffer
  /** Why it did not start, or that it took too long. */
  readonly error?: unknown
}

/**
 * Runs one of werk's own helpers, such as git, and collects its output. A project's or a model's command goes through
 * `runProcess` instead. Not execa: a run starts git dozens of times, and that triples what each start costs werk.
 */
export async function capture(
  program: string,
  args: readonly string[],
  options: CaptureOptions = {},
): Promise<Captured> {
  const {input, timeoutMs, env = childEnv(), ...rest} = options
  const chunks = {stdout: [] as Buffer[], stderr: [] as Buffer[]}
  const output = (): Omit<Captured, 'exit'> => ({
    stdout: Buffer.concat(chunks.stdout),
    stderr: Buffer.concat(chunks.stderr),
  })
  try {
    const child = spawn(program, args, {
      ...rest,
      env,
      stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
      signal: timeoutMs === undefined ? undefined : AbortSignal.timeout(timeoutMs),
      killSignal: 'SIGKILL',
    })
    // A program that stops reading says why with its exit code.
    child.stdin?.on('error', () => {}).end(input)
    for (const name of ['stdout', 'stderr'] as const) child[name]?.on('data', (chunk) => chunks[name].push(chunk))
    const [exit] = await once(child, 'close').finally(() => {
      for (const stream of child.stdio) stream?.destroy()
    })
    return {exit: exit ?? undefined, ...output()}
  } catch (error) {
    return {exit: undefined, error, ...output()}
  }
}
