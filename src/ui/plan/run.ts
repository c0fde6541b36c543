import type {CandidateView, RunView} from '../../engine/plan/view/view.ts'
import {clip, count, dollars, duration} from '../../engine/words.ts'
import {type Mark, show} from '../marks.ts'
import {fitsTerminal, fitToTerminal, oneLine, paint, plain, shortPath, table, tailLines} from '../text.ts'
import {CRITERION_MARKS, candidateMark, costOf} from './marks.ts'

/** A run as it stands: the result first, then what it rests on, then the one thing to do next. */
export function renderRun(view: RunView): string {
  const blocks = [
    [headline(view)],
    findings(view),
    matrix(view),
    verdicts(view),
    halt(view),
    doubts(view),
    footer(view),
  ]
  return blocks.flatMap((lines) => (lines.length > 0 ? [lines.join('\n')] : [])).join('\n\n')
}

export function renderSpending({spent, budget}: Pick<RunView, 'spent' | 'budget'>, ms = spent.ms): string {
  const notes = [
    ...(spent.notional ? ['notional: on a subscription'] : []),
    ...(spent.uncounted > 0 ? [`without ${count(spent.uncounted, 'dispatch')} of unknown cost`] : []),
  ]
  const usd = `${costOf({usd: spent.usd}, spent)} of ${dollars(budget.usd)}${notes.length > 0 ? ` (${notes.join('; ')})` : ''}`
  return `${spent.dispatches} of ${count(budget.dispatches, 'dispatch')}, ${usd}, ${duration(ms)} of ${budget.minutes} min`
}

function headline({runId, state, winner, landed, statement}: RunView): string {
  const result = {
    compiled: 'compiled, not run yet',
    running: 'running',
    paused: 'paused',
    waiting: 'waiting for you',
    halted: 'halted with no winner',
    done: 'done, with nothing to land',
    won: `${winner} wins`,
    landed: `${landed} landed`,
    undone: 'landed, then undone',
  }[state]
  return `${paint('bold', `Run ${runId}: ${result}`)}\n${clip(oneLine(statement), 200)}`
}

function findings({phases}: RunView): string[] {
  return table(phases.flatMap(({id, summary}) => (summary === undefined ? [] : [[oneLine(id), oneLine(summary)]])))
}

function matrix(view: RunView): string[] {
  const {candidates, criteria, spent} = view
  const legend = table(criteria.map(({id, criterion}) => [oneLine(id), oneLine(criterion)])).map((line) =>
    paint('dim', line),
  )
  if (candidates.length === 0) return legend
  const header = ['', 'outcome', ...criteria.map(({id}) => oneLine(id)), 'diff', 'cost', 'angle'].map((cell) =>
    paint('dim', cell),
  )
  const rowsWith = (cellOf: (mark: Mark) => string): string[][] =>
    candidates.map((candidate) => [
      candidate.id,
      show(candidateMark(candidate, view)),
      ...criteria.map(({id}) => cellOf(CRITERION_MARKS[candidate.criteria[id] ?? 'unmeasured'])),
      candidate.diff ? `+${candidate.diff.added} -${candidate.diff.removed}` : '–',
      costOf(candidate, spent),
      (candidate.amended ? 'amended: ' : '') + clip(oneLine(candidate.angle), 50),
    ])
  const full = table([header, ...rowsWith(show)])
  const lines = fitsTerminal(full) ? full : table([header, ...rowsWith(({tone, glyph}) => paint(tone, glyph))])
  return [...lines.map(fitToTerminal), '', ...legend]
}

function verdicts({candidates, winner, reasons, comparison}: RunView): string[] {
  const whyOf = ({id, reason, checks, gate}: CandidateView): string[] => {
    if (id === winner) return [...reasons, ...(comparison ? [`The referee: ${oneLine(comparison)}`] : [])]
    const log = checks.find(({status}) => status !== 'passed')?.log ?? gate?.broken[0]?.log
    return reason === undefined ? [] : [oneLine(reason), ...(log ? [paint('dim', shortPath(log))] : [])]
  }
  // Before the first build there is nothing to tell them apart by.
  if (candidates.every(({reason}) => reason === 'not built yet')) return []
  return table(candidates.map((each) => [each.id, whyOf(each).join('\n')]).filter(([, why]) => why !== ''))
}

function halt({halt, runId}: RunView): string[] {
  if (halt === null) return []
  const advice = {
    interrupted: [],
    'usage-limit': ['The dispatches that it cut off are refunded, and are tried again when you resume.'],
    budget: [],
    login: [],
    environment: ['Nothing is held against the work. Put that right and resume; "werk doctor" may help.'],
    contract: [],
    script: [],
    pause: table(
      (halt.slots ?? []).map(({id, angle, path, brief}) => [
        id,
        `${oneLine(angle)}\nfolder  ${plain(path)}\nbrief   ${shortPath(brief)}`,
      ]),
    ),
    'no-winner': [`To amend a near miss yourself, run: werk plan open CANDIDATE ${runId}`],
    'needs-person': [`Read it first: werk plan diff ${runId} --candidate ${halt.candidate}`],
  }[halt.kind]
  const changes = halt.changes
    ? plain(halt.changes)
        .split('\n')
        .map((line) => `  │ ${line}`)
    : []
  return [
    plain(halt.reason),
    ...tailLines(halt.tail),
    ...(halt.log ? [paint('dim', `  ${shortPath(halt.log)}`)] : []),
    ...changes,
    ...advice,
  ]
}

function doubts(view: RunView): string[] {
  return view.doubts.map(
    ({doubt, resolvesIf}) => `${paint('yellow', 'Doubt:')} ${oneLine(doubt)} It is settled if ${resolvesIf}.`,
  )
}

function footer(view: RunView): string[] {
  const phases = view.phases.map(
    ({id, state}) => `${oneLine(id)} ${{pending: 'pending', opened: 'open', closed: 'done'}[state]}`,
  )
  const next = view.next === null ? [] : [['Next', paint('cyan', view.next)]]
  return table([['Phases', phases.join(' → ')], ['Spent', renderSpending(view)], ...next], '')
}
