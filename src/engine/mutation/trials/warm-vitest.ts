import {once} from 'node:events'
import {mkdtempSync, writeFileSync} from 'node:fs'
import {createServer, type Socket} from 'node:net'
import {join} from 'node:path'
import {createInterface} from 'node:readline'
import * as z from 'zod'
import type {CheckRun} from '../../checks/check-run.ts'
import {runCheck} from '../../checks/run-check.ts'
import {AwakeClock} from '../../process/awake-clock.ts'
import {maskSecrets} from '../../secrets.ts'
import type {Slot} from '../../slots/pool.ts'
import {remove} from '../../store/files.ts'
import {lastLines, shellQuote} from '../../words.ts'
import type {InVitest, TrialRun} from './trial.ts'
import serverScript from './vitest-server.mjs' with {type: 'text'}

const answerSchema = z.object({
  finding: z.enum(['passed', 'failed', 'no-tests']),
  tail: z.string(),
  isProvisional: z.boolean().optional(),
})

/**
 * One long check: a vitest that stays up in a slot and runs tests when it is asked to. Starting vitest takes far
 * longer than running a test file in it.
 */
export class WarmVitest implements AsyncDisposable {
  // Not below TMPDIR: the path of a socket holds only about a hundred bytes.
  readonly #dir = mkdtempSync('/tmp/werk-')
  readonly #server = createServer().listen(join(this.#dir, 'socket'))
  readonly #stop = new AbortController()
  readonly #ended: Promise<CheckRun | undefined>
  readonly #peer: Promise<{socket: Socket; answers: AsyncIterator<string>}>
  readonly #tested = new Set<string>()
  #rewritten: string[] = []
  #isUp = true

  constructor(
    slot: Slot,
    private readonly folder: string,
    private readonly start: Pick<InVitest, 'runtime' | 'args'>,
    private readonly log: string,
    private readonly signal: AbortSignal,
  ) {
    const script = join(this.#dir, 'vitest-server.mjs')
    writeFileSync(script, serverScript)
    this.#peer = once(this.#server, 'connection').then(([socket]: Socket[]) => peerOn(socket as Socket))
    const command = `${start.runtime} ${shellQuote(script)} ${shellQuote(join(this.#dir, 'socket'))}${start.args}`
    const stopped = AbortSignal.any([signal, this.#stop.signal])
    this.#ended = runCheck(slot, {command, folder, log, timeoutMs: Number.POSITIVE_INFINITY, signal: stopped})
      .catch((error: unknown) => (stopped.aborted ? undefined : Promise.reject(error)))
      .finally(() => {
        this.#isUp = false
      })
  }

  /** Whether it is up, and was started as this trial needs it. */
  serves(folder: string, {runtime, args}: InVitest): boolean {
    return this.#isUp && folder === this.folder && runtime === this.start.runtime && args === this.start.args
  }

  /** Whether it has also read the modules that this trial needs. */
  hasRun(folder: string, inVitest: InVitest): boolean {
    return this.serves(folder, inVitest) && this.#tested.has(JSON.stringify(inVitest))
  }

  /** Has it read a file anew for the next run. */
  forget(path: string): void {
    this.#rewritten.push(path)
  }

  run(inVitest: InVitest, {hasMutant, timeoutMs}: {hasMutant: boolean; timeoutMs: number}): Promise<TrialRun> {
    this.#tested.add(JSON.stringify(inVitest))
    return this.#ask({...inVitest, hasMutant}, timeoutMs)
  }

  /** Whether the last test file passes without a mutant, in the worker that ran it. That one is then used again. */
  async rehearse(timeoutMs: number): Promise<boolean> {
    return this.#isUp && (await this.#ask({}, timeoutMs)).finding === 'passed'
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#stop.abort()
    await this.#ended
    this.#server.close()
    remove(this.#dir)
  }

  async #ask(question: object, timeoutMs: number): Promise<TrialRun> {
    const request = {...question, rewritten: this.#rewritten}
    this.#rewritten = []
    using clock = new AwakeClock((elapsedMs) => elapsedMs >= timeoutMs && this.#stop.abort())
    const ask = async (): Promise<string | undefined> => {
      const {socket, answers} = await this.#peer
      socket.write(`${JSON.stringify(request)}\n`)
      return (await answers.next()).value
    }
    const line = await Promise.race([ask().catch(() => undefined), this.#ended.then(() => undefined)])
    const measured = {ms: clock.elapsedMs, log: this.log, exit: 1}
    if (line !== undefined) {
      const answer = answerSchema.parse(JSON.parse(line))
      return {...measured, ...answer, tail: maskSecrets(lastLines(answer.tail, 30))}
    }
    const crash = await this.#ended
    this.signal.throwIfAborted()
    return {...measured, finding: crash ? 'not-prepared' : 'timeout', tail: crash?.tail ?? ''}
  }
}

function peerOn(socket: Socket): {socket: Socket; answers: AsyncIterator<string>} {
  socket.on('error', () => {}) // That vitest has gone shows in the end of its check.
  return {socket, answers: createInterface({input: socket})[Symbol.asyncIterator]()}
}
