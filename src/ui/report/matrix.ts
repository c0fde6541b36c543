// The matrix report: how often each arm passes, and whether a difference is more than chance.
import type {CellRecord} from '../../engine/matrix/record.ts'
import type {SweepReport} from '../../engine/matrix/report.ts'
import {keyOf} from '../../engine/matrix/summary.ts'
import {count, dollars, duration} from '../../engine/words.ts'
import {absent, good, type Mark, unsure} from '../marks.ts'
import {chanceOf, outcomeMark, percent, placeOf, pointsOf, rivalOf, whatIsLeft} from '../matrix.ts'
import {costOf} from '../plan/marks.ts'
import {type Content, html, idOf} from './kit/html.ts'
import type {Page, Panel} from './kit/page.ts'
import {
  code,
  codes,
  facts,
  link,
  list,
  note,
  output,
  part,
  prose,
  remark,
  scroller,
  share,
  state,
  table,
} from './kit/parts.ts'
import styles from './matrix.css' with {type: 'text'}

const LONGEST_ANSWER = 2000

type Row = SweepReport['rows'][number]

export function matrixPage(sweep: SweepReport): Page {
  const {rows, comparisons, records, spent} = sweep
  const cells = Map.groupBy(records, keyOf)
  const cellsOf = (row: Row): CellRecord[] => cells.get(keyOf(row)) ?? []
  const [passed, measured] = [sum(rows, 'passed'), sum(rows, 'measured')]
  const [telling] = comparisons.toSorted((a, b) => a.p - b.p)
  const [first] = [telling ?? [], rows.filter((row) => row.outcome !== 'PASS'), rows].flat()
  const cases = [...Map.groupBy(rows, (row) => row.case)].map(
    ([name, own]) =>
      html`<tbody><tr><th scope="rowgroup" colspan="4" class="case">${name}</th></tr>${own.map((row) => rateRow(row, cellsOf(row)))}</tbody>`,
  )
  const axis = html`<span class="axis"><span>0%</span> <span>Rate, and its 95% interval</span> <span>100%</span></span>`
  return {
    kind: 'Matrix',
    name: sweep.name,
    mark: sweep.due > 0 ? unsure('unfinished') : measured > 0 ? good('measured') : absent('unmeasured'),
    answer: answerOf(sweep, passed, measured),
    numbers: [
      [`${passed} of ${measured}`, 'measured cells pass'],
      ...(sweep.cells > measured ? [[sweep.cells - measured, 'unmeasured, so excluded'] as const] : []),
      [costOf(spent, spent), `of ${dollars(sweep.budget_usd)}`],
    ],
    figure: [
      scroller(
        'Rates',
        html`<table class="rates"><thead><tr><th scope="col">Model and plugins</th><th scope="col">Passed</th><th scope="col">${axis}</th><th scope="col">Cells</th></tr></thead>${cases}</table>`,
      ),
      note('yellow', whatIsLeft(sweep).join(' ')),
    ],
    warnings: sweep.warnings,
    sections: [
      [
        'Differences',
        comparisons.length > 0 && [
          table(
            'Differences',
            ['Arm', 'Against', 'Difference', 'Verdict'],
            comparisons.map((each) => [
              link(rowId(each), placeOf(each)),
              rivalOf(each),
              pointsOf(each),
              state((each.beyond_chance ? good : absent)(chanceOf(each))),
            ]),
          ),
          remark("By Fisher's exact test, with Holm's correction for the number of comparisons."),
        ],
      ],
    ],
    panels: [
      ...rows.map((row) => rowPanel(sweep, row, cellsOf(row))),
      ...records.map((cell) => cellPanel(sweep, cell)),
    ],
    first: first && rowId(first),
    styles,
  }
}

function answerOf({comparisons}: SweepReport, passed: number, measured: number): string {
  if (measured === 0) return 'No cell had a fair try, so there are no rates.'
  const [clearest, ...others] = comparisons.filter((each) => each.beyond_chance).toSorted((a, b) => a.p - b.p)
  const rate = `${passed} of ${count(measured, 'measured cell')} passed`
  if (clearest === undefined)
    return `${rate}${comparisons.length > 0 ? ', and no difference between arms is beyond chance' : ''}.`
  const {case: name, model, plugin_state, against, difference} = clearest
  const [arm, shared] = against.model === model ? [plugin_state, model] : [model, plugin_state]
  const gap = `${Math.round(Math.abs(difference) * 100)} points ${difference > 0 ? 'above' : 'below'}`
  const more =
    others.length > 0
      ? `, as ${others.length === 1 ? 'is 1 other difference' : `are ${others.length} other differences`}`
      : ''
  return `On ${name} (${shared}), "${arm}" is ${gap} "${rivalOf(clearest)}", which is beyond chance${more}.`
}

