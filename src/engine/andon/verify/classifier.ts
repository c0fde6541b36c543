import type {Strategy} from '../../ledger/terms.ts'
import type {Contract} from '../contract/contract.ts'

export type {Strategy}

/** From the strongest kind of evidence down. The tribunal takes what is left. */
export const CLASSIFIER_ORDER: readonly Strategy[] = ['e', 'b', 'f', 'g', 'd', 'c', 'a']

export const STRATEGY_NAMES: Readonly<Record<Strategy, string>> = {
  e: 'structural graph',
  b: 'oracle gap',
  f: 'property',
  g: 'verify the verifier',
  d: 'agentic reliability',
  c: 'epistemic rubric',
  a: 'tribunal',
}

export interface Route {
  readonly strategy: Strategy
  /** The strategies that were asked for a signal, up to the first that had one. */
  readonly checkedOrder: readonly Strategy[]
  /** The first choice, if its prerequisite is missing. */
  readonly degradedFrom: Strategy | null
  /** Each strategy that the contract calls for and that cannot be used, with the reason. */
  readonly degraded: readonly {readonly strategy: Strategy; readonly reason: string}[]
}

/** For each strategy whose prerequisite is missing, what is missing. */
export type Lacks = Readonly<Partial<Record<Strategy, string | undefined>>>

/** The strategies that a contract calls for. */
export function signalsOf({edges, numeric, property, mutation, autonomy, claim}: Contract): Strategy[] {
  const signals = {e: edges.length > 0, b: numeric, f: property, g: mutation, d: autonomy, c: claim, a: false}
  return CLASSIFIER_ORDER.filter((strategy) => signals[strategy])
}

/** The first strategy with a signal and its prerequisite, or else the tribunal. */
export function classify(signals: readonly Strategy[], lacks: Lacks): Route {
  const called = CLASSIFIER_ORDER.filter((each) => signals.includes(each))
  const first = called[0] ?? 'a'
  const strategy = called.find((each) => lacks[each] === undefined) ?? 'a'
  return {
    strategy,
    checkedOrder: CLASSIFIER_ORDER.slice(0, CLASSIFIER_ORDER.indexOf(first) + 1),
    degradedFrom: strategy === first ? null : first,
    degraded: called.flatMap((each) => (lacks[each] === undefined ? [] : {strategy: each, reason: lacks[each]})),
  }
}
