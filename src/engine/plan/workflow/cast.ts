import {type Agent, defaultAgent, resolveAgent} from '../../agents/agent.ts'
import type {Settings} from '../../config/settings.ts'
import type {Candidate} from '../../contest/records.ts'
import type {Phase, Workflow} from './workflow.ts'

export const NO_REFEREE = 'none'
/** In place of an agent's name, for a candidate that a person builds. */
export const BY_HAND = 'in-session'

/** Agents by name, as someone chose them. */
export interface Casting {
  readonly builders?: readonly string[] | undefined
  readonly referee?: string | undefined
  readonly testWriter?: string | undefined
}

/** Who plays each role of a plan. */
export interface Cast {
  /** Builders are dealt to c1, c2, … in turn. */
  builderOf(candidate: Pick<Candidate, 'id' | 'phase'>): Agent
  /** Without a blind phase there is a referee only if `plan run` was given one. */
  refereeOf(phase: Phase | undefined): Agent | undefined
  /** For any other phase. An adjudicator is the referee's agent, and the rest are the first builder's. */
  agentOf(phase: Phase): Agent
  /** The builders are people, or their interactive agents. */
  readonly isByHand: boolean
}

/** A later choice outranks the workflow, and the workflow outranks werk.yaml. */
export function castOf({werk, phases, backend}: Workflow, settings: Settings, later: Casting = {}): Cast {
  const builders = later.builders ?? werk?.builders ?? settings.plan.agents ?? []
  const builderAt = (index: number): string => builders[index % builders.length] ?? defaultAgent()
  const planned = werk?.referee ?? settings.plan.referee ?? builderAt(0)
  const inPhase = (phase: Phase | undefined, chosen: string | undefined, usual: string): Agent | undefined => {
    const name = chosen ?? phase?.agent ?? usual
    return isNoReferee(name) ? undefined : resolveAgent(name, settings, phase?.modelTier)
  }
  const builderIn = (phase: Phase | undefined, index: number): Agent =>
    resolveAgent((later.builders ? undefined : phase?.agent) ?? builderAt(index), settings, phase?.modelTier)

  const cast: Cast = {
    builderOf: ({id, phase}) =>
      builderIn(
        phases.find((each) => each.id === phase),
        Number(id.slice(1)) - 1,
      ),
    refereeOf: (phase) => inPhase(phase, later.referee, phase ? planned : NO_REFEREE),
    agentOf: (phase) => {
      if (phase.kind === 'referee-fixture')
        return inPhase(phase, later.testWriter, werk?.testWriter ?? builderAt(0)) ?? builderIn(phase, 0)
      return (isAdjudication(phase) && cast.refereeOf(phase)) || builderIn(phase, 0)
    },
    isByHand: backend.kind === 'in-session' && later.builders === undefined,
  }
  // A name that nothing is dealt to must still be right.
  for (const name of builders) resolveAgent(name, settings)
  for (const phase of phases) void (phase.kind === 'fanout-blind' ? cast.refereeOf(phase) : cast.agentOf(phase))
  return cast
}

export function isNoReferee(name: string): boolean {
  return name.toLowerCase() === NO_REFEREE
}

export function isAdjudication({id, pattern, agentType}: Pick<Phase, 'id' | 'pattern' | 'agentType'>): boolean {
  return pattern === 'tribunal' || id.startsWith('adjudicat') || !!agentType?.endsWith(':adjudicator')
}
