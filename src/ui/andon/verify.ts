import {describeRoute, describeStrategy, titleOf} from '../../engine/andon/verify/describe.ts'
import type {Run, Step, Verdict} from '../../engine/andon/verify/proof.ts'
import type {Verified} from '../../engine/andon/verify/verify-checkout.ts'
import {andonCommand} from '../../engine/ledger/line.ts'
import {count, dollars, lastLines} from '../../engine/words.ts'
import {absent, bad, good, show, unsure} from '../marks.ts'
import {oneLine, paint, plain, shortPath, table} from '../text.ts'

const MARKS = {green: good, red: bad, unknown: unsure}
const OUTPUT_LINES = 12

export function renderVerified(verified: Verified): string {
  const {wire, verdict, strategy, tier, tree, route, steps, notRun, spent} = verified
  const how = `${describeStrategy(strategy)}${tier === undefined ? '' : ` at Tier ${tier}`}`
  const cost = spent.dispatches === 0 ? [] : [`Spent ${count(spent.dispatches, 'dispatch')} and ${dollars(spent.usd)}.`]
  return [
    ...describeRoute(route).map(oneLine),
    ...steps.flatMap((step) => ['', ...renderStep(step)]),
    ...(notRun.length > 0 ? [''] : []),
    ...notRun.map((step) => `${paint('bold', titleOf(step))}  ${show(absent('not run'))}`),
    '',
    `${mark(verdict)}  ${oneLine(wire)}, by ${how}, on tree ${tree.slice(0, 12)}`,
    ...cost,
    ...consequences(verified),
  ].join('\n')
}

function mark(verdict: Verdict): string {
  return show(MARKS[verdict](verdict))
}

function renderStep(step: Step): string[] {
  const {verdict, points, runs, notes = []} = step
  // A counterexample says more than the runner's last lines.
  const isExplained = verdict === 'green' || (verdict === 'red' && step.strategy === 'f')
  const failures = isExplained ? [] : runs.filter(({exit}) => exit !== 0)
  return [
    paint('bold', titleOf(step)),
    ...table(points.map((point) => [mark(point.verdict), `${oneLine(point.claim)}\n${plain(point.detail)}`])),
    ...notes.map((note) => `  ${paint('dim', oneLine(note))}`),
    ...failures.flatMap(renderFailure),
  ]
}

function renderFailure({command, output, log}: Run): string[] {
  const lines = [`$ ${oneLine(command)}`, ...plain(lastLines(output, OUTPUT_LINES)).split('\n').filter(Boolean)]
  return [...lines.map((line) => `    ${line}`), `    ${paint('dim', `The whole output is in ${shortPath(log)}`)}`]
}

function consequences({wire, nonOverridable, recorded, hold, hasLedger, setback}: Verified): string[] {
  const lines: string[] = []
  if (nonOverridable)
    lines.push('An index contradicts the claim. Once recorded, only changed code or a changed claim lifts that.')
  else if (hold !== null)
    lines.push(`The Tier 1 hold evidence/${oneLine(hold)} stands until a green at Tier 1 is recorded.`)
  if (recorded !== null) lines.push(`Recorded in ${shortPath(recorded)}`)
  else if (setback !== undefined)
    lines.push('An agent had no fair try, so nothing was recorded. Put that right, and run the same command again.')
  else if (hasLedger)
    lines.push(`The ledger is unchanged. To record a proof, run: ${oneLine(andonCommand('verify', wire, '--record'))}`)
  return lines
}
