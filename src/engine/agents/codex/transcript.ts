import * as z from 'zod'
import {tryJson} from '../../values.ts'
import type {Ending} from '../role.ts'
import {setbackOfStatus, Transcript} from '../transcript.ts'

// Codex gives its failures as sentences only.
const USAGE_LIMIT = /usage limit|rate limit|quota exceeded|upgrade to plus|out of credits|spend cap/i
const LOGGED_OUT = /sign in again|not logged in|refresh token|missing environment variable/i
const OUT_OF_ROOM = /ran out of room|context window/i
const READ_ONLY = /ERROR codex_core\S* error=(patch rejected: writing is blocked by read-only sandbox)/

const item = z.object({
  id: z.string(),
  type: z.string(),
  status: z.string().optional(),
  text: z.string().optional(),
  command: z.string().optional(),
  changes: z.array(z.object({path: z.string()})).optional(),
})

const event = z.discriminatedUnion('type', [
  z.object({type: z.enum(['item.started', 'item.updated', 'item.completed']), item}),
  z.object({type: z.literal('error'), message: z.string()}),
  z.object({type: z.literal('turn.completed')}),
  z.object({type: z.literal('turn.failed'), error: z.object({message: z.string()})}),
])

/** Reads the event stream of one `codex exec`. */
export class CodexTranscript extends Transcript {
  protected readonly title = 'Codex'
  #message = ''
  #end: {readonly failure?: string} | undefined

  get hasResult(): boolean {
    return this.#end !== undefined
  }

  read(line: string, stream = 'stdout'): string | undefined {
    if (stream === 'stderr') {
      // A patch that it refuses makes no event. An administrator's rules can leave a builder read-only.
      const refusal = READ_ONLY.exec(line)?.[1]
      if (refusal !== undefined) this.refused('.', refusal)
      return undefined
    }
    const parsed = event.safeParse(tryJson(line)).data
    if (parsed === undefined) return undefined
    if (parsed.type === 'error')
      return parsed.message.startsWith('Reconnecting') ? this.retried(statusIn(parsed.message)) : undefined
    if (parsed.type === 'turn.failed') this.#end = {failure: parsed.error.message}
    else if (parsed.type === 'turn.completed') this.#end = {}
    else return this.#readItem(parsed.item, parsed.type === 'item.started')
    return undefined
  }

  protected conclusion(): Ending | undefined {
    if (this.#end === undefined) return undefined
    const {failure} = this.#end
    if (failure === undefined) return {text: this.#message}
    if (OUT_OF_ROOM.test(failure) && this.signsOfLife > 0) return {text: failure, cutShort: true}
    if (USAGE_LIMIT.test(failure)) return this.setback('usage-limit', failure)
    return this.setback(LOGGED_OUT.test(failure) ? 'login' : setbackOfStatus(statusIn(failure)), failure)
  }

  #readItem({id, type, status, text = '', command, changes}: z.infer<typeof item>, isNew: boolean): string | undefined {
    if (type === 'error') return undefined // A warning of its own.
    if (type === 'agent_message') this.#message = text
    const files = changes?.map(({path}) => path).join(', ')
    if ((command ?? files) === undefined) this.replied()
    else if (status === 'in_progress') this.called(id)
    else this.returned(id, status !== 'completed' ? 'other' : files === undefined ? 'ran' : 'edited')
    if (!isNew) return undefined
    return files === undefined ? command?.replace(/^\S+ -l?c /, 'Shell ') : `Edit ${files}`
  }
}

function statusIn(message: string): number | undefined {
  return Number(/\bstatus:? (\d{3})\b/.exec(message)?.[1]) || undefined
}
