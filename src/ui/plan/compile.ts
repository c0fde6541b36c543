import type {Compiled, Question, Rejection} from '../../engine/plan/compile/compile.ts'
import type {PlanSummary} from '../../engine/plan/compile/summary.ts'
import type {Phase} from '../../engine/plan/workflow/workflow.ts'
import {count, dollars} from '../../engine/words.ts'
import {oneLine, paint, plain, shortPath, table, warningLine} from '../text.ts'
import {costOf} from './marks.ts'

const SHELLS = {
  sandboxed: 'in its own sandbox',
  'checks-only': 'for the checks only, since there is no sandbox here',
  unconfined: 'with your rights, as werk.yaml says',
}

export function renderCompiled(compiled: Compiled): string {
  if ('problems' in compiled) return renderRejection(compiled)
  return compiled.shape === 'question' ? renderQuestion(compiled) : renderSummary(compiled)
}

function renderSummary(plan: PlanSummary): string {
  const {budget, scoping, fixture} = plan
  const list = (label: string, items: readonly string[]): string[][] =>
    items.length > 0 ? [[label, oneLine(items.join(', '))]] : []
  // Checks are shown whole, line breaks and all: running the plan is consent to them.
  const acceptance = plan.acceptance.flatMap(({id, criterion, checks}) => {
    const commands = checks.length > 0 ? checks.map((check) => `$ ${plain(check)}`) : ['(no check: for the referee)']
    const lines = criterion === `${checks[0]} passes` ? commands : [oneLine(criterion), ...commands]
    return table([[oneLine(id), lines.join('\n')]], '')
  })
  const builders = table(
    plan.candidates.map(({id, agent, angle}) => [id, oneLine(agent), oneLine(angle)]),
    '',
  )
  const rights = [
    plan.confinement
      ? `checks and setup run confined by ${plan.confinement}`
      : "checks and setup run a model's code with your rights",
    ...plan.shells.map(({agent, shell}) => `${oneLine(agent)} gets a shell ${SHELLS[shell]}`),
  ]
  const uncounted =
    plan.uncounted.length > 0
      ? `\nthe dollars leave out what reports no cost: ${oneLine(plan.uncounted.join(', '))}`
      : ''
  const rows = [
    ['shape', plan.shape],
    ...list('scope', plan.scope),
    ...list('protected', plan.protect),
    ...list('may change', plan.changesTests),
    ['acceptance', acceptance.join('\n')],
    ...(fixture ? [['tests first', oneLine(`${fixture.files.join(', ')}, by ${fixture.agent}`)]] : []),
    ...(builders.length > 0
      ? [
          ['builders', builders.join('\n')],
          ['referee', oneLine(plan.referee ?? 'none: the checks alone decide')],
        ]
      : []),
    ...(plan.gate.length > 0
      ? [
          [
            'gate',
            [
              'for the leader, what is green on the base must stay green',
              ...plan.gate.map((command) => `$ ${plain(command)}`),
            ].join('\n'),
          ],
        ]
      : []),
    ['setup', plain(plan.setup.join('\n')) || 'nothing to install'],
    ['rights', rights.join('\n')],
    ['budget', `${count(budget.dispatches, 'dispatch')}, ${budget.minutes} min, ${dollars(budget.usd)}${uncounted}`],
    [
      'phases',
      table(
        plan.phases.map((phase) => phaseRow(phase, plan)),
        '',
      ).join('\n'),
    ],
  ]
  const cost =
    scoping?.usd === undefined
      ? ''
      : ` Reading the repository cost ${costOf(scoping, {notional: scoping.notional ?? false})}.`
  return [
    paint('bold', `Run ${plan.runId}: compiled`),
    oneLine(plan.statement),
    '',
    ...table(rows),
    '',
    ...plan.warnings.map(warningLine),
    `Wrote ${shortPath(plan.workflow)}. No check has run yet.${cost}`,
    `Next  ${paint('cyan', plan.next)}`,
  ].join('\n')
}

function phaseRow({id, pattern, fanOut, mode, script, why}: Phase, {others}: PlanSummary): string[] {
  const agent = others.find(({phase}) => phase === id)?.agent
  const notes = [agent && `by ${agent}`, mode === 'plan' && 'the run pauses before it', why].filter(Boolean).join('; ')
  return [
    oneLine(id),
    `${pattern}${fanOut ? ` × ${fanOut}` : ''}`,
    script ? `$ ${plain(script.command)}` : oneLine(notes),
  ]
}

function renderQuestion({why, record}: Question): string {
  return [
    `${paint('bold', 'Refused: this is a question, not a change.')} ${oneLine(why)}`,
    `Wrote ${shortPath(record)}. Ask your agent directly, or say what should change.`,
  ].join('\n')
}

const MOST_PROBLEMS_LISTED = 100

export function renderRejection({problems}: Rejection, outcome = 'Nothing was written.'): string {
  const lines = problems
    .slice(0, MOST_PROBLEMS_LISTED)
    .map(({rule, where, message}) => oneLine(`REJECTED ${where}: ${rule ? `[${rule}] ` : ''}${message}`))
  return [...lines, `${count(problems.length, 'problem')}. ${outcome}`].join('\n')
}
