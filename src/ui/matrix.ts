import type {Preview} from '../engine/matrix/preview.ts'
import type {CellRecord} from '../engine/matrix/record.ts'
import type {SweepResult} from '../engine/matrix/run.ts'
import type {Comparison, Row} from '../engine/matrix/summary.ts'
import {clip, count, dollars, duration, shellQuote} from '../engine/words.ts'
import {absent, bad, good, type Mark, show, unsure} from './marks.ts'
import {costOf} from './plan/marks.ts'
import {oneLine, paint, plain, shortPath, table, warningLine} from './text.ts'

const MOST_REASONS = 3
const MARKS: Record<Row['outcome'], (word: string) => Mark> = {
  PASS: good,
  FAIL: bad,
  DENIED: bad,
  FALSE_POSITIVE: unsure,
  UNSTABLE: unsure,
  UNMEASURED: absent,
}

export function describeStart({cells, dir, at_once, budget_usd, max_budget_usd, spent_usd}: Preview): string {
  const due = cells.filter((cell) => cell.due).length
  const amount = due === cells.length ? count(due, 'cell') : `${due} of ${cells.length} cells left`
  const spent = spent_usd > 0 ? `, of which ${dollars(spent_usd)} is spent` : ''
  const limits = `at most ${dollars(max_budget_usd)} each and ${dollars(budget_usd)} in all${spent}`
  return `${amount}, ${at_once} at once, ${limits}. Results: ${shortPath(dir)}`
}

export function describeCell(record: CellRecord, {done, of}: {readonly done: number; readonly of: number}): string {
  const {label, outcome, duration_s, fail_reason, unmeasured_reason} = record
  const reason = unmeasured_reason ?? fail_reason
  return oneLine(`[${done}/${of}] ${label} ${outcome} in ${duration(duration_s * 1000)}${reason ? `: ${reason}` : ''}`)
}

export function renderPreview(preview: Preview): string {
  const rows = preview.cells.map(({label, due, arguments: args}) => [
    label,
    due ? 'to run' : 'done',
    oneLine(args.map((arg) => (arg.startsWith('--disallowedTools') ? clip(arg, 32) : shellQuote(arg))).join(' ')),
  ])
  return [
    ...table(rows),
    ...table(preview.checks.map((check) => [oneLine(`check of ${check.case}`), `$ ${plain(check.command)}`])),
    '',
    ...preview.warnings.map(warningLine),
    describeStart(preview),
    'This was a dry run: nothing was started or written.',
  ].join('\n')
}

export function renderSweep(result: SweepResult): string {
  const {rows, comparisons, spent, budget_usd, warnings, dir} = result
  const heads = ['case', 'model', 'plugins', 'outcome', 'passed', 'rate', '95% interval', 'cost', '']
  const lines = rows.map((row) => [
    ...[row.case, row.model, row.plugin_state].map(oneLine),
    show(outcomeMark(row.outcome)),
    `${row.passed}/${row.measured}`,
    row.pass_rate === null ? '–' : percent(row.pass_rate),
    row.interval?.map(percent).join(' to ') ?? '–',
    costOf({usd: row.cost_usd}, spent),
    row.measured < row.total ? `${row.total - row.measured} of ${row.total} not measured` : '',
  ])
  const reasons = rows.flatMap((row) =>
    row.reasons
      .slice(0, MOST_REASONS)
      .map(({outcome, cells, reason}) => [placeOf(row), `${cells} × ${outcome}`, oneLine(reason)]),
  )
  const uncounted = spent.uncounted > 0 ? `, and ${count(spent.uncounted, 'process')} of unknown cost` : ''
  const blocks = [
    table([heads.map((head) => head && paint('dim', head)), ...lines]),
    table(reasons),
    table(comparisons.map(comparisonRow)),
    [
      ...warnings.map(warningLine),
      `Spent ${costOf({usd: spent.usd}, spent)} of ${dollars(budget_usd)}${uncounted}. Results: ${shortPath(dir)}`,
      ...whatIsLeft(result),
    ],
  ]
  return blocks.flatMap((block) => (block.length > 0 ? block.join('\n') : [])).join('\n\n')
}

export function outcomeMark(outcome: Row['outcome']): Mark {
  return MARKS[outcome](outcome)
}

function comparisonRow(comparison: Comparison): string[] {
  return [placeOf(comparison), oneLine(`against ${rivalOf(comparison)}`), pointsOf(comparison), chanceOf(comparison)]
}

/** The one thing in which the other row differs. */
export function rivalOf({against, model}: Comparison): string {
  return against.model === model ? against.plugin_state : against.model
}

export function pointsOf({difference}: Comparison): string {
  const points = Math.round(difference * 100)
  return `${points > 0 ? '+' : ''}${points} points`
}

export function chanceOf({p, beyond_chance}: Comparison): string {
  return `${beyond_chance ? 'beyond chance' : 'may be chance'} (${p < 0.001 ? 'p < 0.001' : `p = ${p.toFixed(3)}`})`
}

export function whatIsLeft({halt, due}: Pick<SweepResult, 'halt' | 'due'>): string[] {
  if (due === 0) return []
  const how = halt?.kind === 'budget' ? 'with a higher --budget-usd' : 'again'
  const stopped = halt ? [oneLine(`Stopped: ${halt.reason.replace(/\.$/, '')}.`)] : []
  return [...stopped, `${count(due, 'cell')} had no fair try. To go on, run the same command ${how}.`]
}

export function placeOf(place: Pick<Row, 'case' | 'model' | 'plugin_state'>): string {
  return oneLine(`${place.case}, ${place.model}, ${place.plugin_state}`)
}

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`
}
