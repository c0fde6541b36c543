import type {Contract} from '../../contract/contract.ts'
import {type Outcome, outcomeOf, type Point, type Run} from '../proof.ts'
import type {Rig} from '../rig.ts'

/** The part of the tribunal that needs no model: criteria that come with their command. */
export async function runChecks(rig: Rig, checks: Contract['checks']): Promise<Outcome> {
  const points: Point[] = []
  const runs: Run[] = []
  for (const {criterion, run: command} of checks) {
    const {run, finding, ending} = await rig.run(command)
    const verdict = finding === 'passed' ? 'green' : finding === 'failed' ? 'red' : 'unknown'
    points.push({claim: criterion, verdict, detail: criterion === command ? ending : `${command}: ${ending}`})
    runs.push(run)
  }
  return outcomeOf(points, runs)
}