function rateRow(row: Row, cells: readonly CellRecord[]): Content {
  const {model, plugin_state, passed, measured, interval} = row
  const plot =
    interval &&
    html`<div class="plot" role="img" aria-label="${intervalOf(row)}" title="${intervalOf(row)}">
    <span class="interval" style="left:${share(interval[0])};right:${share(1 - interval[1])}"></span><span class="point" style="left:${share(passed / measured)}"></span></div>`
  const squares = cells.map(({label, repeat, outcome}) => {
    const {glyph, word, tone} = markOf(outcome)
    return html`<a class="${tone}" href="#${idOf('cell', label)}" title="Repeat ${repeat}: ${word}">${glyph}</a>`
  })
  return html`<tr><th scope="row">${link(rowId(row), [model, ', ', plugin_state])}<br>${state(markOf(row.outcome))}</th>
    <td class="passed">${measured > 0 && html`<b>${percent(passed / measured)}</b><br>`}<small>${passed} of ${measured}</small></td>
    <td class="rate">${plot || remark('Excluded: no cell was measured.')}</td>
    <td><div class="cells">${squares}</div><small>${tallyOf(row, cells)}</small></td></tr>`
}

function tallyOf({total}: Row, cells: readonly CellRecord[]): string {
  const tally = [...Map.groupBy(cells, ({outcome}) => outcome)].map(
    ([outcome, those]) => `${those.length} ${markOf(outcome).word}`,
  )
  return [...tally, ...(total > cells.length ? [`${total - cells.length} not run`] : [])].join(', ')
}

function rowPanel({comparisons, spent}: SweepReport, row: Row, cells: readonly CellRecord[]): Panel {
  const own = comparisons.filter((each) => keyOf(each) === keyOf(row))
  return {
    id: rowId(row),
    kind: 'Arm',
    title: placeOf(row),
    mark: markOf(row.outcome),
    body: [
      facts({
        Passed: `${row.passed} of ${row.measured} measured`,
        '95% interval': intervalOf(row),
        Cost: costOf({usd: row.cost_usd}, spent),
      }),
      part(
        'Against others',
        list(own.map((each) => html`<b>${pointsOf(each)}</b> against ${rivalOf(each)}: ${chanceOf(each)}`)),
      ),
      part(
        'Why cells did not pass',
        list(
          row.reasons.map(({outcome, cells, reason}) => [state(markOf(outcome)), ` × ${cells}`, prose(reason, 600)]),
        ),
      ),
      part(
        'Cells',
        list(
          cells.map(({label, repeat, outcome}) => [
            link(idOf('cell', label), `Repeat ${repeat}`),
            ' ',
            state(markOf(outcome)),
          ]),
        ),
      ),
    ],
  }
}

function cellPanel({spent}: SweepReport, cell: CellRecord): Panel {
  const mark = markOf(cell.outcome)
  return {
    id: idOf('cell', cell.label),
    kind: `Cell, repeat ${cell.repeat}`,
    title: placeOf(cell),
    mark,
    body: [
      note(mark.tone, cell.unmeasured_reason ?? cell.fail_reason),
      facts({
        Plugins: cell.plugins_loaded.join(', ') || 'none loaded',
        Skills: cell.skills_fired.join(', ') || 'none fired',
        Tools: cell.tools_used.join(', '),
        Denied: list([...cell.hook_denials.map(({tool, reason}) => `${tool}: ${reason}`), ...cell.mode_denials]),
        Changed: codes(cell.changed.slice(0, 50)),
        Time: duration(cell.duration_s * 1000),
        Cost: cell.cost_usd !== null && costOf({usd: cell.cost_usd}, spent),
        Exit: cell.exit,
      }),
      part(
        'Checks',
        list(cell.checks.map(({command, exit, tail}) => [code(command), ` exited ${exit}`, output(tail)])),
      ),
      part('Its answer', prose(cell.final_text, LONGEST_ANSWER)),
    ],
  }
}

function markOf(outcome: Row['outcome']): Mark {
  return {...outcomeMark(outcome), word: outcome.toLowerCase().replace('_', ' ')}
}

function intervalOf({interval}: Row): string | undefined {
  return interval?.map(percent).join(' to ')
}

function rowId(place: Pick<Row, 'case' | 'model' | 'plugin_state'>): string {
  return idOf('arm', place.case, place.model, place.plugin_state)
}

function sum(rows: readonly Row[], key: 'passed' | 'measured'): number {
  return rows.reduce((total, row) => total + row[key], 0)
}
