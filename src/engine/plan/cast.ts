import {type Agent, defaultAgent, resolveAgent} from '../agents/agent.ts'
import type {Settings} from '../config/settings.ts'
import type {Plan, Step} from './plan.ts'
import type {Workflow} from './workflow.ts'

export const NO_REFEREE = 'none'

/** Agents by name, as someone chose them. */
export interface Casting {
  readonly builders?: readonly string[] | undefined
  readonly referee?: string | undefined
  readonly testWriter?: string | undefined
}

/** Who plays each role of a plan. */
export interface Cast {
  /** One for each candidate. */
  readonly builders: readonly Agent[]
  readonly referee: Agent | undefined
  readonly testWriter: Agent | undefined
}

/** A later choice outranks the workflow, and the workflow outranks werk.yaml. Builders are dealt out in turn. */
export function castOf(workflow: Workflow, plan: Plan, settings: Settings, later: Casting = {}): Cast {
  const agentFor = (step: Step, name: string): Agent =>
    resolveAgent(name, settings, plan.phases[step]?.modelTier ?? undefined)
  const builders = later.builders ?? workflow.werk?.builders ?? settings.plan.agents ?? []
  const builderAt = (index: number): string => builders[index % builders.length] ?? defaultAgent()
  const planned = plan.phases.referee ? (workflow.werk?.referee ?? settings.plan.referee ?? defaultAgent()) : NO_REFEREE
  const referee = later.referee ?? planned
  for (const name of builders) agentFor('build', name) // A name that no candidate is dealt must still be right.
  return {
    builders: plan.angles.map((_, index) => agentFor('build', builderAt(index))),
    referee: isNoReferee(referee) ? undefined : agentFor('referee', referee),
    testWriter:
      plan.phases.fixture && agentFor('fixture', later.testWriter ?? workflow.werk?.testWriter ?? builderAt(0)),
  }
}

export function isNoReferee(name: string): boolean {
  return name.toLowerCase() === NO_REFEREE
}
