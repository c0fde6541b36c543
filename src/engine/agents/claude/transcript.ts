import * as z from 'zod'
import type {Ending, SetbackKind} from '../role.ts'

const toolUse = z.object({type: z.literal('tool_use'), name: z.string(), input: z.record(z.string(), z.unknown())})

const result = z.object({
  type: z.literal('result'),
  subtype: z.string(),
  is_error: z.boolean(),
  result: z.string().nullish(),
  errors: z.array(z.string()).nullish(),
  api_error: z.string().nullish(),
  api_error_status: z.number().nullish(),
  terminal_reason: z.string().nullish(),
  structured_output: z.unknown().optional(),
  total_cost_usd: z.number().optional(),
})

const event = z.discriminatedUnion('type', [
  result,
  z.object({type: z.literal('assistant'), message: z.object({content: z.array(z.unknown())})}),
  z.object({type: z.literal('rate_limit_event')}),
  z.object({
    type: z.literal('system'),
    subtype: z.string(),
    apiKeySource: z.string().optional(),
    attempt: z.number().optional(),
    error_status: z.number().nullish(),
  }),
])

/** Reads the event stream of one headless Claude Code run. */
export class Transcript {
  /** The last one counts: there can be several, and their costs do not add up. */
  #result: z.infer<typeof result> | undefined
  #hasApiKey = true
  #hasUsageWindows = false
  #rejections = 0

  get hasResult(): boolean {
    return this.#result !== undefined
  }

  /** The first rejection may be an expired token that gets refreshed. After that, retrying for minutes is futile. */
  get loginIsRejected(): boolean {
    return this.#rejections >= 2
  }

  /** Takes in one line, and says what the agent is doing if the line shows that. */
  read(line: string): string | undefined {
    const parsed = event.safeParse(parseJson(line)).data
    if (parsed?.type === 'result') this.#result = parsed
    else if (parsed?.type === 'rate_limit_event') this.#hasUsageWindows = true
    else if (parsed?.type === 'assistant') {
      this.#rejections = 0
      return parsed.message.content.map(describeToolUse).findLast((action) => action !== undefined)
    } else if (parsed?.subtype === 'init') this.#hasApiKey = parsed.apiKeySource !== 'none'
    else if (parsed?.subtype === 'api_retry') {
      if (parsed.error_status === 401) this.#rejections++
      return `retrying after ${parsed.error_status ? `HTTP ${parsed.error_status}` : 'no reply'} (${parsed.attempt})`
    }
    return undefined
  }

  /** How the run ended. `subtype` says "success" for API errors too, so only `is_error` is believed. */
  ending(process: {readonly stopped: boolean; readonly exit: number; readonly lastWords: string}): Ending {
    const last = this.#result
    const cost = {usd: last?.total_cost_usd, notional: !this.#hasApiKey && this.#hasUsageWindows}
    const setback = (kind: SetbackKind, reason: string): Ending => ({...cost, setback: {kind, reason}})

    if (last?.is_error === false) return {...cost, text: last.result ?? '', data: last.structured_output}
    if (this.loginIsRejected) return setback('login', 'the API rejected the login of Claude Code (HTTP 401)')
    if (process.stopped) return setback('stopped', 'claude was stopped')
    if (last === undefined) return setback('crash', `claude exited with ${process.exit}: ${process.lastWords}`)

    const said = last.result ?? last.errors?.join('; ') ?? last.subtype
    // It had its share of turns or dollars. What it left is its attempt.
    if (/^error_max_(?:turns|budget_usd)$/.test(last.subtype)) return {...cost, text: said, cutShort: true}
    if (last.subtype === 'error_max_structured_output_retries') return setback('no-answer', said)
    if (last.api_error === 'no_credential' || [401, 403].includes(last.api_error_status ?? 0))
      return setback('login', said)
    const isLimit =
      last.api_error === 'usage_limit_reached' || last.api_error_status === 429 || /credit balance/i.test(said)
    return setback(isLimit ? 'usage-limit' : last.terminal_reason === 'api_error' ? 'outage' : 'crash', said)
  }
}

function describeToolUse(block: unknown): string | undefined {
  const call = toolUse.safeParse(block).data
  if (call === undefined || call.name === 'StructuredOutput') return undefined
  const target = call.input.file_path ?? call.input.command ?? call.input.pattern
  return typeof target === 'string' ? `${call.name} ${target}` : call.name
}

function parseJson(line: string): unknown {
  try {
    return JSON.parse(line)
  } catch {
    return undefined // A warning, which is in the log.
  }
}
