import type {Limits, Spent} from '../../agents/budget.ts'
import type {Halt} from '../../contest/conclusion.ts'
import type {Standing} from '../../contest/standing.ts'
import {hintQuote} from '../../words.ts'
import type {State} from '../record/state.ts'
import {BY_HAND} from '../workflow/cast.ts'

interface Facts {
  readonly runId: string
  readonly state: string
  readonly halt: Halt | null
  readonly candidates: readonly (Pick<Standing, 'due'> & {
    readonly id: string
    readonly agent: string
    readonly criteria: Readonly<Record<string, string>>
    readonly diff?: {readonly files: number} | undefined
  })[]
  readonly spent: Spent
  readonly budget: Limits
  readonly canWiden: boolean
}

/** The one command that takes a run further. Null if it is finished. */
export function nextCommand(facts: Facts, underway: State['underway']): string | null {
  const {state, halt, candidates} = facts
  const werk = (verb: string, ...rest: string[]): string => ['werk', 'plan', verb, ...rest].map(hintQuote).join(' ')
  const {runId} = facts
  if (underway !== undefined) return werk(underway.action, runId)
  if (state === 'done' || state === 'landed' || state === 'undone') return null
  if (state === 'won') return werk('land', runId)
  if (state === 'running') return werk('status', runId)
  if (halt?.kind === 'budget') return werk('run', runId, ...moreBudget(facts))

  if (halt?.kind === 'script' && halt.candidate) return werk('open', halt.candidate, runId)
  if (halt?.kind === 'needs-person' && halt.candidate)
    return werk('land', runId, '--candidate', halt.candidate, '--vouch')
  if (halt?.kind !== 'contract' && halt?.kind !== 'no-winner') return werk('run', runId)
  // Running again does nothing for a slot that a person has left as it is.
  const isDue = candidates.some(({due, agent}) => due && !(due === 'build' && agent === BY_HAND))
  if (halt.kind === 'no-winner' && isDue) return werk('run', runId)
  if (halt.kind === 'no-winner' && facts.canWiden) return werk('run', runId, '--widen')

  const met = ({criteria}: Facts['candidates'][number]): number =>
    Object.values(criteria).filter((each) => each === 'met').length
  const [nearest] = candidates.filter(({diff}) => diff?.files).toSorted((a, b) => met(b) - met(a))
  if (nearest === undefined) return 'werk plan compile --help'
  return halt.kind === 'contract' ? werk('diff', runId, '--candidate', nearest.id) : werk('open', nearest.id, runId)
}

/** Flags that raise each limit that is used up. */
function moreBudget({spent, budget, candidates}: Facts): string[] {
  const minutes = spent.ms >= budget.minutes * 60_000 ? ['--minutes', String(2 * Math.ceil(spent.ms / 60_000))] : []
  const more = 2 * candidates.length || budget.dispatches
  const dispatches = spent.dispatches >= budget.dispatches ? ['--dispatches', String(spent.dispatches + more)] : []
  const isUsdShort = spent.usd >= budget.usd || minutes.length + dispatches.length === 0
  return [...minutes, ...dispatches, ...(isUsdShort ? ['--budget-usd', String(Math.ceil(spent.usd + budget.usd))] : [])]
}
