import type {Contract} from '../contract/contract.ts'
import {RUNGS} from '../contract/ladder.ts'
import type {Lacks, Route} from './classifier.ts'
import {STRATEGY_NAMES} from './classifier.ts'
import {proveEdges} from './edges/prove-edges.ts'
import {assessClaim, auditAutonomy} from './panel/rubric.ts'
import {holdTribunal} from './panel/tribunal.ts'
import {type Outcome, outcomeOf, type Step, worstOf} from './proof.ts'
import type {Rig} from './rig.ts'
import {runChecks} from './strategies/checks.ts'
import {proveByMutation} from './strategies/mutation.ts'
import {proveNumeric} from './strategies/numeric.ts'
import {proveProperty} from './strategies/property.ts'
import type {PropertyLibrary} from './strategies/property-libraries.ts'

export interface PlannedStep extends Pick<Step, 'strategy' | 'rung'> {
  readonly prove: (rig: Rig) => Promise<Outcome>
}

/** A step for everything that a contract states, the cheapest first. What a strategy cannot take goes to the tribunal. */
export function planSteps(contract: Contract, lacks: Lacks, libraries: readonly PropertyLibrary[]): PlannedStep[] {
  const {edges, numeric, property, mutation, autonomy, claim} = contract
  const steps: PlannedStep[] = []
  const add = (strategy: Step['strategy'], rung: Step['rung'], prove: PlannedStep['prove']): void => {
    steps.push({strategy, rung, prove})
  }
  const criteria = [...contract.criteria]

  if (edges.length > 0) add('e', 'static-structural', proveEdges)
  for (const [rung, checks] of Map.groupBy(contract.checks, ({rung}) => rung))
    add('a', rung, (rig) => runChecks(rig, checks))
  if (numeric) add('b', 'rendered-deterministic', (rig) => proveNumeric(rig, numeric))
  if (property && lacks.f) criteria.push(property.statement)
  else if (property) add('f', 'rendered-deterministic', (rig) => proveProperty(rig, property, libraries))
  if (mutation) add('g', 'rendered-deterministic', (rig) => proveByMutation(rig, mutation))
  if (autonomy && lacks.d)
    criteria.push(`This loop is bounded, escalates and has only the tools it needs: ${autonomy.role}`)
  else if (autonomy) add('d', 'visual-and-llm', (rig) => auditAutonomy(rig, autonomy))
  if (claim && lacks.c) criteria.push(claim.statement)
  else if (claim) add('c', 'visual-and-llm', (rig) => assessClaim(rig, claim))
  if (criteria.length > 0) {
    const {a: detail} = lacks
    add('a', 'visual-and-llm', async (rig) =>
      detail === undefined
        ? holdTribunal(rig, criteria)
        : outcomeOf(criteria.map((claim) => ({claim, verdict: 'unknown', detail}))),
    )
  }
  return steps.sort((a, b) => RUNGS.indexOf(a.rung) - RUNGS.indexOf(b.rung))
}

/** Takes the steps that are still worth taking, in order. */
export async function climb(rig: Rig, planned: readonly PlannedStep[]): Promise<Step[]> {
  const steps: Step[] = []
  for (const {strategy, rung, prove} of planned) {
    if (!isWorthTaking({strategy, rung}, steps)) continue
    rig.request.onProgress?.(`rung ${RUNGS.indexOf(rung)}, ${rung}: ${nameOf({strategy, rung})}`)
    steps.push({strategy, rung, ...(await prove(rig))})
  }
  return steps
}

/**
 * A red ends the climb, but edges are always looked up: a Tier 1 contradiction must not hide behind a red that can be
 * overridden. After an unknown a command may still find a fault, but no model is paid for a wire that cannot be green.
 */
function isWorthTaking(
  {strategy, rung}: Pick<Step, 'strategy' | 'rung'>,
  below: readonly Pick<Step, 'verdict'>[],
): boolean {
  if (strategy === 'e' || below.length === 0) return true
  return rung === 'visual-and-llm' ? worstOf(below) === 'green' : worstOf(below) !== 'red'
}

/** The step that the evidence is filed under: a Tier 1 contradiction, the first red, the first unknown, or the route's. */
export function decidingStep(steps: readonly Step[], route: Route): Step | undefined {
  const alike = steps.filter(({verdict}) => verdict === worstOf(steps))
  const isRouted = ({strategy, verdict, tier}: Step): boolean =>
    verdict === 'green' ? strategy === route.strategy : verdict === 'red' && tier === 1
  return alike.find(isRouted) ?? alike[0]
}

export function nameOf({strategy, rung}: Pick<Step, 'strategy' | 'rung'>): string {
  return strategy === 'a' && rung !== 'visual-and-llm' ? 'checks' : STRATEGY_NAMES[strategy]
}
