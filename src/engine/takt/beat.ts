import type {JsonObject} from '../values.ts'

export const EDIT_TOOLS = ['Write', 'Edit', 'MultiEdit', 'NotebookEdit'] as const
export const DISPATCH_TOOLS = ['Skill', 'Agent'] as const
export const TOOLS = [...EDIT_TOOLS, ...DISPATCH_TOOLS, 'Bash'] as const
export type Tool = (typeof TOOLS)[number]

/** Every name that an agent has for a tool. Past this table only Claude Code's are used. */
export const TOOL_NAMES: ReadonlyMap<string, Tool> = new Map([
  ...TOOLS.map((tool) => [tool, tool] as const),
  ['Task', 'Agent'],
  ['Monitor', 'Bash'],
  ['apply_patch', 'Edit'],
  // Codex joins a tool's namespace and name with nothing between them.
  ['collaborationspawn_agent', 'Agent'],
  ['write_file', 'Write'],
  ['replace', 'Edit'],
  ['run_shell_command', 'Bash'],
  ['activate_skill', 'Skill'],
  ['invoke_agent', 'Agent'],
])

export const MARKER_KINDS = ['any', 'file', 'dir'] as const
export const MARKER_FOLDER = '.takt'

/** A step that must come before certain writes, dispatches or commands. */
export interface Beat {
  readonly id: string
  /** The tools that `paths` and `skills` apply to. */
  readonly tools: readonly Tool[]
  readonly paths: readonly string[]
  readonly skills: readonly string[]
  readonly commands: readonly string[]
  /** The marker as it was typed. */
  readonly require: string
  /** Where the marker is: absolute, or relative to the project. */
  readonly marker: string
  readonly requireKind: (typeof MARKER_KINDS)[number]
  readonly reason: string
  /** A command that must exit 0 for the marker to be written. */
  readonly proof: string | undefined
  readonly when: {readonly path: string; readonly equals: JsonObject} | undefined
}

export function isOneOf(family: readonly Tool[], tool: Tool): boolean {
  return family.includes(tool)
}
