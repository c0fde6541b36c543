import type {Board, GapRow, WireRow} from '../../engine/andon/board/board.ts'
import {clip, count} from '../../engine/words.ts'
import {absent, bad, good, type Mark, show, unsure} from '../marks.ts'
import {fitToTerminal, oneLine, paint, table, warningLine, wrapToTerminal} from '../text.ts'

const MOST_ROWS = 15

export const WIRE_MARKS = {
  green: good('green'),
  red: bad('red'),
  unknown: unsure('unknown'),
  'no-evidence': absent('no evidence yet'),
}
export const DECIDED = {override: 'overridden', defer: 'deferred', open: 'opened', settle: 'settled'}

export function renderBoard(board: Board): string {
  const warnings = board.warnings.map(warningLine)
  if (board.neverRun) {
    const start = ['To see what it would find, run: werk andon preflight', `To start, run: ${board.next}`]
    return [board.summary, ...warnings, ...start].join('\n')
  }
  const {stops, openGaps, holds, decisions} = board
  const sections = [
    [summaryLine(board), ...warnings],
    section('Stream', streamRows(board), Number.POSITIVE_INFINITY),
    section(`Open gaps: ${openGaps.length} (${tallied(board.gapsByKind)})`, gapRows(board)),
    section(
      'Holds, which nobody can override',
      holds.map(({wire, slug}) => [wire, `evidence/${slug}`].map(oneLine)),
    ),
    section('Also stopping the line', stopRows(stops.slice(1))),
    section(
      'Decided by a person',
      decisions.map(({kind, target, by, reason, until, files}) => {
        const details = [Array.isArray(files) && files.join(', '), until && `until ${until}`, `${by}: ${reason}`]
        return [DECIDED[kind], target, details.filter(Boolean).join('; ')].map(oneLine)
      }),
    ),
    table(figures(board), '').map(fitToTerminal),
    nextLine(board.next),
  ]
  return sections.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n')
}

export function summaryLine({summary, stops}: Pick<Board, 'summary' | 'stops'>): string {
  return paint(stops.length > 0 ? 'red' : 'bold', wrapToTerminal(oneLine(summary)))
}

export function nextLine(next: string | null): string[] {
  return next === null ? [] : [`Next: ${paint('cyan', oneLine(next))}`]
}

export function wireMark({status, stale, overridden, reopened}: WireRow): Mark {
  const states = [stale && 'stale', overridden && 'overridden', reopened > 0 && `reopened ${reopened}x`]
  const mark =
    stale && status === 'green' ? {...WIRE_MARKS.green, glyph: '~', tone: 'yellow' as const} : WIRE_MARKS[status]
  return {...mark, word: [mark.word, ...states.filter(Boolean)].join(', ')}
}

export function wireRow(row: WireRow): string[] {
  const {wire, why, evidence} = row
  const how = [evidence?.strategy, evidence?.tier && `Tier ${evidence.tier}`].filter(Boolean).join(', ')
  const detail = evidence === null ? '' : why ? `${evidence.slug} ${why}` : `${how && `${how}: `}${evidence.title}`
  return [oneLine(wire), show(wireMark(row)), oneLine(detail)]
}

/** A lone stage has no wire to stand for it. */
function streamRows({stages, wires}: Board): string[][] {
  return wires.length === 0 ? stages.map((stage) => [oneLine(stage), 'has no wire']) : wires.map(wireRow)
}

/** In the order of the stream. The cursor's gap is marked, and is never among those that are left out. */
function gapRows({openGaps, stages, cursor}: Board): string[][] {
  const isNext = ({stage, slug}: GapRow): boolean => cursor === `${stage}::${slug}`
  const positions = new Map(stages.map((stage, at) => [stage, at]))
  const position = (gap: GapRow): number =>
    openGaps.length > MOST_ROWS && isNext(gap) ? -2 : (positions.get(gap.stage ?? '') ?? -1)
  return openGaps
    .toSorted((a, b) => position(a) - position(b))
    .map((gap, at) => {
      if (at >= MOST_ROWS) return []
      const radius = gap.deferred ? 'deferred' : (gap.blastRadius ?? 'not rated')
      return [`${isNext(gap) ? '›' : ' '} ${clip(oneLine(gap.slug), 70)}`, gap.kind ?? '', radius, oneLine(gap.title)]
    })
}

/** The gaps are listed above with their radius, so several make one row. */
function stopRows(stops: Board['stops']): string[][] {
  const wide = stops.filter(({kind}) => kind === 'radius')
  const rows = stops.flatMap(({kind, target, why}) => (kind === 'radius' && wide.length > 1 ? [] : [[target, why]]))
  if (wide.length > 1) rows.push([count(wide.length, 'gap'), 'their blast radius is not authorized'])
  return rows.map((row) => row.map(oneLine))
}

function figures({cursor, constraint, counters, strategyMix}: Board): string[][] {
  const {cycle, passInCycle, passes, cyclesConverged, retired} = counters
  const totals = `${count(passes, 'pass')} in all, ${count(cyclesConverged, 'cycle')} converged`
  return [
    ['Cursor', oneLine(cursor ?? '')],
    ['Constraint', oneLine(constraint)],
    ['Cycle', `${cycle}, after pass ${passInCycle}; ${totals}${retired > 0 ? `, ${retired} retired` : ''}`],
    ['Strategies', tallied(strategyMix, (key, amount) => `${key} ×${amount}`)],
  ]
}

function section(title: string, rows: readonly (readonly string[])[], most = MOST_ROWS): string[] {
  if (rows.length === 0) return []
  const rest = rows.length > most ? [`  and ${rows.length - most} more; --json lists them all`] : []
  return [paint('bold', title), ...table(rows.slice(0, most)).map(fitToTerminal), ...rest]
}

function tallied(
  counts: Readonly<Record<string, number>>,
  word = (key: string, amount: number): string => `${amount} ${key}`,
): string {
  const parts = Object.entries(counts).flatMap(([key, amount]) => (amount > 0 ? word(key, amount) : []))
  return parts.join(', ') || 'none'
}
