import {clip, count} from '../../../words.ts'
import type {Contract} from '../../contract/contract.ts'
import {type Outcome, outcomeOf, type Point} from '../proof.ts'
import {type Rig, wholeOutput} from '../rig.ts'
import {type Measurement, measurementsIn} from './measurements.ts'

type Numeric = NonNullable<Contract['numeric']>
type Judgement = Omit<Point, 'claim'>

// An observed order reaches the formal one only in the limit.
const ORDER_SLACK = 0.1
const FORM = '{"expected": 1.5, "actual": 1.5}'

/** Strategy b. The program measures, and werk compares: the program's own opinion is not asked. */
export async function proveNumeric(rig: Rig, numeric: Numeric): Promise<Outcome> {
  const {run, finding, ending} = await rig.run(numeric.run)
  const judged = judgeOutput(numeric, wholeOutput(run))
  // A program that died has not shown its other cases, but what it did measure stands.
  const isCutShort = finding !== 'passed' && judged.verdict !== 'red'
  const judgement: Judgement = isCutShort
    ? {verdict: 'unknown', detail: `the program did not finish: ${ending}`}
    : judged
  return outcomeOf([{claim: `${numeric.quantity}, by ${numeric.technique.replace('-', ' ')}`, ...judgement}], [run])
}

export function judgeOutput(numeric: Omit<Numeric, 'quantity' | 'run'>, output: string): Judgement {
  const unknown = (detail: string): Judgement => ({verdict: 'unknown', detail})
  const all = measurementsIn(output)
  if ('malformed' in all) return unknown(`this is not a JSON line like ${FORM}: ${clip(all.malformed, 120)}`)
  if (all.length === 0) return unknown(`the program printed no line like ${FORM}`)

  // A refinement study is held to the tolerance at its finest step only.
  const levels = [...Map.groupBy(all, ({step}) => step)]
    .flatMap(([step, group]) => (step === undefined ? [] : {step, error: worstOf(group, ({error}) => error).error}))
    .sort((a, b) => a.step - b.step)
  const held = all.filter(({step}) => numeric.order === undefined || step === undefined || step === levels[0]?.step)
  const accuracy = judgeAccuracy(numeric, held)
  if (accuracy.verdict === 'red') return accuracy
  if (/^\[werk left out \d+ bytes here\]$/m.test(output)) return unknown('the program printed more than 4 MB')
  if (numeric.order === undefined) return accuracy

  const [fine, coarse] = levels
  if (fine === undefined || coarse === undefined) return unknown('an order takes measurements at two sizes of "step"')
  const order = Math.log(coarse.error / fine.error) / Math.log(coarse.step / fine.step)
  if (!Number.isFinite(order)) return unknown('no order can be observed where an error is zero or not finite')
  return {
    verdict: order >= numeric.order - ORDER_SLACK ? 'green' : 'red',
    detail: `${accuracy.detail}; order ${order.toFixed(2)} observed, ${numeric.order} required`,
  }
}

function judgeAccuracy({tolerance, digits = 0}: Pick<Numeric, 'tolerance' | 'digits'>, held: Measurement[]): Judgement {
  // Zero has no digits to agree on, and a bare error no reference, so there the error counts as it is.
  const errorOf = ({error, scale}: Measurement): number => (tolerance === undefined && scale ? error / scale : error)
  const worst = worstOf(held, errorOf)
  const error = errorOf(worst)
  const limit = tolerance ?? Number(`1e-${digits}`)
  const reached = `largest ${tolerance === undefined ? 'relative ' : ''}error ${Number(error.toPrecision(3))}`
  const required = tolerance === undefined ? `${count(digits, 'digit')} (${limit}) required` : `tolerance ${limit}`
  const detail = `${reached} over ${count(held.length, 'value')}, ${required}`
  return error <= limit
    ? {verdict: 'green', detail}
    : {verdict: 'red', detail: `${detail}, at ${clip(worst.line, 120)}`}
}

function worstOf(measurements: readonly Measurement[], errorOf: (each: Measurement) => number): Measurement {
  return measurements.reduce((worst, each) => (errorOf(each) > errorOf(worst) ? each : worst))
}
