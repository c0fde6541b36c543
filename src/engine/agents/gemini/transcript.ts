import * as z from 'zod'
import {tryJson} from '../../values.ts'
import type {Ending} from '../role.ts'
import {setbackOfStatus, Transcript} from '../transcript.ts'

const EXIT_NO_LOGIN = 41
const EXIT_OUT_OF_TURNS = 53
const EFFECTS: Readonly<Record<string, 'edited' | 'ran'>> = {
  write_file: 'edited',
  replace: 'edited',
  run_shell_command: 'ran',
}
const REFUSAL = /denied by policy|^Tool "\w+" not found/
// The API answers a wrong key with 400.
const WRONG_KEY = /API[ _]key (?:not valid|expired)|API_KEY_INVALID/i

const failure = z.object({type: z.string().optional(), message: z.string()})
const event = z.discriminatedUnion('type', [
  z.object({type: z.literal('message'), role: z.literal('assistant'), content: z.string()}),
  z.object({
    type: z.literal('tool_use'),
    tool_id: z.string(),
    tool_name: z.string(),
    parameters: z.record(z.string(), z.unknown()),
  }),
  z.object({type: z.literal('tool_result'), tool_id: z.string(), error: failure.optional()}),
  z.object({type: z.literal('error'), message: z.string()}),
  z.object({type: z.literal('result'), status: z.string(), error: failure.optional()}),
])

/** Reads the event stream of one headless Gemini CLI run, and its stderr, which alone has the HTTP statuses. */
export class GeminiTranscript extends Transcript {
  protected readonly title = 'Gemini CLI'
  /** What the model has said since its last tool call. */
  #message = ''
  #status: number | undefined
  #complaint = 'it gave no reason'
  #result: {readonly status: string; readonly error?: z.infer<typeof failure> | undefined} | undefined
  readonly #toolNames = new Map<string, string>()

  get hasResult(): boolean {
    return this.#result !== undefined
  }

  read(line: string, stream = 'stdout'): string | undefined {
    if (stream === 'stderr') return this.#readWarning(line)
    const parsed = event.safeParse(tryJson(line)).data
    if (parsed?.type === 'result') this.#result = parsed
    else if (parsed?.type === 'error') this.#complaint = parsed.message
    else if (parsed?.type === 'message') {
      this.replied()
      this.#message += parsed.content
    } else if (parsed?.type === 'tool_result') {
      const {tool_id: id, error} = parsed
      const failed = error && (REFUSAL.test(error.message) ? {refusal: error.message} : 'other')
      this.returned(id, failed ?? EFFECTS[this.#toolNames.get(id) ?? ''] ?? 'other')
    } else if (parsed?.type === 'tool_use') {
      const {tool_id: id, tool_name: name, parameters} = parsed
      const target = parameters.file_path ?? parameters.command ?? parameters.pattern
      this.#message = ''
      this.#toolNames.set(id, name)
      this.called(id, EFFECTS[name] === 'edited' ? String(target) : undefined)
      return typeof target === 'string' ? `${name} ${target}` : name
    }
    return undefined
  }

  protected override replied(): void {
    super.replied()
    this.#status = undefined
  }

  protected conclusion(exit: number): Ending | undefined {
    if (this.#result?.status === 'success') return {text: this.#message}
    const {type, message = this.#complaint} = this.#result?.error ?? {}
    const [said = ''] = message.split('\n')
    // It had its share of turns. What it left is its attempt.
    if (exit === EXIT_OUT_OF_TURNS || type === 'FatalTurnLimitedError') return {text: said, cutShort: true}
    if (exit === EXIT_NO_LOGIN) return this.setback('login', 'Gemini CLI could not log in')
    if (this.#result === undefined) return undefined
    if (WRONG_KEY.test(message)) return this.setback('login', said)
    return this.setback(type?.startsWith('Fatal') ? 'crash' : setbackOfStatus(this.#status), said)
  }

  #readWarning(line: string): string | undefined {
    const status = Number(/^(?: {2}status:|Attempt \d+ failed with status) (\d{3})\b/.exec(line)?.[1]) || undefined
    this.#status = status ?? this.#status
    return /^Attempt \d+ failed.*Retrying/.test(line) ? this.retried(this.#status) : undefined
  }
}
