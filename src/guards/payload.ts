import {readSync} from 'node:fs'
import {resolve} from 'node:path'
import {WerkError} from '../engine/errors.ts'
import {isObject, isText, type JsonObject, listOf, tryJson} from '../engine/values.ts'

export const AGENTS = ['claude', 'codex', 'gemini'] as const
export type Agent = (typeof AGENTS)[number]

const MAX_BYTES = 64_000_000
const FIRST_READ = 32 * 1024
const LARGE = 100_000
// Each may become an object, which takes far more memory than its text.
const MAX_SEPARATORS = 1_000_000

/** What an agent sends to a hook, reduced to what the guards read. */
export interface Payload {
  readonly agent: Agent
  readonly cwd: string
  /** In the agent's own spelling. A Stop event has none. */
  readonly toolName: string | undefined
  readonly input: JsonObject
  /** The same for every hook that is asked about one call. Gemini CLI gives none. */
  readonly callId: string | undefined
  /** Set inside a subagent. */
  readonly subagent: string | undefined
  /** A Stop hook has refused this completion once already. */
  readonly wasRefusedStop: boolean
  readonly awaitsSubagents: boolean
}

/** Stops reading at the limit. A buffer takes memory only where it is written to. */
export function readPayload(): string {
  let buffer = Buffer.allocUnsafe(FIRST_READ)
  for (let length = 0; length <= MAX_BYTES; ) {
    if (length === FIRST_READ) {
      const first = buffer
      buffer = Buffer.allocUnsafe(MAX_BYTES + 1)
      buffer.set(first)
    }
    const read = readSync(0, buffer, length, buffer.length - length, null)
    if (read === 0) return buffer.toString('utf8', 0, length)
    length += read
  }
  throw tooLong()
}

/** `fallbackCwd` is where the hook runs. Read by hand, because loading zod would add a quarter to every call. */
export function parsePayload(text: string, fallbackCwd: string): Payload {
  if (text.length > MAX_BYTES) throw tooLong()
  const slim = text.length > LARGE ? withoutContent(text) : text
  if (slim.length > MAX_SEPARATORS && hasTooManyParts(slim))
    throw badPayload(`has more than ${MAX_SEPARATORS} commas and brackets`)
  const json = tryJson(slim.trim())
  if (!isObject(json)) throw badPayload(text.trim() === '' ? 'is empty' : 'is not a whole JSON object')
  const isGemini = json.hook_event_name === 'BeforeTool' || json.hook_event_name === 'AfterAgent'
  return {
    agent: isGemini ? 'gemini' : 'turn_id' in json ? 'codex' : 'claude',
    cwd: resolve(fallbackCwd, isText(json.cwd) ? json.cwd : ''),
    toolName: isText(json.tool_name) ? json.tool_name : undefined,
    input: isObject(json.tool_input) ? json.tool_input : {},
    callId: isText(json.tool_use_id) ? json.tool_use_id : undefined,
    subagent: isText(json.agent_id) ? json.agent_id : undefined,
    wasRefusedStop: json.stop_hook_active === true,
    awaitsSubagents: listOf(json.background_tasks).some(
      (task) => isObject(task) && task.type === 'subagent' && task.status === 'running',
    ),
  }
}

/** Empties the content of a Write. No guard reads it, and unescaping 5 MB takes 16 MB and as long as all the rest. */
function withoutContent(json: string): string {
  const key = /"content": ?"/.exec(json)
  if (key === null) return json
  const start = key.index + key[0].length
  for (let end = json.indexOf('"', start); end !== -1; end = json.indexOf('"', end + 1)) {
    let backslashes = 0
    while (json[end - backslashes - 1] === '\\') backslashes += 1
    if (backslashes % 2 === 0) return json.slice(0, start) + json.slice(end)
  }
  return json
}

function hasTooManyParts(json: string): boolean {
  const separator = /[,[{]/g
  let count = 0
  while (count <= MAX_SEPARATORS && separator.test(json)) count += 1
  return count > MAX_SEPARATORS
}

function tooLong(): WerkError {
  return badPayload(`is longer than ${MAX_BYTES} bytes`)
}

export function badPayload(problem: string): WerkError {
  return new WerkError(`The hook's input ${problem}`, {code: 'bad-payload', hint: 'Make the call again.'})
}
