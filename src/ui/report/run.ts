// The run report: which candidate won, and why.
import type {CandidateReport, RunReport} from '../../engine/plan/view/report.ts'
import {clip, count} from '../../engine/words.ts'
import {absent, bad, chosen, good, type Mark, unsure} from '../marks.ts'
import {CRITERION_MARKS, candidateMark, costOf} from '../plan/marks.ts'
import {type Content, html, idOf} from './kit/html.ts'
import type {Page} from './kit/page.ts'
import {badge, code, link, list, note, output, remark, scroller, state, table} from './kit/parts.ts'
import styles from './run.css' with {type: 'text'}
import {diffsOf} from './run-diffs.ts'
import {baseMark, basePanel, candidatePanel, cellPanel, criterionPanel, sizeOf} from './run-panels.ts'
import {timelineOf} from './run-timeline.ts'
import {firstSentence, spendingOf} from './words.ts'

const PHASE_MARKS = {pending: absent('pending'), opened: unsure('open'), closed: good('done')}
/** With more candidates or criteria than this, the grid is set tightly. */
const ROOMY = 6

export function runPage(run: RunReport): Page {
  const {candidates, earlier, criteria} = run
  const everyone = [...candidates, ...earlier]
  const leader = leaderOf(run)
  const measured = candidates.filter(({outcome}) => outcome !== 'unmeasured')
  const accepted = measured.filter(({outcome}) => outcome === 'accepted')
  const excluded = candidates.length - measured.length
  return {
    kind: 'Run',
    name: run.runId,
    ...answerOf(run),
    lead: clip(run.statement, 400),
    numbers: [
      ...(measured.length > 0 ? [[`${accepted.length} of ${measured.length}`, 'measured are accepted'] as const] : []),
      ...(excluded > 0 ? [[excluded, 'unmeasured, so excluded'] as const] : []),
      ...spendingOf(run),
    ],
    figure: [grid(run, candidates, 'Candidates by criteria'), haltOf(run)],
    next: run.next,
    sections: [
      ['Doubts', run.doubts.map(({doubt, resolvesIf}) => note('yellow', `${doubt} It is settled if ${resolvesIf}.`))],
      ['Timeline and cost', timelineOf(run)],
      ['Diffs', diffsOf(run, leader)],
      ['Earlier contests', earlier.length > 0 && grid(run, earlier, 'Earlier candidates by criteria')],
      [
        'Phases',
        table(
          'Phases',
          ['Phase', 'Result'],
          run.phases.map(({id, state: at, summary}) => [code(id), [state(PHASE_MARKS[at]), ' ', summary]]),
        ),
      ],
    ],
    panels: [
      ...everyone.map((candidate) => candidatePanel(run, candidate)),
      ...criteria.map((criterion) => criterionPanel(run, criterion)),
      ...everyone.flatMap((candidate) => criteria.map((criterion) => cellPanel(candidate, criterion))),
      ...(run.base.length > 0 ? [basePanel(run)] : []),
    ],
    first: leader && idOf('candidate', leader.id),
    styles,
  }
}

/** The candidate that a reader wants to see first. */
function leaderOf({candidates, winner, landed}: RunReport): CandidateReport | undefined {
  const met = ({criteria}: CandidateReport): number => Object.values(criteria).filter((each) => each === 'met').length
  return (
    candidates.find(({id}) => id === (landed ?? winner)) ??
    candidates.find(({needsPerson}) => needsPerson) ??
    candidates.filter(({diff}) => diff?.files).toSorted((a, b) => met(b) - met(a))[0]
  )
}

