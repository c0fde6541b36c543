// The andon board: where the line is stopped, and why.

import type {WireRow} from '../../engine/andon/board/board.ts'
import type {BoardReport, GapReport} from '../../engine/andon/board/report.ts'
import type {Evidence} from '../../engine/ledger/docs.ts'
import {count, plural} from '../../engine/words.ts'
import {DECIDED, wireMark} from '../andon/board.ts'
import {absent, bad, good, type Mark, unsure} from '../marks.ts'
import styles from './andon.css' with {type: 'text'}
import {dayOf, docLink, evidenceMark, gapMark, howOf, panelOfDoc, panelsOf} from './andon-panels.ts'
import {type Content, html, idOf} from './kit/html.ts'
import type {Page} from './kit/page.ts'
import {badge, card, code, command, facts, link, nothing, scroller, state, table} from './kit/parts.ts'

const MOST_EVIDENCE = 2
const MOST_GAPS = 3
/** A longer stream is drawn from top to bottom. */
const MOST_STAGES_ACROSS = 6

export function andonPage(board: BoardReport): Page {
  const {stops, wires, openGaps, holds, counters, neverRun} = board
  const proven = wires.filter(({status, stale}) => status === 'green' && !stale)
  const [stop] = stops
  return {
    kind: 'Andon board',
    name: board.ledger,
    mark: markOf(board),
    answer: board.summary,
    numbers: neverRun
      ? []
      : [
          [`${proven.length} of ${wires.length}`, 'wires proven'],
          [openGaps.length, plural(openGaps.length, 'open gap')],
          [holds.length, plural(holds.length, 'hold')],
          [counters.cyclesConverged, plural(counters.cyclesConverged, 'cycle converged', 'cycles converged')],
        ],
    figure:
      board.stream.length > 0
        ? stream(board)
        : nothing('There is no stream yet', ['To see what andon would find, run ', command('werk andon preflight')]),
    warnings: board.warnings,
    next: board.next,
    sections: neverRun ? [] : sectionsOf(board),
    panels: panelsOf(board),
    first: stop && (panelOfDoc(stop.doc) ?? idOf('wire', stop.target)),
    styles,
  }
}

function markOf({neverRun, stops, cursor}: BoardReport): Mark {
  if (neverRun) return absent('never run')
  if (stops.length > 0) return bad('stopped')
  return cursor === 'converged' ? good('clear') : {glyph: '▸', word: 'running', tone: 'cyan'}
}

function stream(board: BoardReport): Content {
  const gapsOf = Map.groupBy(
    board.gaps.filter(({isOpen}) => isOpen),
    ({stage}) => stage,
  )
  const evidenceOf = Map.groupBy(board.evidence, ({wire}) => wire)
  const rows = new Map(board.wires.map((row) => [row.wire, row]))
  const stopped = new Set(board.stops.flatMap(({target, doc}) => [target, doc]))
  const cursor = board.cursor?.split('::')[0]

  const columns = board.stream.map(({title, wire}, at) => {
    const id = idOf('stage', at)
    const row = rows.get(wire ?? '')
    const gaps = gapsOf.get(title) ?? []
    const gapCard = (gap: GapReport): Content =>
      card({id: idOf('gap', gap.slug), title: gap.title, mark: gapMark(gap), detail: gap.kind})
    return html`<li style="--at:${at}">
      <div class="stage">${card({id, title, tags: title === cursor ? [{glyph: '▸', word: 'cursor', tone: 'cyan'}] : []})}</div>
      ${chips('gaps', id, gaps.slice(0, MOST_GAPS).map(gapCard), gaps.length)}
      ${row && wireOf(row, evidenceOf.get(row.wire) ?? [], stopped)}</li>`
  })
  const {length} = columns
  return scroller(
    'The stream',
    html`<ol class="stream${length <= MOST_STAGES_ACROSS && ' across'}" style="--stages:${length}">${columns}</ol>`,
  )
}

