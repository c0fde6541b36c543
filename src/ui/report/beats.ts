// The beats report: what is held back, by which beat, and who can lift it.

import type {BeatsReport, Marker} from '../../engine/takt/report.ts'
import type {BeatStatus} from '../../engine/takt/status.ts'
import {count, plural, someOf} from '../../engine/words.ts'
import {absent, bad, good, type Mark, unsure} from '../marks.ts'
import styles from './beats.css' with {type: 'text'}
import {type Content, html, idOf} from './kit/html.ts'
import type {Page, Panel} from './kit/page.ts'
import {
  card,
  code,
  codes,
  command,
  facts,
  graph,
  link,
  list,
  note,
  nothing,
  part,
  prose,
  remark,
  state,
  table,
  type Wire,
} from './kit/parts.ts'

const BEAT_MARKS = {blocked: bad('blocked'), satisfied: good('satisfied'), 'not-in-force': absent('not in force')}
const CALLS = {paths: 'Writes', skills: 'Dispatches', commands: 'Commands'} as const

/** Beats in different files may share an id, so a beat is known by its place. */
type Placed = BeatStatus & {readonly at: number}

export function beatsPage(report: BeatsReport): Page {
  const beats = report.beats.map((beat, at): Placed => ({...beat, at}))
  const blocked = beats.filter(({state}) => state === 'blocked')
  const missing = report.markers.filter(({exists}) => !exists)
  return {
    kind: 'Beats',
    name: someOf(report.files, 2) || 'no declaration',
    ...answerOf(report, blocked),
    numbers:
      beats.length === 0
        ? []
        : [
            [blocked.length, 'blocked'],
            [beats.filter(({state}) => state === 'satisfied').length, 'satisfied'],
            [beats.filter(({state}) => state === 'not-in-force').length, 'not in force'],
            [`${missing.length} of ${report.markers.length}`, 'markers missing'],
          ],
    figure: beats.length === 0 ? noBeats(report) : figure(report, beats),
    sections: [
      [
        'Asked for by plugins, and not enforced',
        table(
          'Not enforced',
          ['Requirement', 'State', 'Why'],
          report.unenforced.map((each) => [
            each.id,
            state((each.state === 'refused' ? bad : absent)(each.state)),
            each.why,
          ]),
        ),
      ],
      [
        'Every beat',
        table(
          'Beats',
          ['Beat', 'State', 'Marker', 'Reason'],
          beats.map((beat) => [beatLink(beat), state(BEAT_MARKS[beat.state]), code(beat.marker), beat.reason]),
        ),
      ],
    ],
    panels: [
      ...report.markers.map((marker, at) => markerPanel(marker, at, beats)),
      ...beats.map((beat) => beatPanel(report, beat)),
    ],
    first: beats.length > 0 ? idOf('beat', blocked[0]?.at ?? 0) : undefined,
    styles,
  }
}

function answerOf({beats, pausedUntil}: BeatsReport, blocked: readonly Placed[]): {mark: Mark; answer: string} {
  if (beats.length === 0)
    return {mark: absent('no beats'), answer: 'No beats are declared, so takt holds nothing back.'}
  if (pausedUntil !== null)
    return {mark: unsure('paused'), answer: `The guards are paused until ${pausedUntil}, so nothing is held back.`}
  if (blocked.length === 0) return {mark: good('clear'), answer: 'No beat is blocked, so takt holds nothing back now.'}
  const calls = someOf(
    [...new Set(blocked.flatMap(({paths, skills, commands}) => [...commands, ...skills, ...paths]))],
    3,
  )
  const amount = `${blocked.length} of ${count(beats.length, 'beat')} ${plural(blocked.length, 'is', 'are')} blocked`
  return {mark: bad('blocked'), answer: `${amount}, holding back ${calls}.`}
}

function noBeats({files}: BeatsReport): Content {
  return nothing(
    'No beats: that is a result, not an omission',
    files.length === 0 ? ['There is no ', code('.claude/takt.local.md'), ' here.'] : [codes(files), ' declares none.'],
    ['takt enforces only an order that somebody wrote down. For an example, run ', command('werk takt check --help')],
  )
}