function answerOf(run: RunReport): {readonly mark: Mark; readonly answer: string} {
  const {winner, landed, reasons, halt, candidates} = run
  const sentence = (lead: string, why?: string): string => (why ? `${lead}: ${firstSentence(why)}.` : `${lead}.`)
  const [why] = reasons
  const victory = (lead: string, verb: string): string =>
    why?.startsWith('Over ') ? `${verb} over ${why.slice('Over '.length)}` : sentence(lead, why)
  const answers: Record<RunReport['state'], readonly [Mark, string]> = {
    compiled: [absent('not run'), 'The plan is compiled, and nothing has been built yet.'],
    running: [unsure('running'), `The run is under way, with ${count(candidates.length, 'candidate')}.`],
    paused: [unsure('paused'), sentence('The run is paused', halt?.reason)],
    waiting: [unsure('needs you'), sentence('The run waits for you', halt?.reason)],
    halted: [bad('no winner'), sentence('There is no winner', halt?.reason)],
    done: [good('done'), 'The run is done, with nothing to land.'],
    won: [chosen('won'), victory(`${winner} wins`, `${winner} wins`)],
    landed: [
      chosen('landed'),
      landed === winner
        ? victory(`${landed} landed`, `${landed} landed, having won`)
        : `${landed} was landed by choice.`,
    ],
    undone: [absent('undone'), 'A candidate was landed, and that was undone.'],
  }
  const [mark, answer] = answers[run.state]
  return {mark, answer}
}

function haltOf({halt}: RunReport): Content {
  return halt && [note('yellow', halt.reason), output(halt.tail), output(halt.changes)]
}

function grid(run: RunReport, candidates: readonly CandidateReport[], label: string): Content {
  const {criteria, base} = run
  const heads = criteria.map(
    ({id, criterion}) =>
      html`<th scope="col"><a href="#${idOf('criterion', id)}" title="${clip(criterion, 300)}"><b>${id}</b> <small>${clip(criterion, 120)}</small></a></th>`,
  )
  const before = html`<tr class="base"><th scope="row">${link('base', html`<small>Before the change</small>`)}</th>
    ${criteria.map(({id}) => html`<td>${link('base', state(baseMark(run, id)))}</td>`)}<td></td></tr>`
  const isDense = candidates.length > ROOMY || criteria.length > ROOMY
  const body = html`<table class="grid${isDense && ' dense'}">
    <thead><tr><th scope="col">Candidate</th>${heads}<th scope="col">Diff and cost</th></tr></thead>
    <tbody>${base.length > 0 && before}${candidates.map((candidate) => row(run, candidate))}</tbody></table>`
  if (candidates.length === 0)
    return list(criteria.map(({id, criterion}) => [link(idOf('criterion', id), id), ' ', criterion]))
  const hasExcluded = candidates.some(({outcome}) => outcome === 'unmeasured')
  return [
    scroller(label, body),
    hasExcluded && remark('An unmeasured candidate is neither a pass nor a failure, and is left out of every rate.'),
  ]
}

function row(run: RunReport, candidate: CandidateReport): Content {
  const {id, outcome, angle, reason, needsPerson} = candidate
  const isChosen = id === (run.landed ?? run.winner)
  const isExcluded = outcome === 'unmeasured' && !needsPerson
  const mark = candidateMark(candidate, run)
  const cells = run.criteria.map((criterion) => {
    const met = CRITERION_MARKS[candidate.criteria[criterion.id] ?? 'unmeasured']
    return html`<td><a class="cell ${met.tone}" href="#${idOf('cell', id, criterion.id)}">${state(met)}</a></td>`
  })
  return html`<tr class="${isChosen && 'chosen'}${isExcluded && 'excluded'}">
    <th scope="row"><a href="#${idOf('candidate', id)}"><b>${id}</b> ${badge(isExcluded ? {...mark, word: 'unmeasured, excluded'} : mark)}
      <small>${clip(angle, 120)}</small> ${reason && html`<small class="why">${clip(reason, 160)}</small>`}</a></th>
    ${cells}<td class="size">${sizeOf(candidate)} <small>${candidate.usd !== undefined && costOf(candidate, run.spent)}</small></td></tr>`
}
