import * as z from 'zod'
import {tryJson} from '../../values.ts'
import type {Cost, Ending} from '../role.ts'
import {setbackOfStatus, Transcript} from '../transcript.ts'

const toolUse = z.object({
  type: z.literal('tool_use'),
  id: z.string(),
  name: z.string(),
  input: z.record(z.string(), z.unknown()),
})
const toolResult = z.object({tool_use_id: z.string(), is_error: z.boolean().nullish(), content: z.unknown().optional()})

const EFFECTS: Readonly<Record<string, 'edited' | 'ran'>> = {Write: 'edited', Edit: 'edited', Bash: 'ran'}
const REFUSAL = /permission (?:to|settings)|requested permissions|sensitive file|requires approval/i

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
  z.object({type: z.enum(['assistant', 'user']), message: z.object({content: z.array(z.unknown())})}),
  z.object({type: z.literal('rate_limit_event')}),
  z.object({
    type: z.literal('system'),
    subtype: z.string(),
    apiKeySource: z.string().optional(),
    error_status: z.number().nullish(),
  }),
])

/** Reads the event stream of one headless Claude Code run. */
export class ClaudeTranscript extends Transcript {
  protected readonly title = 'Claude Code'
  /** The last one counts: there can be several, and their costs do not add up. */
  #result: z.infer<typeof result> | undefined
  #hasApiKey = true
  #hasUsageWindows = false
  readonly #toolNames = new Map<string, string>()

  get hasResult(): boolean {
    return this.#result !== undefined
  }

  override get cost(): Cost {
    const usd = this.#result?.total_cost_usd
    return usd === undefined ? super.cost : {usd, notional: !this.#hasApiKey && this.#hasUsageWindows}
  }

  read(line: string): string | undefined {
    const parsed = event.safeParse(tryJson(line)).data
    if (parsed === undefined) return undefined
    if (parsed.type === 'result') this.#result = parsed
    else if (parsed.type === 'rate_limit_event') this.#hasUsageWindows = true
    else if (parsed.type !== 'system') {
      if (parsed.type === 'assistant') this.replied()
      return parsed.message.content.map((block) => this.#readBlock(block)).findLast((action) => action !== undefined)
    } else if (parsed.subtype === 'init') this.#hasApiKey = parsed.apiKeySource !== 'none'
    else if (parsed.subtype === 'api_retry') return this.retried(parsed.error_status ?? undefined)
    return undefined
  }

  /** `subtype` says "success" for API errors too, so only `is_error` is believed. */
  protected conclusion(): Ending | undefined {
    const last = this.#result
    if (last === undefined) return undefined
    if (!last.is_error) return {text: last.result ?? '', data: last.structured_output}

    const said = last.result ?? last.errors?.join('; ') ?? last.subtype
    // It had its share of turns or dollars. What it left is its attempt.
    if (/^error_max_(?:turns|budget_usd)$/.test(last.subtype)) return {text: said, cutShort: true}
    if (last.subtype === 'error_max_structured_output_retries') return this.setback('no-answer', said)
    if (last.api_error === 'no_credential') return this.setback('login', said)
    if (last.api_error === 'usage_limit_reached' || /credit balance/i.test(said))
      return this.setback('usage-limit', said)
    return this.setback(
      last.terminal_reason === 'api_error' ? setbackOfStatus(last.api_error_status ?? undefined) : 'crash',
      said,
    )
  }

  #readBlock(block: unknown): string | undefined {
    const answer = toolResult.safeParse(block).data
    if (answer !== undefined) {
      const {tool_use_id: id, is_error, content} = answer
      const failure = typeof content === 'string' && REFUSAL.test(content) ? {refusal: content} : 'other'
      this.returned(id, is_error ? failure : (EFFECTS[this.#toolNames.get(id) ?? ''] ?? 'other'))
    }
    const call = toolUse.safeParse(block).data
    if (call === undefined || call.name === 'StructuredOutput') return undefined
    const target = call.input.file_path ?? call.input.command ?? call.input.pattern
    this.#toolNames.set(call.id, call.name)
    this.called(call.id, EFFECTS[call.name] === 'edited' ? String(target) : undefined)
    return typeof target === 'string' ? `${call.name} ${target}` : call.name
  }
}
