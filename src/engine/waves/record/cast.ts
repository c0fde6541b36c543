import {type Agent, defaultAgent, resolveAgent} from '../../agents/agent.ts'
import type {Settings} from '../../config/settings.ts'
import {isNoReferee} from '../../plan/workflow/cast.ts'
import {jobOf, type Node} from '../design/design.ts'
import type {State} from './state.ts'

type Part = Pick<Node, 'id' | 'agentType' | 'effort' | 'tools'> & {readonly model?: string | null | undefined}

/** Who plays each node of a design. */
export interface Cast {
  /** In a swarm, the builders are dealt to the candidates in turn. */
  agentOf(node: Node, turn?: number): Agent
  /** Only a swarm has one. */
  refereeOf(node: Node): Agent | undefined
  /** All that a node may put to work. */
  allOf(node: Node): Agent[]
}

/** What `plan run` was told outranks an entry in werk.yaml that is named as the agentType, and that the default. */
export function castOf(settings: Settings, {builders, referee}: State['casting']): Cast {
  const usual = settings.plan.agents ?? [defaultAgent()]
  const play = (part: Part, chosen: string | undefined, otherwise: string | undefined): Agent => {
    const {id, agentType = '', model, effort, tools} = part
    const own = Object.hasOwn(settings.agents, agentType) ? agentType : undefined
    const agent = resolveAgent(chosen ?? own ?? otherwise ?? defaultAgent(), settings)
    if (agent.kind !== 'command')
      return {...agent, effort, tools, model: (agent.kind === 'claude' && model) || agent.model}
    const env = {WERK_NODE: id, WERK_MODEL: model ?? '', WERK_EFFORT: effort ?? '', WERK_TOOLS: tools?.join(',') ?? ''}
    return {...agent, env}
  }

  const cast: Cast = {
    agentOf: (node, turn = 0) => {
      const part = node.script?.author ? {id: node.id, model: node.script.author.model} : node
      return play(part, builders?.[turn % builders.length], usual[turn % usual.length])
    },
    refereeOf: ({id, swarm = 1, referee: part}) => {
      const otherwise = settings.plan.referee ?? builders?.[0] ?? usual[0] ?? ''
      return swarm === 1 || isNoReferee(referee ?? otherwise) ? undefined : play({...part, id}, referee, otherwise)
    },
    allOf: (node) => {
      if (!['write', 'read'].includes(jobOf(node)) && !node.script?.author) return []
      const players = Array.from({length: node.swarm ?? 1}, (_, turn) => cast.agentOf(node, turn))
      return [...players, cast.refereeOf(node) ?? []].flat()
    },
  }
  return cast
}