function wireOf(row: WireRow, evidence: readonly Evidence[], stopped: ReadonlySet<string>): Content {
  const id = idOf('wire', row.wire)
  const mark = wireMark(row)
  const decides = ({slug}: Evidence): number => Number(slug === row.evidence?.slug)
  const cards = evidence
    .toSorted((a, b) => decides(b) - decides(a))
    .slice(0, MOST_EVIDENCE)
    .map((doc) =>
      card({
        id: idOf('evidence', doc.slug),
        title: doc.title,
        detail: howOf(doc),
        mark: decides(doc)
          ? evidenceMark(doc)
          : {...evidenceMark(doc), word: `${evidenceMark(doc).word}, not deciding`, tone: 'dim'},
        style: stopped.has(`evidence/${doc.slug}`) ? 'loud' : undefined,
      }),
    )
  return html`<div class="wire ${mark.tone} ${row.status}"><a href="#${id}" aria-label="${row.wire}: ${mark.word}${stopped.has(row.wire) && ', stops the line'}">
    ${badge(mark)} ${stopped.has(row.wire) && html`<b class="stop">stops the line</b>`}</a></div>
    ${chips('evidence', id, cards, evidence.length)}`
}

/** Those that do not fit are in the panel of what they hang under. */
function chips(kind: 'gaps' | 'evidence', owner: string, cards: readonly Content[], total: number): Content {
  const heading = kind === 'gaps' ? count(total, 'open gap') : 'Evidence'
  const more = total > cards.length && link(owner, `and ${total - cards.length} more`)
  return total > 0 && html`<div class="chips ${kind}"><small>${heading}</small>${cards}${more}</div>`
}

function sectionsOf(board: BoardReport): NonNullable<Page['sections']> {
  const {stops, wires, gaps, evidence, decisions, counters} = board
  const gapRows = (isOpen: boolean): Content[][] =>
    gaps
      .filter((gap) => gap.isOpen === isOpen)
      .map((gap) => [link(idOf('gap', gap.slug), gap.title), gap.stage, gap.kind, state(gapMark(gap))])
  const mix = Object.entries(board.strategyMix).flatMap(([key, amount]) => (amount > 0 ? `${key} ×${amount}` : []))
  return [
    [
      'What stops the line',
      table(
        'Stops',
        ['Where', 'Why'],
        stops.map(({target, doc, why}) => [docLink(doc, target), why]),
      ),
    ],
    [
      'Wires',
      table(
        'Wires',
        ['Wire', 'State', 'Decided by'],
        wires.map((row) => [
          link(idOf('wire', row.wire), row.wire),
          state(wireMark(row)),
          row.evidence && [
            link(idOf('evidence', row.evidence.slug), row.evidence.title),
            row.why && `, which ${row.why}`,
          ],
        ]),
      ),
    ],
    ['Open gaps', table('Open gaps', ['Gap', 'Stage', 'Kind', 'Blast radius'], gapRows(true))],
    [
      'Decided by a person',
      table(
        'Decisions',
        ['Decision', 'About', 'By', 'Reason', 'Until'],
        decisions.map(({kind, target, by, reason, until}) => [
          state(unsure(DECIDED[kind])),
          code(target),
          ...[by, reason, until].map((each) => String(each ?? '')),
        ]),
      ),
    ],
    [
      'Evidence',
      table(
        'Evidence',
        ['Evidence', 'Wire', 'Verdict', 'How', 'Date'],
        evidence.map((doc) => [
          link(idOf('evidence', doc.slug), doc.title),
          doc.wire,
          state(evidenceMark(doc)),
          howOf(doc),
          dayOf(doc),
        ]),
      ),
    ],
    ['Closed gaps', table('Closed gaps', ['Gap', 'Stage', 'Kind', 'State'], gapRows(false))],
    [
      'The loop',
      facts({
        Cursor: board.cursor,
        Constraint: board.constraint,
        Cycle: `${counters.cycle}, after pass ${counters.passInCycle}; ${count(counters.passes, 'pass')} in all`,
        Retired: counters.retired > 0 && count(counters.retired, 'doc'),
        Strategies: mix.join(', '),
      }),
    ],
  ]
}
