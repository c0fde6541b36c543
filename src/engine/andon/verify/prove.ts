import {count} from '../../words.ts'
import {claimHash} from '../contract/contract.ts'
import {lacksOf} from './availability.ts'
import {classify, signalsOf} from './classifier.ts'
import {climb, decidingStep, planSteps} from './climb.ts'
import {type Proof, type ProofRequest, type Step, worstOf} from './proof.ts'
import {Rig} from './rig.ts'
import {propertyLibrariesIn} from './strategies/property-libraries.ts'
import {TreeFiles} from './tree-files.ts'
import {underUsersJudges} from './users-judges.ts'

/** Proves a wire on one revision, in slots. It writes logs and its roles' answers, and nothing else. */
export async function proveWire(request: ProofRequest): Promise<Proof> {
  const {wire, contract, pool, revision, agent} = request
  const libraries = contract.property ? await propertyLibrariesIn({store: pool.store, tree: request.usersOwn.tree}) : []
  const lacks = lacksOf({...pool, agent, libraries})
  const route = classify(signalsOf(contract), lacks)
  const planned = planSteps(contract, lacks, libraries).map(underUsersJudges)

  using rig = new Rig({...request, keepsAnswers: true}, await TreeFiles.of(pool.store, revision.tree))
  const steps = await climb(rig, planned)
  const deciding = decidingStep(steps, route)
  const {strategy = 'a', verdict = 'unknown', tier, tierCeiling, setback}: Partial<Step> = deciding ?? {}
  return {
    ...{wire, strategy, verdict, tier, tierCeiling, nonOverridable: tier === 1 && verdict === 'red', setback},
    summary: summaryOf(steps, deciding),
    tree: revision.tree,
    claim: claimHash(contract),
    route,
    steps,
    notRun: planned
      .filter((each) => !steps.some(({strategy, rung}) => strategy === each.strategy && rung === each.rung))
      .map(({strategy, rung}) => ({strategy, rung})),
  }
}

function summaryOf(steps: readonly Step[], deciding: Step | undefined): string {
  const points = steps.flatMap((step) => step.points)
  if (worstOf(points) === 'green' && points.length > 1)
    return `all ${count(points.length, 'claim')} of the contract hold`
  const point = deciding?.points.find(({verdict}) => verdict === deciding.verdict)
  return point === undefined
    ? 'the contract states nothing'
    : `${point.claim}: ${point.detail.split('\n')[0]}`.replace(/\s+/g, ' ')
}
