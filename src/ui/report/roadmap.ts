// The roadmap report: how far the work is, what is next, and how the plan has moved.

import type {Difference} from '../../engine/roadmap/plans/compare.ts'
import {type Node, titleOf} from '../../engine/roadmap/tree/node.ts'
import type {Card} from '../../engine/roadmap/view/board.ts'
import type {RoadmapReport} from '../../engine/roadmap/view/report.ts'
import {clip, count, plural} from '../../engine/words.ts'
import {absent, good, type Mark, unsure} from '../marks.ts'
import {commandFor} from '../roadmap/board.ts'
import {type Content, html, idOf} from './kit/html.ts'
import type {Page} from './kit/page.ts'
import {
  card,
  graph,
  link,
  list,
  nothing,
  output,
  prose,
  remark,
  share,
  state,
  switcher,
  table,
  view,
  type Wire,
} from './kit/parts.ts'
import styles from './roadmap.css' with {type: 'text'}
import {CHANGE_MARKS, fieldChanges, nodePanel, type Seen} from './roadmap-panel.ts'
import {firstSentence} from './words.ts'

const MOST_CARDS = 40
const IN_FLIGHT: Mark = {glyph: '▸', word: 'in flight', tone: 'cyan'}
const COLUMNS = {needsYou: 'Needs you', inFlight: 'In flight', upNext: 'Up next', done: 'Done'} as const

export function roadmapPage(roadmap: RoadmapReport): Page {
  const {roots, next, needsYou, differences, recalibrations} = roadmap
  const seen = seenIn(roadmap)
  const [done, steps] = [
    roots.reduce((sum, root) => sum + root.done, 0),
    roots.reduce((sum, root) => sum + root.steps, 0),
  ]
  const [only] = roots.length === 1 ? roots : []
  const nodeLink = (id: string): Content => (seen.has(id) ? link(idOf('node', id), id) : id)
  const changeRow = ({id, title, change, fields}: Difference): Content[] => [
    nodeLink(id),
    state(CHANGE_MARKS[change]),
    [clip(title, 200), fieldChanges(fields)],
  ]
  const first = next.node?.id ?? roots[0]?.id
  return {
    kind: 'Roadmap',
    name: only?.id ?? count(roots.length, 'plan'),
    ...answerOf(roadmap, `${done} of ${count(steps, 'step')} ${plural(done, 'is', 'are')} done`),
    numbers: [
      [needsYou.length, plural(needsYou.length, 'needs you', 'need you')],
      [roadmap.inFlight.length, 'in flight'],
      [roadmap.upNext.length, 'up next'],
      [differences.length, `${plural(differences.length, 'change')} since the proposal`],
    ],
    figure:
      roots.length === 0
        ? nothing('The roadmap has no plan yet')
        : switcher(
            'Show',
            [
              ['tree', 'Tree'],
              ['board', 'Board'],
            ],
            [
              view(
                ['tree'],
                roots.map((root) => tree(root, seen)),
              ),
              view(['board'], board(roadmap, seen)),
            ],
          ),
    next: next.decision === 'decide' ? 'werk roadmap next' : commandFor(next),
    warnings: roadmap.warnings,
    sections: [
      [
        'What changed since the proposal',
        table('Changes', ['Node', 'Change', 'What'], differences.map(changeRow)) ??
          (roadmap.warnings.length === 0 && remark('Nothing: the plan is as it was accepted.')),
      ],
      [
        'Recalibrations',
        list(
          recalibrations.map(({root, node, summary, changes}) => [
            html`<b>${node ? ['After ', nodeLink(node)] : ['In ', nodeLink(root)]}</b>`,
            prose(summary),
            output(changes.join('\n')),
          ]),
        ),
      ],
    ],
    panels: [...seen.values()].map((each) =>
      nodePanel(each, nodeLink, each.node.id === next.node?.id ? next.options : undefined),
    ),
    first: first && idOf('node', first),
    styles,
  }
}

