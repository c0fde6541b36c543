// The details of a run's candidates, criteria and cells.
import type {GateOutcome, Review} from '../../engine/contest/records.ts'
import type {Criterion} from '../../engine/contest/task.ts'
import type {CandidateReport, CheckReport, RunReport} from '../../engine/plan/view/report.ts'
import {count, duration} from '../../engine/words.ts'
import {absent, bad, good, type Mark, unsure} from '../marks.ts'
import {CRITERION_MARKS, candidateMark, costOf} from '../plan/marks.ts'
import {type Content, html, idOf, joined} from './kit/html.ts'
import type {Panel} from './kit/page.ts'
import {code, codes, facts, folded, link, list, note, output, part, prose, remark, state} from './kit/parts.ts'

const CHECK_MARKS = {passed: good('passed'), failed: bad('failed'), unmeasured: unsure('unmeasured')}
const VERDICT_MARKS: Record<Review['verdict'], Mark> = {
  accepted: good('accepted'),
  accepted_different_approach: unsure('solved another way'),
  rejected: bad('rejected'),
  cannot_judge: unsure('cannot judge'),
}
const MOST_FILES = 50

export function candidatePanel(run: RunReport, candidate: CandidateReport): Panel {
  const {id, reason, referee, checks, files, mutants, changedTests = [], failsTestsOf = []} = candidate
  const mark = candidateMark(candidate, run)
  const checkRows = checks.map((check) => [
    link(idOf('cell', id, check.criterion), check.criterion),
    [' ', checkLine(check)],
  ])
  return {
    id: idOf('candidate', id),
    kind: 'Candidate',
    title: candidate.angle ? `${id}: ${candidate.angle}` : id,
    mark,
    body: [
      note(mark.tone, reason),
      id === run.winner &&
        part('Why it won', list([...run.reasons, run.comparison && `The referee: ${run.comparison}`])),
      part('Checks', list(checkRows)),
      referee &&
        part(
          'Referee',
          state(VERDICT_MARKS[referee.verdict]),
          prose(referee.note),
          list(referee.perCriterion.map(opinion)),
        ),
      candidate.gate && part('Gate', gateRows(candidate.gate)),
      mutants &&
        part(
          'Mutants',
          'unmeasured' in mutants
            ? remark(mutants.unmeasured)
            : [`${mutants.survived} of ${mutants.total} survived. `, codes(mutants.places)],
        ),
      part('Changed files that judge it', codes(changedTests)),
      part('Fails the tests of', failsTestsOf.join(', ')),
      part(
        'Files',
        list(files.slice(0, MOST_FILES).map((file) => [code(file.path), ' ', sizeOf({diff: file})])),
        files.length > MOST_FILES && remark(`And ${count(files.length - MOST_FILES, 'more file')}.`),
      ),
      part('What the builder says (not measured)', prose(candidate.rationale, 2000)),
      facts({
        Agent: candidate.agent,
        Phase: candidate.phase,
        Amended: candidate.amended && 'by a person',
        Time: candidate.ms > 0 && duration(candidate.ms),
        Cost: candidate.usd !== undefined && costOf(candidate, run.spent),
        Commit: candidate.commit && code(candidate.commit.slice(0, 12)),
      }),
    ],
  }
}

export function cellPanel(candidate: CandidateReport, {id, criterion}: Criterion): Panel {
  const met = candidate.criteria[id] ?? 'unmeasured'
  const checks = candidate.checks.filter((check) => check.criterion === id)
  return {
    id: idOf('cell', candidate.id, id),
    kind: `${candidate.id} on ${id}`,
    title: criterion,
    mark: CRITERION_MARKS[met],
    body: [
      met === 'unmeasured' && note('dim', candidate.reason),
      part('Checks', checks.map(checkWithOutput)),
      part('Referee', list(candidate.referee?.perCriterion.filter((row) => row.id === id).map(opinion) ?? [])),
      remark(link(idOf('candidate', candidate.id), `All about ${candidate.id}`)),
    ],
  }
}

export function criterionPanel(run: RunReport, {id, criterion, checks}: Criterion): Panel {
  const results = run.candidates.map((each) => [
    link(idOf('cell', each.id, id), each.id),
    [' ', state(CRITERION_MARKS[each.criteria[id] ?? 'unmeasured'])],
  ])
  return {
    id: idOf('criterion', id),
    kind: `Criterion ${id}`,
    title: criterion,
    body: [
      part('Checks', list(checks.map(code)) || remark('It has none, so only a referee can say whether it is met.')),
      part('Candidates', list(results)),
    ],
  }
}

export function basePanel({base}: RunReport): Panel {
  return {
    id: 'base',
    kind: 'Base',
    title: 'The checks before the change',
    body: [
      remark('A check that fails here and passes on a candidate shows the change.'),
      base.map((check) => part(check.criterion, checkWithOutput(check))),
    ],
  }
}

export function baseMark({base}: RunReport, criterion: string): Mark {
  const statuses = base.filter((check) => check.criterion === criterion).map(({status}) => status)
  if (statuses.length === 0) return absent('no check')
  const status = statuses.includes('failed') ? 'failed' : statuses.includes('unmeasured') ? 'unmeasured' : 'passed'
  return {...CHECK_MARKS[status], tone: 'dim'}
}

export function sizeOf({
  diff,
}: {
  readonly diff?: {readonly added: number; readonly removed: number} | undefined
}): Content {
  return (
    diff &&
    html`<span class="lines"><span class="green">+${diff.added}</span> <span class="red">−${diff.removed}</span></span>`
  )
}

function checkLine({status, command, ms}: CheckReport): Content {
  return html`${state(CHECK_MARKS[status])} <small>in ${duration(ms)}</small><br>${code(command)}`
}

function checkWithOutput(check: CheckReport): Content {
  const {status, exit, tail, log} = check
  const printed = [output(tail), tail && remark(['The whole log, in the folder of the run: ', code(log)])]
  return [
    html`<p>${checkLine(check)}</p>`,
    folded(`Exit ${exit}, ${tail ? 'last lines of output' : 'no output'}`, printed, status !== 'passed'),
  ]
}

function opinion({id, met, evidence}: Review['perCriterion'][number]): Content {
  return html`<b>${id}</b> ${state(CRITERION_MARKS[met ? 'met' : 'unmet'])}${prose(evidence, 2000)}`
}

function gateRows({jobs, broken, flaky, stillRed}: GateOutcome): Content {
  const marks = [
    [broken, bad('broken by it')],
    [flaky, unsure('flaky')],
    [stillRed, absent('red on the base too')],
  ] as const
  return list(
    jobs.map(({stage, folder, command, passed, reason}) => {
      const known = marks.find(([those]) => those.some((job) => job.command === command && job.folder === folder))
      const mark = known?.[1] ?? CHECK_MARKS[passed ? 'passed' : 'failed']
      return joined([html`<b>${stage}</b>`, state(mark), code(command), reason], ' ')
    }),
  )
}
