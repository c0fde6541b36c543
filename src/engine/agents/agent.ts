import {SETTINGS_FILE, type Settings} from '../config/settings.ts'
import {WerkError} from '../errors.ts'
import type {Env} from '../process/environment.ts'
import {suggestion} from '../suggest.ts'
import {type BuiltInAgent, CLIS, checkReady, installedClis} from './built-in.ts'
import {CLI_NAMES} from './cli.ts'

export const DEFAULT_MODEL = 'sonnet'
const CLAUDE_TIER = /^(?:haiku|sonnet|opus|fable)$/i
const DEFAULT_SILENCE_SECONDS = 600

/** Any program: another agent CLI, a codemod, a script. */
export interface CommandAgent {
  readonly kind: 'command'
  readonly name: string
  readonly command: string
  readonly env?: Env
}

export type Agent = BuiltInAgent | CommandAgent

/** Who plays a role for which nobody was named: the first built-in agent that is installed. */
export function defaultAgent(): string {
  return installedClis()[0] ?? 'claude'
}

/** The agent of that name. `tier` is for a Claude Code agent whose entry names no model. */
export function resolveAgent(typed: string, {agents}: Settings, tier = DEFAULT_MODEL): Agent {
  const names = [...new Set([...Object.keys(agents), ...CLI_NAMES])]
  const name = names.find((each) => each === typed) ?? names.find((each) => each.toLowerCase() === typed.toLowerCase())
  if (name === undefined) {
    throw new WerkError(`There is no agent "${typed}" in ${SETTINGS_FILE}`, {
      code: 'unknown-agent',
      hint: suggestion(typed, names) ?? `Use one of ${names.join(', ')}, or add it under "agents" there.`,
    })
  }
  const {command, use, model, shell = 'confined', silenceSeconds = DEFAULT_SILENCE_SECONDS} = agents[name] ?? {}
  if (command !== undefined) return {kind: 'command', name, command}

  const kind = use ?? CLI_NAMES.find((each) => each === name.toLowerCase()) ?? 'claude'
  if (kind === 'claude') return {kind, name, model: model ?? tier, shell, silenceSeconds}
  if (model === undefined || !CLAUDE_TIER.test(model)) return {kind, name, model, shell, silenceSeconds}
  throw new WerkError(`The agent "${name}" in ${SETTINGS_FILE} gives ${CLIS[kind].title} the Claude model "${model}"`, {
    code: 'invalid-config',
    hint: `Name a model of ${CLIS[kind].title}, or leave "model" out for its default.`,
  })
}

export function describeAgent(agent: Agent): string {
  if (agent.kind === 'command') return `${agent.name} (command: ${agent.command})`
  const details = [agent.name !== agent.kind && agent.kind, agent.model].filter(Boolean)
  return details.length > 0 ? `${agent.name} (${details.join(', ')})` : agent.name
}

/** The built-in ones among some agents, each once. */
export function builtInsOf(agents: readonly (Agent | undefined)[]): BuiltInAgent[] {
  const builtIns = agents.flatMap((agent) => (agent === undefined || agent.kind === 'command' ? [] : [agent]))
  return [...new Map(builtIns.map((agent) => [agent.name, agent])).values()]
}

/** Throws unless all of these can work, before any of them is paid. */
export async function checkAgents(agents: readonly (Agent | undefined)[]): Promise<void> {
  await Promise.all(builtInsOf(agents).map(checkReady))
}