/** One row for each marker, those that hold something back first. */
function figure({markers, pausedUntil}: BeatsReport, beats: readonly Placed[]): Content {
  const rows = markers
    .map((marker, at) => ({marker, id: idOf('marker', at), own: beatsOf(marker, beats)}))
    .toSorted((a, b) => Number(b.own.some(isBlocked)) - Number(a.own.some(isBlocked)))
  const wires = rows.flatMap(({id, own}) =>
    own.map((beat): Wire => [id, idOf('beat', beat.at), BEAT_MARKS[beat.state].tone]),
  )
  const body = rows.map(
    ({marker, id, own}) => html`<div class="marker">
      ${card({id, title: marker.path, mark: markerMark(marker), detail: marker.producer, style: marker.exists ? undefined : 'dashed'})}
      <div>${own.map((beat) => beatRow(beat, pausedUntil !== null))}</div></div>`,
  )
  const heads = html`<p class="heads"><span>Marker, and what produces it</span> <span>Beat</span> <span>Gated calls</span></p>`
  return graph('right', wires, [heads, body])
}

function beatRow(beat: Placed, isPaused: boolean): Content {
  const mark = BEAT_MARKS[beat.state]
  const isDenied = isBlocked(beat) && !isPaused
  const calls = Object.entries(CALLS).map(([key, name]) => {
    const patterns = beat[key as keyof typeof CALLS]
    return (
      patterns.length > 0 &&
      html`<p><small>${name}</small> ${codes(patterns.slice(0, 6))}${patterns.length > 6 && ` and ${patterns.length - 6} more`}</p>`
    )
  })
  return html`<div class="beat ${mark.tone}">${card({id: idOf('beat', beat.at), title: beat.id, mark, style: isBlocked(beat) ? 'loud' : undefined})}
    <div class="calls">${calls}${state(isDenied ? bad('denied') : {...good('not held back'), tone: mark.tone === 'green' ? 'green' : 'dim'})}</div></div>`
}

function markerPanel(marker: Marker, at: number, beats: readonly Placed[]): Panel {
  return {
    id: idOf('marker', at),
    kind: 'Marker',
    title: marker.path,
    mark: markerMark(marker),
    body: [
      part('What produces it', prose(marker.producer)),
      part(
        'Required by',
        list(beatsOf(marker, beats).map((beat) => [beatLink(beat), ' ', state(BEAT_MARKS[beat.state])])),
      ),
    ],
  }
}

function beatPanel({markers}: BeatsReport, beat: Placed): Panel {
  const {at, when, proof} = beat
  const mark = BEAT_MARKS[beat.state]
  return {
    id: idOf('beat', at),
    kind: 'Beat',
    title: beat.id,
    mark,
    body: [
      'cause' in beat && note(mark.tone, beat.cause),
      part('Why it is there', prose(beat.reason)),
      part('The way out', prose(beat.next)),
      part(
        'What it requires',
        facts({
          Marker: link(
            idOf(
              'marker',
              markers.findIndex((marker) => marker.beats.includes(at)),
            ),
            beat.marker,
          ),
          As: {any: 'a file or a folder', file: 'a file', dir: 'a folder'}[beat.requireKind],
          Proof: proof && code(proof),
          'Only when': when && [code(when.path), ' has ', code(JSON.stringify(when.equals))],
        }),
      ),
      part(
        'What it gates',
        facts({
          Writes: codes(beat.paths),
          Dispatches: codes(beat.skills),
          Commands: codes(beat.commands),
          Tools: beat.tools.join(', '),
        }),
      ),
      remark(['Declared in ', code(beat.file)]),
    ],
  }
}

function beatsOf(marker: Marker, beats: readonly Placed[]): Placed[] {
  return marker.beats.flatMap((at) => beats[at] ?? [])
}

function isBlocked({state}: BeatStatus): boolean {
  return state === 'blocked'
}

function markerMark({exists}: Marker): Mark {
  return exists ? good('exists') : bad('missing')
}

function beatLink({at, id}: Placed): Content {
  return link(idOf('beat', at), id)
}
