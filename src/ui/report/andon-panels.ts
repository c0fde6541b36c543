// The details of a ledger's stages, wires, evidence and gaps.
import type {BoardReport, GapReport} from '../../engine/andon/board/report.ts'
import type {Evidence} from '../../engine/ledger/docs.ts'
import {WIRE_MARKS, wireMark} from '../andon/board.ts'
import {absent, bad, good, type Mark, unsure} from '../marks.ts'
import {type Content, html, idOf} from './kit/html.ts'
import type {Panel} from './kit/page.ts'
import {advice, code, codes, facts, link, list, note, part, prose, remark, state} from './kit/parts.ts'

/** Of a closed gap, and of evidence that decides nothing. The rest is in its file. */
const LONGEST_PAST_PROSE = 600
const MOST_LISTED = 100

export function panelsOf(board: BoardReport): Panel[] {
  const {stream, wires, evidence, gaps, stops} = board
  const stopsBy = {target: Map.groupBy(stops, ({target}) => target), doc: Map.groupBy(stops, ({doc}) => doc)}
  const stopNotes = (those: BoardReport['stops'] = []): Content =>
    those.map(({why, remedy}) => [note('red', html`<b>It stops the line:</b> ${why}.`), advice(remedy)])
  const gapsOf = Map.groupBy(
    gaps.filter(({isOpen}) => isOpen),
    ({stage}) => stage,
  )
  const evidenceOf = Map.groupBy(evidence, ({wire}) => wire)
  const deciding = new Set(wires.map((row) => row.evidence?.slug))
  const slugs = new Set(evidence.map(({slug}) => slug))
  const evidenceLink = (slug: string | undefined): Content =>
    slug && (slugs.has(slug) ? link(idOf('evidence', slug), slug) : slug)

  return [
    ...stream.map(({title, description, body, paths, confidence}, at) => ({
      id: idOf('stage', at),
      kind: `Stage ${at + 1} of ${stream.length}`,
      title,
      body: [
        prose(description),
        facts({Files: codes(paths), Confidence: confidence}),
        part(
          'Open gaps',
          some(gapsOf.get(title), (gap) => [link(idOf('gap', gap.slug), gap.title), ' ', state(gapMark(gap))]),
        ),
        part('From the ledger', prose(body)),
      ],
    })),
    ...wires.map((row) => ({
      id: idOf('wire', row.wire),
      kind: 'Wire',
      title: row.wire,
      mark: wireMark(row),
      body: [
        stopNotes(stopsBy.target.get(row.wire)),
        row.status === 'no-evidence' &&
          remark('Nobody has tried to prove it. That differs from unknown, where a try showed nothing.'),
        row.why && note('yellow', `Its evidence ${row.why}.`),
        row.stale && note('yellow', 'Its stages have changed since it was measured.'),
        facts({'Decided by': evidenceLink(row.evidence?.slug)}),
        part(
          'Evidence, newest first',
          some(evidenceOf.get(row.wire), (doc) => [
            link(idOf('evidence', doc.slug), doc.title),
            ' ',
            state(evidenceMark(doc)),
          ]),
        ),
      ],
    })),
    ...evidence.map((doc) => ({
      id: idOf('evidence', doc.slug),
      kind: 'Evidence',
      title: doc.title,
      mark: evidenceMark(doc),
      body: [
        stopNotes(stopsBy.doc.get(`evidence/${doc.slug}`)),
        facts({
          Wire: doc.wire && link(idOf('wire', doc.wire), doc.wire),
          How: howOf(doc),
          Date: dayOf(doc),
          'Measured on': doc.measuredAgainst,
          'Valid until': doc.validUntil,
          'Superseded by': evidenceLink(doc.supersededBy),
          File: code(`evidence/${doc.slug}.md`),
        }),
        part('What it says', prose(doc.body, deciding.has(doc.slug) ? undefined : LONGEST_PAST_PROSE)),
      ],
    })),
    ...gaps.map((gap) => ({
      id: idOf('gap', gap.slug),
      kind: 'Gap',
      title: gap.title,
      mark: gapMark(gap),
      body: [
        stopNotes(stopsBy.doc.get(`gaps/${gap.slug}`)),
        facts({
          Stage: gap.stage,
          Kind: gap.kind,
          'Blast radius': gap.radius,
          Constraint: gap.onConstraint && 'it is on it',
          'Resolved by': evidenceLink(gap.resolvedBy),
          File: code(`gaps/${gap.slug}.md`),
        }),
        prose(gap.body, gap.isOpen ? undefined : LONGEST_PAST_PROSE),
        gap.isOpen && part('Proposal', list(Object.entries(gap.proposal ?? {}).map(proposalRow))),
      ],
    })),
  ]
}

export function evidenceMark({verdict}: Evidence): Mark {
  return verdict === undefined ? unsure('no verdict') : WIRE_MARKS[verdict]
}

export function gapMark({isOpen, isDeferred, stopsLine, radius}: GapReport): Mark {
  if (!isOpen) return good('closed')
  if (isDeferred) return absent('deferred')
  const word = radius ?? 'not rated'
  return stopsLine ? bad(word) : {glyph: '○', word, tone: 'dim'}
}

export function howOf({strategy, tier}: Evidence): string {
  return [strategy && `strategy ${strategy}`, tier && `Tier ${tier}`].filter(Boolean).join(', ')
}

export function dayOf({time}: Evidence): string | undefined {
  return time === undefined ? undefined : new Date(time).toISOString().slice(0, 10)
}

/** The panel of `gaps/<slug>` or `evidence/<slug>`. The log has none. */
export function panelOfDoc(doc: string): string | undefined {
  const [, folder, slug = ''] = /^(gaps|evidence)\/(.*)/s.exec(doc) ?? []
  return folder && idOf(folder === 'gaps' ? 'gap' : 'evidence', slug)
}

export function docLink(doc: string, target: string): Content {
  return link(panelOfDoc(doc) ?? idOf('wire', target), target)
}

function some<T>(items: readonly T[] = [], show: (item: T) => Content): Content {
  const rest = items.length - MOST_LISTED
  return [
    list(items.slice(0, MOST_LISTED).map(show)),
    rest > 0 && remark(`The table on the page has the other ${rest}.`),
  ]
}

function proposalRow([key, value]: readonly [string, unknown]): Content {
  const lines = [value ?? []].flat().map((each) => (typeof each === 'string' ? each : JSON.stringify(each)))
  return lines.length > 0 && html`<small>${key.replaceAll('_', ' ')}</small>${lines.map((line) => prose(line))}`
}
