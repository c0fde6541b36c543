import {restoreJudges} from '../../contest/judges.ts'
import {commitTree, withChanges} from '../../git/trees.ts'
import {isRunnerConfig, judgingScripts} from '../../toolchains/test-files.ts'
import {count, someOf} from '../../words.ts'
import {lacksOf} from './availability.ts'
import {classify, signalsOf} from './classifier.ts'
import {climb, decidingStep, type PlannedStep, planSteps} from './climb.ts'
import {claimHash, edgesHash} from './contract.ts'
import {outcomeOf, type Proof, type ProofRequest, type Step, worstOf} from './proof.ts'
import {Rig} from './rig.ts'
import {propertyLibrariesIn} from './strategies/property-libraries.ts'
import {TreeFiles} from './tree-files.ts'

/** Proves a wire on one revision, in slots. It writes logs and nothing else. */
export async function proveWire(request: ProofRequest): Promise<Proof> {
  const {wire, contract, pool, revision, agent} = request
  const libraries = contract.property ? await propertyLibrariesIn({store: pool.store, tree: request.usersOwn.tree}) : []
  const lacks = lacksOf({...pool, agent, libraries})
  const route = classify(signalsOf(contract), lacks)
  const planned = planSteps(contract, lacks, libraries).map((step) => underUsersJudges(step))

  using rig = new Rig(request, await TreeFiles.of(pool.store, revision.tree))
  const steps = await climb(rig, planned)
  const deciding = decidingStep(steps, route)
  const {strategy = 'a', verdict = 'unknown', tier, tierCeiling, setback}: Partial<Step> = deciding ?? {}
  return {
    ...{wire, strategy, verdict, tier, tierCeiling, nonOverridable: tier === 1 && verdict === 'red', setback},
    summary: summaryOf(steps, deciding),
    tree: revision.tree,
    claim: strategy === 'e' ? edgesHash(contract) : claimHash(contract),
    route,
    steps,
    notRun: planned
      .filter((each) => !steps.some(({strategy, rung}) => strategy === each.strategy && rung === each.rung))
      .map(({strategy, rung}) => ({strategy, rung})),
  }
}

/** A fix that changed what judges it has to pass twice: as it stands, and with those files as the user has them. */
function underUsersJudges(planned: PlannedStep): PlannedStep {
  const runsJudges = planned.strategy !== 'e' && planned.rung !== 'visual-and-llm'
  const prove: PlannedStep['prove'] = async (rig) => {
    const {pool, revision, usersOwn} = rig.request
    const outcome = await planned.prove(rig)
    if (outcome.verdict !== 'green') return outcome
    const restored = await restoreJudges(pool, {scripts: scriptsOf(rig), exempt: []}, usersOwn.tree, revision.tree)
    // A test that the fix adds weakens nothing, and may be the one that the contract was waiting for.
    const changes = restored.filter(({path, after}) => after !== undefined || isRunnerConfig(path))
    if (changes.length === 0) return outcome

    const tree = await withChanges(pool.store, revision.tree, changes)
    const request = {...rig.request, revision: await commitTree(pool.store, tree, revision.commit, 'Judges restored')}
    using second = new Rig(request, await TreeFiles.of(pool.store, tree))
    const again = await planned.prove(second)
    const verdict = again.verdict === 'green' ? 'green' : 'unknown'
    const claim = `it also holds without the fix's changes to ${someOf(changes.map(({path}) => path))}`
    const detail = again.points.find((point) => point.verdict === again.verdict)?.detail ?? ''
    return {...outcome, ...outcomeOf([...outcome.points, {claim, verdict, detail}], [...outcome.runs, ...again.runs])}
  }
  return runsJudges ? {...planned, prove} : planned
}

/** The programs that the contract's commands name, less the stages' own code, which a fix is there to change. */
function scriptsOf({request: {contract, stages}, files}: Rig): string[] {
  const {checks, numeric, property, mutation} = contract
  const commands = [...checks, numeric, property, mutation].flatMap((each) => each?.run ?? [])
  const product = new Set(Object.keys(stages).flatMap((stage) => files.at(stage, stages)))
  const words = commands.flatMap((command) => command.split(/[\s"';&|()<>=]+/)).map((word) => word.replace(/^\.\//, ''))
  return [...judgingScripts(commands), ...words.filter((word) => files.has(word) && !product.has(word))]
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
