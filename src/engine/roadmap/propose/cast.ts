import {type Agent, defaultAgent, resolveAgent} from '../../agents/agent.ts'
import {installedClis} from '../../agents/built-in.ts'
import type {Settings} from '../../config/settings.ts'

export function proposerOf(settings: Settings, chosen: string | undefined): Agent {
  return resolveAgent(chosen ?? settings.roadmap.agent ?? defaultAgent(), settings)
}

/** Unless someone chose, another model than the proposer's: of the same CLI where werk knows one, since that is logged in. */
export function reviewerOf(settings: Settings, chosen: string | undefined, proposer: Agent): Agent {
  const name = chosen ?? settings.roadmap.reviewer
  if (name !== undefined && name.toLowerCase() !== 'claude') return resolveAgent(name, settings)
  const otherTier = proposer.kind === 'claude' && !/opus/i.test(proposer.model ?? '') ? 'opus' : 'sonnet'
  if (name !== undefined) return resolveAgent(name, settings, otherTier)
  if (proposer.kind === 'claude') return {...proposer, name: 'claude', model: otherTier}
  const other = installedClis().find((cli) => cli !== proposer.kind)
  return other === undefined ? proposer : resolveAgent(other, settings)
}
