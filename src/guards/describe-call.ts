import {resolveLinks} from '../engine/store/links.ts'
import {DISPATCH_TOOLS, isOneOf, TOOL_NAMES} from '../engine/takt/beat.ts'
import {isObject, isText, type JsonObject, listOf} from '../engine/values.ts'
import type {Budget} from './budget.ts'
import {filesOfPatch} from './patch.ts'
import {badPayload, type Payload} from './payload.ts'
import type {Surroundings, ToolCall} from './tool-call.ts'
import {locate, type Write, writeTo} from './write.ts'

const DISPATCH_KEYS = ['skill', 'subagent_type', 'name', 'agent', 'command', 'agent_name', 'agent_type', 'task_name']

/** Undefined for a tool that no guard looks at. */
export async function describeCall(payload: Payload, surroundings: Surroundings): Promise<ToolCall | undefined> {
  const {toolName, input, cwd} = payload
  const {budget} = surroundings
  if (toolName === undefined) throw badPayload('has no tool_name')
  const tool = TOOL_NAMES.get(toolName)
  if (tool === undefined) return undefined
  const call = {payload, tool, cwd: resolveLinks(cwd).path, writes: [], commands: [], folders: [], variables: []}

  if (isOneOf(DISPATCH_TOOLS, tool))
    return {...call, dispatch: {name: DISPATCH_KEYS.map((key) => input[key]).find(isText)}}
  if (toolName === 'apply_patch') return {...call, writes: patchWrites(input.command, cwd, budget)}
  if (tool !== 'Bash')
    return {...call, writes: editedPaths(input).map((path) => writeTo(locate(cwd, path), 'write', tool, budget))}

  if (typeof input.command !== 'string') {
    // A Monitor may watch a socket instead of a command.
    if (toolName === 'Monitor') return undefined
    throw badPayload(`has a ${toolName} call without a command`)
  }
  const {readScript} = await import('./shell/script.ts')
  const folder = isText(input.dir_path) ? locate(cwd, input.dir_path) : cwd
  return {...call, ...readScript(input.command, folder, surroundings)}
}

function editedPaths(input: JsonObject): string[] {
  const inEdits = listOf(input.edits).map((edit) => isObject(edit) && edit.file_path)
  return [...new Set([input.file_path, input.notebook_path, ...inEdits, ...listOf(input.file_paths)].filter(isText))]
}

function patchWrites(patch: unknown, cwd: string, budget: Budget): Write[] {
  const files = filesOfPatch(isText(patch) ? patch : '')
  return Array.from(files, ({path, effect, tool}) => writeTo(locate(cwd, path), effect, tool, budget))
}
