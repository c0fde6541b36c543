import type {DesignState, DesignView, NodeStatus} from '../../engine/waves/view/view.ts'
import {count, duration} from '../../engine/words.ts'
import {absent, bad, good, type Mark, show, unsure} from '../marks.ts'
import {costOf} from '../plan/marks.ts'
import {fitToTerminal, oneLine, paint, shortPath, table, tailLines, wrapToTerminal} from '../text.ts'

const MARKS: Record<NodeStatus, (word: string) => Mark> = {
  done: good,
  skipped: absent,
  failed: bad,
  unmeasured: unsure,
  waiting: unsure,
  started: unsure,
  voided: absent,
  pending: absent,
}

const STATE_WORDS: Partial<Record<DesignState, string>> = {
  unapproved: 'waiting for approval',
  waiting: 'waiting for you',
}

export function renderDesignRun(view: DesignView): string {
  const {name, runId, state, nodes, spent, next} = view
  const rows = nodes.map(({id, wave, status, summary}) => [
    paint('dim', wave === null ? '' : `wave ${wave}`),
    id,
    show(nodeMark(status)),
    oneLine(summary),
  ])
  const cost = spent.usd > 0 || spent.uncounted > 0 ? `, ${costOf(spent, spent)}` : ''
  return [
    `${paint('bold', `Design ${name}`)}  ${runId}  ${STATE_WORDS[state] ?? state}`,
    '',
    ...table(rows).map(fitToTerminal),
    '',
    ...outcomeLines(view),
    `Spent ${count(spent.dispatches, 'dispatch')}${cost}, ${duration(spent.ms)}`,
    ...(next === null ? [] : [`Next: ${next}`]),
  ].join('\n')
}

export function nodeMark(status: NodeStatus): Mark {
  return MARKS[status](status)
}

export function progressLine(who: string, what: string): string {
  return oneLine(`${who} ${what}`)
}

function outcomeLines({state, halt, integration, findings, file, sha256}: DesignView): string[] {
  if (state === 'done')
    return [`${integration?.target} moved to ${integration?.targetSha?.slice(0, 7)}, with all of the work.`]
  if (state === 'unapproved')
    return [`Nobody has approved ${shortPath(file)} as it is now, sha256:${sha256.slice(0, 12)}.`]
  if (halt === null) return []
  const {node, reason, tail, log, hint} = halt
  const logs = findings.map(({gate, source, exit, log}) => [gate, source, `exit ${exit}`, shortPath(log)])
  return [
    wrapToTerminal(oneLine(node === undefined ? reason : `${node}: ${reason}`)),
    ...tailLines(tail),
    ...(logs.length > 0 ? table(logs) : log === undefined ? [] : [`  ${shortPath(log)}`]),
    ...(hint === undefined ? [] : [wrapToTerminal(oneLine(hint))]),
  ]
}