function answerOf({next}: RoadmapReport, progress: string): {readonly mark: Mark; readonly answer: string} {
  const {decision, node, reason} = next
  const why = firstSentence(node && reason.startsWith(`${node.id}: `) ? reason.slice(node.id.length + 2) : reason)
  const answers: Record<typeof decision, readonly [Mark, string]> = {
    continue: [{...IN_FLIGHT, word: 'under way'}, `${node?.id} is next`],
    wait: [IN_FLIGHT, node ? `${node.id} is in flight` : why],
    recalibrate: [unsure('to recalibrate'), `a recalibration is due after ${node?.id}`],
    decide: [unsure('needs you'), node ? `${node.id} needs you: ${why}` : why],
    finished: [good('finished'), 'nothing is left to do'],
  }
  const [mark, then] = answers[decision]
  return {mark, answer: `${progress}, and ${then}.`}
}

function seenIn(roadmap: RoadmapReport): Map<string, Seen> {
  const {nodes, needsYou, inFlight, upNext, done, next} = roadmap
  const idsOf = (cards: readonly Card[]): Set<string> => new Set(cards.map(({id}) => id))
  const [needing, flying, queued] = [idsOf(needsYou), idsOf(inFlight), idsOf(upNext)]
  const reasons = new Map([needsYou, inFlight, upNext, done].flat().map(({id, reason}) => [id, reason]))
  const differences = new Map(roadmap.differences.map((each) => [each.id, each]))
  const children = Map.groupBy(nodes, ({parent}) => parent?.toLowerCase())
  const markOf = ({id, status}: Node): Mark => {
    if (flying.has(id)) return IN_FLIGHT
    if (needing.has(id)) return unsure(status === 'active' ? 'needs you' : `${status}, needs you`)
    if (status === 'done') return good(status)
    if (status === 'dropped') return absent(status)
    if (id === next.node?.id) return {...IN_FLIGHT, word: 'next'}
    return {glyph: '○', word: queued.has(id) ? 'to do' : 'open', tone: 'dim'}
  }
  return new Map(
    nodes.map((node) => [
      node.id,
      {
        node,
        mark: markOf(node),
        reason: reasons.get(node.id),
        difference: differences.get(node.id),
        children: children.get(node.id.toLowerCase()) ?? [],
      },
    ]),
  )
}

function tree({id, title, done, steps}: RoadmapReport['roots'][number], seen: ReadonlyMap<string, Seen>): Content {
  const childrenOf = (parent: string): Seen[] =>
    seen.get(parent)?.children.flatMap((child) => seen.get(child.id) ?? []) ?? []
  const phases = childrenOf(id)
  const wires = phases.flatMap(({node}) =>
    node.dependsOn.map((before): Wire => [idOf('node', before), idOf('node', node.id)]),
  )
  const rows = phases.map((phase) => {
    const own = childrenOf(phase.node.id)
    return html`<div class="phase">${nodeCard(phase)}${own.length > 0 && html`<div class="steps">${own.map((step) => nodeCard(step))}</div>`}</div>`
  })
  const head = html`<div class="root"><h2>${link(idOf('node', id), clip(title, 200))}</h2>
    <small>${done} of ${count(steps, 'step')} done</small><span class="progress"><span style="width:${share(done / Math.max(steps, 1))}"></span></span></div>`
  return graph('down', wires, [head, rows])
}

function board(roadmap: RoadmapReport, seen: ReadonlyMap<string, Seen>): Content {
  const columns = Object.entries(COLUMNS).map(([key, name]) => {
    const cards = roadmap[key as keyof typeof COLUMNS]
    const shown = cards.slice(0, MOST_CARDS).flatMap(({id}) => seen.get(id) ?? [])
    return html`<div><h2>${name} <small>${cards.length}</small></h2>${shown.map((each) => nodeCard(each, each.reason))}
      ${cards.length > MOST_CARDS && remark(`The tree has the other ${cards.length - MOST_CARDS}.`)}</div>`
  })
  return html`<div class="board">${columns}</div>`
}

function nodeCard({node, mark, difference}: Seen, reason?: string): Content {
  const isDropped = node.status === 'dropped'
  return card({
    id: idOf('node', node.id),
    title: `${node.id} · ${titleOf(node)}`,
    detail: reason,
    mark,
    tags: difference && !isDropped ? [CHANGE_MARKS[difference.change]] : [],
    style: isDropped ? 'dashed' : ['yellow', 'cyan'].includes(mark.tone) ? 'loud' : undefined,
  })
}
