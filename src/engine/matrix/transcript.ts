import * as z from 'zod'
import {ClaudeTranscript} from '../agents/claude/transcript.ts'
import {tryJson} from '../values.ts'

const HOOK_DENIAL = /^PreToolUse:\S+ hook error: /

const listOf = <T extends z.ZodType>(item: T): z.ZodCatch<z.ZodArray<T>> => z.array(item).catch([])

const eventSchema = z.union([
  z.object({
    subtype: z.literal('init'),
    skills: listOf(z.string()),
    plugins: listOf(z.object({name: z.string(), path: z.string()})),
    plugin_errors: listOf(z.object({message: z.string(), path: z.string().optional()})),
  }),
  z.object({permission_denials: z.array(z.object({tool_name: z.string(), tool_use_id: z.string()}))}),
  z.object({message: z.object({content: z.array(z.unknown())})}),
])
const blockSchema = z.union([
  z.object({type: z.literal('tool_use'), id: z.string(), name: z.string(), input: z.record(z.string(), z.unknown())}),
  z.object({tool_use_id: z.string(), is_error: z.boolean().nullish(), content: z.unknown().optional()}),
])

/** What the event stream shows of a cell, its subagents included. */
export interface Observed {
  /** Undefined if the process ended before it said. */
  readonly plugins: readonly {readonly name: string; readonly path: string}[] | undefined
  readonly pluginErrors: readonly {readonly message: string; readonly path?: string | undefined}[]
  /** Every tool that the model called, whether or not the call went through. */
  readonly tools: readonly string[]
  /** The skills that were loaded, by their full names. */
  readonly skills: readonly string[]
  readonly hookDenials: readonly {readonly tool: string; readonly reason: string}[]
  readonly modeDenials: readonly string[]
}

export class CellTranscript extends ClaudeTranscript {
  #start: Extract<z.infer<typeof eventSchema>, {subtype: 'init'}> | undefined
  readonly #calls = new Map<string, {readonly tool: string; readonly skill: unknown}>()
  readonly #fired = new Set<string>()
  readonly #hookDenials = new Map<string, Observed['hookDenials'][number]>()
  readonly #modeDenials = new Set<string>()

  /** A prompt that starts with `/name` loads that skill without a call, and the stream does not show it. */
  observed(prompt: string): Observed {
    const invoked = this.#skillNamed(/^\/(\S+)/.exec(prompt)?.[1])
    return {
      plugins: this.#start?.plugins.filter(({path}) => path !== 'builtin'),
      pluginErrors: this.#start?.plugin_errors ?? [],
      tools: [...new Set(this.#calls.values().map(({tool}) => tool))],
      skills: [...new Set([...(invoked ? [invoked] : []), ...this.#fired])],
      hookDenials: [...this.#hookDenials.values()],
      modeDenials: [...this.#modeDenials],
    }
  }

  override read(line: string): string | undefined {
    const event = eventSchema.safeParse(tryJson(line)).data
    if (event === undefined) return super.read(line)
    if ('subtype' in event) this.#start ??= event
    else if ('message' in event) for (const block of event.message.content) this.#observe(block)
    else {
      for (const {tool_name, tool_use_id} of event.permission_denials)
        if (!this.#hookDenials.has(tool_use_id)) this.#modeDenials.add(tool_name)
    }
    return super.read(line)
  }

  #observe(content: unknown): void {
    const block = blockSchema.safeParse(content).data
    if (block === undefined) return
    if ('type' in block) return void this.#calls.set(block.id, {tool: block.name, skill: block.input.skill})
    const call = this.#calls.get(block.tool_use_id)
    const said = String(block.content)
    if (call?.tool === 'Skill' && !block.is_error) {
      const skill = String(call.skill).replace(/^\//, '')
      this.#fired.add(this.#skillNamed(skill) ?? skill)
    } else if (call !== undefined && block.is_error && HOOK_DENIAL.test(said))
      this.#hookDenials.set(block.tool_use_id, {tool: call.tool, reason: said.replace(HOOK_DENIAL, '')})
  }

  /** Claude Code takes "greet" for "demo:greet". */
  #skillNamed(name: string | undefined): string | undefined {
    const skills = this.#start?.skills ?? []
    return name && (skills.find((each) => each === name) ?? skills.find((each) => each.endsWith(`:${name}`)))
  }
}
