import {SETTINGS_FILE, type Settings} from '../config/settings.ts'
import {WerkError} from '../errors.ts'
import {didYouMean} from '../suggest.ts'

export const DEFAULT_AGENT = 'claude'
export const DEFAULT_MODEL = 'sonnet'

export interface ClaudeAgent {
  readonly kind: 'claude'
  readonly name: string
  readonly model: string
  readonly shell: 'confined' | 'unconfined'
}

/** Any program: another agent CLI, a codemod, a script. */
export interface CommandAgent {
  readonly kind: 'command'
  readonly name: string
  readonly command: string
}

export type Agent = ClaudeAgent | CommandAgent

/** The agent of that name. `model` is for one whose entry names none. */
export function resolveAgent(typed: string, {agents}: Settings, model = DEFAULT_MODEL): Agent {
  const names = [...new Set([...Object.keys(agents), DEFAULT_AGENT])]
  const name = names.find((each) => each === typed) ?? names.find((each) => each.toLowerCase() === typed.toLowerCase())
  const entry = name === undefined ? undefined : agents[name]
  if (name !== undefined && entry?.command !== undefined) return {kind: 'command', name, command: entry.command}

  const program = entry?.use ?? (/^(?:codex|gemini)$/.test(typed) ? typed : DEFAULT_AGENT)
  if (program !== DEFAULT_AGENT) {
    throw new WerkError(`werk has no built-in support for ${program}`, {
      code: 'unknown-agent',
      hint: `Give "${typed}" a "command" under "agents" in ${SETTINGS_FILE}. It gets the brief on stdin.`,
    })
  }
  if (name === undefined) {
    const guess = didYouMean(typed, names)
    throw new WerkError(`There is no agent "${typed}" in ${SETTINGS_FILE}`, {
      code: 'unknown-agent',
      hint: guess ? `Did you mean: ${guess}` : `Use one of ${names.join(', ')}, or add it under "agents" there.`,
    })
  }
  return {kind: 'claude', name, model: entry?.model ?? model, shell: entry?.shell ?? 'confined'}
}

export function describeAgent(agent: Agent): string {
  if (agent.kind === 'command') return `${agent.name} (command: ${agent.command})`
  return agent.name === DEFAULT_AGENT ? `claude (${agent.model})` : `${agent.name} (claude, ${agent.model})`
}
