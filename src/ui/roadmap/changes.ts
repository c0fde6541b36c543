// What a command did to the tree, and how two plans differ.
import type {Comparison} from '../../engine/roadmap/plans/compare.ts'
import {describeChange} from '../../engine/roadmap/recalibrate/diff.ts'
import type {Recalibrated} from '../../engine/roadmap/recalibrate/recalibrate.ts'
import type {Ran} from '../../engine/roadmap/run/run.ts'
import type {Deed} from '../../engine/roadmap/run/session.ts'
import type {Entry, NodeChange} from '../../engine/roadmap/tree/history.ts'
import type {Updated} from '../../engine/roadmap/update.ts'
import {clip, count, dollars, duration, someOf} from '../../engine/words.ts'
import {absent, bad, good, type Mark, show, unsure} from '../marks.ts'
import {oneLine, paint, plain, table} from '../text.ts'
import {renderNext} from './board.ts'

const DEEDS: Record<Deed['result'], Mark> = {
  landed: good('landed'),
  'already-met': good('already met'),
  closed: good('closed'),
  recalibrated: good('recalibrated'),
  blocked: bad('blocked'),
  held: unsure('held'),
  superseded: absent('superseded'),
}
const SIGNS = {added: paint('green', '+'), removed: paint('red', '-'), changed: paint('yellow', '~')}

export function renderRan(ran: Ran): string {
  const {deeds, halt, spent} = ran
  const cost = `Spent ${dollars(spent.usd)} on ${count(spent.dispatches, 'dispatch')}, in ${duration(spent.ms)}.`
  return [
    ...table(deeds.map(({node, result, reason}) => [node, show(DEEDS[result]), plain(reason)])),
    ...(deeds.length > 0 ? [cost, ''] : []),
    ...(halt === null ? [] : [`Stopped: ${oneLine(halt.split('\n', 1)[0] ?? '')}`]),
    renderNext(ran),
  ].join('\n')
}

export function renderRecalibrated({
  id,
  node,
  summary,
  changes,
  learnings,
  options,
  applied,
  record,
  awaitingApproval,
}: Recalibrated): string {
  const items = [
    ...changes.map(describeChange),
    ...learnings.map((each) => `learned: ${each}`),
    ...options.map(({label, changes}, at) =>
      [`option ${at + 1} for ${node}: ${label}`, ...changes.map(describeChange)].join('\n'),
    ),
  ]
  const waiting = awaitingApproval.length > 0 ? ` Waiting for your approval: ${someOf(awaitingApproval)}.` : ''
  return [
    plain(summary),
    ...(items.length > 0 ? items : ['no change']).map((item) => `  - ${plain(item).replaceAll('\n', '\n    ')}`),
    '',
    applied
      ? `Applied, and linked on the root as ${record}.${waiting}`
      : `Nothing is applied. It is recorded in ${record}.`,
    `Next: werk roadmap ${applied ? 'next' : `recalibrate --apply ${id.slice(-4)}`}`,
  ].join('\n')
}

export function renderUpdated({node, changes}: Updated): string {
  return changes.length > 0 ? changes.map(changeLine).join('\n') : `${node.id} is like that already.`
}

export function renderHistory({entries}: {readonly entries: readonly Entry[]}): string {
  const rows = entries.map(({at, by, action, changes}) => [
    oneLine(at.slice(0, 19).replace('T', ' ')),
    by,
    oneLine(action),
    changes.every(({to}) => to === undefined)
      ? `created ${oneLine(
          someOf(
            changes.map(({node}) => node),
            10,
          ),
        )}`
      : changes.map(changeLine).join('\n'),
  ])
  return rows.length > 0 ? table(rows, '').join('\n') : 'No write is recorded.'
}

export function renderComparison({from, to, differences}: Comparison): string {
  const lines = differences.flatMap(({id, title, change, fields}) => [
    `${SIGNS[change]} ${id}  ${clip(oneLine(title), 100)}`,
    ...fields.flatMap((each) => [
      `    ${each.field} was ${brief(each.from, 400)}`,
      `    ${' '.repeat(each.field.length)} is  ${brief(each.to, 400)}`,
    ]),
  ])
  return [oneLine(`From ${from} to ${to}:${lines.length > 0 ? '' : ' no difference'}`), ...lines].join('\n')
}

function changeLine({node, revision, to}: NodeChange): string {
  const fields = Object.entries(to ?? {}).map(([key, value]) =>
    typeof value === 'string' ? `${key} ${brief(value, 60)}` : key,
  )
  return oneLine(`${node} (revision ${revision}): ${fields.join(', ') || 'created'}`)
}

function brief(value: unknown, most: number): string {
  return clip(oneLine(JSON.stringify(value)), most)
}
