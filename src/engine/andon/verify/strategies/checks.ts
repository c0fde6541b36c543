import {cannotFail} from '../../../checks/cannot-fail.ts'
import type {Contract} from '../../contract/contract.ts'
import {type Outcome, outcomeOf, type Point, type Run} from '../proof.ts'
import type {Rig} from '../rig.ts'

/** The part of the tribunal that needs no model: criteria that come with their command. */
export async function runChecks(rig: Rig, checks: Contract['checks']): Promise<Outcome> {
  const points: Point[] = []
  const runs: Run[] = []
  for (const {criterion, run: command} of checks) {
    const {run, finding, ending} = await rig.run(command)
    const isHollow = finding === 'passed' && cannotFail(command)
    const verdict = finding === 'passed' && !isHollow ? 'green' : finding === 'failed' ? 'red' : 'unknown'
    const found = isHollow ? 'it exits 0 whatever the code does, so it proves nothing' : ending
    points.push({claim: criterion, verdict, detail: criterion === command ? found : `${command}: ${found}`})
    runs.push(run)
  }
  return outcomeOf(points, runs)
}
