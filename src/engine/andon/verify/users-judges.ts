import {judgesRestored, removesNewTest} from '../../contest/judges.ts'
import {type Change, changesBetween, commitTree, reversed, withChanges} from '../../git/trees.ts'
import {someOf} from '../../words.ts'
import type {PlannedStep} from './climb.ts'
import {outcomeOf} from './proof.ts'
import {Rig} from './rig.ts'
import {TreeFiles} from './tree-files.ts'

/** A fix that changed what judges it has to pass twice: as it stands, and with those files as the user has them. */
export function underUsersJudges(planned: PlannedStep): PlannedStep {
  // Under g the test is what is judged, and a better test is the fix.
  if (planned.strategy === 'e' || planned.strategy === 'g' || planned.rung === 'visual-and-llm') return planned
  const prove: PlannedStep['prove'] = async (rig) => {
    const {pool, revision, usersOwn} = rig.request
    const outcome = await planned.prove(rig)
    const changes = outcome.verdict === 'green' && revision.tree !== usersOwn.tree ? await restorations(rig) : []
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
  return {...planned, prove}
}

/** What judges a contest, and whatever else the contract's commands name outside the stages, such as an oracle. */
async function restorations({request, files}: Rig): Promise<Change[]> {
  const {contract, stages, pool, usersOwn, revision, logs, signal, wire} = request
  const checks = [...contract.checks, contract.numeric, contract.property].flatMap((each) => each?.run ?? [])
  const criteria = [{id: wire, criterion: wire, checks}]
  const task = {statement: wire, criteria, scope: [], protect: [], changesTests: []}
  const judges = await judgesRestored({pool, task, logs, signal}, usersOwn.tree, revision.tree)

  const product = new Set(Object.keys(stages).flatMap((stage) => files.at(stage, stages)))
  const words = new Set(
    checks.flatMap((check) => check.split(/[\s"';&|()<>=]+/)).map((word) => word.replace(/^\.\//, '')),
  )
  const changes = await changesBetween(pool.store, usersOwn.tree, revision.tree)
  const named = changes.filter(({path}) => words.has(path) && !product.has(path)).map(reversed)
  // A further test weakens nothing, unless it is the very one that the contract runs.
  return [...named, ...judges.filter((undo) => !removesNewTest(undo) && !named.some(({path}) => path === undo.path))]
}
