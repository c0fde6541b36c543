import {type Agent, defaultAgent, resolveAgent} from '../../agents/agent.ts'
import type {Settings} from '../../config/settings.ts'
import type {Repo} from '../../git/repo.ts'
import {findSandbox} from '../../process/confine.ts'
import {findProgram} from '../../process/environment.ts'
import type {Pool} from '../../slots/pool.ts'
import {CLASSIFIER_ORDER, type Lacks, STRATEGY_NAMES, type Strategy} from './classifier.ts'
import {detectIndex} from './edges/index-source.ts'
import {PROPERTY_LIBRARIES, type PropertyLibrary, propertyLibrariesIn} from './strategies/property-libraries.ts'

export interface StrategyState {
  readonly strategy: Strategy
  readonly name: string
  readonly state: 'available' | 'weakened' | 'unavailable'
  /** What is missing. */
  readonly reason?: string | undefined
}

export interface Availability {
  readonly strategies: readonly StrategyState[]
  /** An indexer's command, or an index file, that is used where a contract names none. */
  readonly index: string | null
  readonly propertyLibraries: readonly string[]
}

interface Means extends Pick<Pool, 'sandbox' | 'settings'> {
  readonly agent: Agent | undefined
  readonly libraries: readonly PropertyLibrary[]
}

/** The agent of that name, or else the default one. Undefined if it is not installed. */
export function proofAgent(settings: Settings, name?: string): Agent | undefined {
  const agent = resolveAgent(name ?? defaultAgent(), settings)
  return agent.kind !== 'command' && findProgram(agent.kind) === undefined ? undefined : agent
}

/** What each strategy can do in a checkout. It writes nothing, and calls no model. */
export async function availableStrategies(
  repo: Repo,
  settings: Settings,
  agent = proofAgent(settings),
): Promise<Availability> {
  const [libraries, sandbox] = await Promise.all([propertyLibrariesIn(repo), findSandbox()])
  const source = detectIndex(repo.root)
  const index = source === undefined ? null : 'command' in source ? source.command : source.file
  const lacks = {
    ...lacksOf({agent, libraries, sandbox, settings}),
    e: index === null ? 'there is no SCIP index or indexer, so edges come from syntax trees (Tier 2)' : undefined,
  }
  const strategies = CLASSIFIER_ORDER.map((strategy): StrategyState => {
    const reason = lacks[strategy]
    const short = strategy === 'e' || strategy === 'a' ? 'weakened' : 'unavailable'
    return {strategy, name: STRATEGY_NAMES[strategy], state: reason === undefined ? 'available' : short, reason}
  })
  return {strategies, index, propertyLibraries: libraries.map(({name}) => name)}
}

/** Only in a sandbox, or where the user has chosen to do without one. */
export function mayRunModelCommands({sandbox, settings}: Pick<Pool, 'sandbox' | 'settings'>): boolean {
  return sandbox !== undefined || !settings.checks.confine
}

export function lacksOf({agent, libraries, sandbox, settings}: Means): Lacks {
  const noAgent = agent === undefined ? 'it takes a model, and the agent is not installed (see --agent)' : undefined
  const noSandbox = mayRunModelCommands({sandbox, settings})
    ? undefined
    : 'it runs commands that a model wrote, and there is no sandbox (install bubblewrap, or set "checks.confine: false")'
  const names = PROPERTY_LIBRARIES.map(({name}) => name).join(' or ')
  const noPanel = noAgent ?? noSandbox
  return {
    f: libraries.length === 0 ? `the project does not use ${names}` : undefined,
    d: noAgent,
    c: noAgent,
    a: noPanel && `a criterion without a "check" cannot be judged: ${noPanel}`,
  }
}
