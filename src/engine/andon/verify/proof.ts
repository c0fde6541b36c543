import type {Agent} from '../../agents/agent.ts'
import type {Budget} from '../../agents/budget.ts'
import type {Setback} from '../../agents/role.ts'
import type {Revision} from '../../git/trees.ts'
import type {Verdict} from '../../ledger/terms.ts'
import type {Pool} from '../../slots/pool.ts'
import type {Contract} from '../contract/contract.ts'
import type {Rung} from '../contract/ladder.ts'
import type {Route, Strategy} from './classifier.ts'

export type {Verdict}

export interface ProofRequest {
  readonly wire: string
  /** Read from the user's checkout, so that a fix cannot lower its own bar. */
  readonly contract: Contract
  /** The `globsOf` each stage, by its name. */
  readonly stages: Readonly<Record<string, readonly string[]>>
  readonly pool: Pool
  /** What is proven. */
  readonly revision: Revision
  /** The user's own tree. Where `revision` differs from it, the difference is taken for a model's fix. */
  readonly usersOwn: Revision
  /** Who plays the roles. Without one, whatever needs a model is unknown. */
  readonly agent: Agent | undefined
  readonly budget: Budget
  /** The roles' answers are kept, and used again until `forgetAnswers`. */
  readonly keepsAnswers?: boolean
  /** The folder for logs. */
  readonly logs: string
  readonly signal: AbortSignal
  readonly onProgress?: ((line: string) => void) | undefined
}

/** A command that werk ran, and the tree that it ran on. */
export interface Run {
  readonly command: string
  readonly tree: string
  readonly exit: number
  /** The end of its output, secrets masked. */
  readonly output: string
  readonly log: string
}

/** One thing that the contract states, and what was found. */
export interface Point {
  readonly claim: string
  readonly verdict: Verdict
  readonly detail: string
}

/** What one strategy found. */
export interface Outcome {
  readonly verdict: Verdict
  readonly points: readonly Point[]
  readonly runs: readonly Run[]
  /** For `e`: 1 if an index answered, 2 if syntax trees did. */
  readonly tier?: 1 | 2
  /** For `e`: 1 if there was an index of this tree. */
  readonly tierCeiling?: 1 | 2
  /** What limits this outcome, such as an index that was too old to use. */
  readonly notes?: readonly string[]
  /** Why an agent had no fair try. The same proof may then be tried again. */
  readonly setback?: Setback
}

export interface Step extends Outcome {
  readonly strategy: Strategy
  readonly rung: Rung
}

/** One attempt to prove a wire, as plain data. The strategy, tier and summary are of the step that decided it. */
export interface Proof extends Pick<Outcome, 'verdict' | 'tier' | 'tierCeiling' | 'setback'> {
  readonly wire: string
  readonly strategy: Strategy
  /** A Tier 1 contradiction. */
  readonly nonOverridable: boolean
  /** One line. */
  readonly summary: string
  readonly tree: string
  /** The `claimHash` of the contract. */
  readonly claim: string
  readonly route: Route
  readonly steps: readonly Step[]
  /** The steps above the rung at which the climb ended. */
  readonly notRun: readonly Pick<Step, 'strategy' | 'rung'>[]
}

/** Green takes at least one verdict, and no other than green. */
export function worstOf(judged: readonly {readonly verdict: Verdict}[]): Verdict {
  if (judged.some(({verdict}) => verdict === 'red')) return 'red'
  return judged.length > 0 && judged.every(({verdict}) => verdict === 'green') ? 'green' : 'unknown'
}

export function outcomeOf(points: readonly Point[], runs: readonly Run[] = []): Outcome {
  return {verdict: worstOf(points), points, runs}
}
