// What werk puts in an agent's settings.
import {isObject, type JsonObject, listOf} from '../../engine/values.ts'
import {hookQuote, shellQuote} from '../../engine/words.ts'
import type {Agent} from '../payload.ts'

export type HookName = 'pretooluse' | 'stop'

/** One element of `hooks.<event>` in a settings file. */
export interface HookGroup {
  readonly matcher?: string
  readonly hooks: readonly JsonObject[]
}

interface Dialect {
  readonly events: Readonly<Record<HookName, string>>
  readonly tools: readonly string[]
  /** What else a handler says. */
  readonly handler: JsonObject
  /** What makes the agent refuse the call when the hook cannot run. */
  readonly failClosed: JsonObject
}

const TIMEOUT_SECONDS = 30
export const MISSING = 'werk is not installed, so the guards of this repository are off.'

export const DIALECTS: Readonly<Record<Agent, Dialect>> = {
  claude: {
    events: {pretooluse: 'PreToolUse', stop: 'Stop'},
    tools: ['Write', 'Edit', 'MultiEdit', 'NotebookEdit', 'Skill', 'Agent', 'Task', 'Bash', 'Monitor'],
    handler: {timeout: TIMEOUT_SECONDS},
    failClosed: {onFailure: 'block'},
  },
  codex: {
    events: {pretooluse: 'PreToolUse', stop: 'Stop'},
    tools: ['apply_patch', 'Bash', 'collaborationspawn_agent'],
    handler: {timeout: TIMEOUT_SECONDS},
    failClosed: {onFailure: 'block'},
  },
  gemini: {
    events: {pretooluse: 'BeforeTool', stop: 'AfterAgent'},
    tools: ['write_file', 'replace', 'run_shell_command', 'activate_skill', 'invoke_agent'],
    handler: {timeout: TIMEOUT_SECONDS * 1000},
    failClosed: {},
  },
}

/** Without `executable`, the form for committing: it looks for werk on PATH, and warns and passes if there is none. */
export function hookGroup(agent: Agent, name: HookName, executable: string | undefined): HookGroup {
  const {tools, handler, failClosed} = DIALECTS[agent]
  const start = {type: 'command', ...commandOf(agent, name, executable), ...handler}
  return name === 'stop' ? {hooks: [start]} : {matcher: tools.join('|'), hooks: [{...start, ...failClosed}]}
}

/** Whether a handler in a settings file starts werk's hook, in whatever form and from wherever. */
export function isWerkHandler(handler: unknown): handler is JsonObject {
  const program = isObject(handler) && /^(.*) hook (?:pretooluse|stop)$/.exec(commandLineOf(handler))?.[1]
  return (
    typeof program === 'string' &&
    (/\bwerk[\w.-]*['"]?$/.test(program) ||
      [shellQuote, hookQuote].some((quote) => program === quote(process.execPath)))
  )
}

/** Whether a command starts werk, from PATH or by an absolute path, and does nothing else. */
export function isPlainHookCommand(agent: Agent, command: string): boolean {
  const isDirect = /^(?:werk|\/[\w@%+=:,./-]+|'\/(?:[^']|'\\''|'')+') hook pretooluse$/.test(command)
  return isDirect || command === commandOf(agent, 'pretooluse', undefined).command
}

export function commandLineOf({command, args}: JsonObject): string {
  return Array.isArray(args)
    ? [command, ...listOf(args)].map((word) => shellQuote(String(word))).join(' ')
    : String(command)
}

function commandOf(agent: Agent, name: HookName, executable: string | undefined): JsonObject {
  if (executable === undefined) {
    const warning = `echo '${JSON.stringify({systemMessage: MISSING})}'; echo '${MISSING}' >&2`
    return {command: `command -v werk >/dev/null || { ${warning}; exit 0; }; exec werk hook ${name}`}
  }
  // Only Claude Code can start a hook without a shell.
  return agent === 'claude'
    ? {command: executable, args: ['hook', name]}
    : {command: `${hookQuote(executable)} hook ${name}`}
}
