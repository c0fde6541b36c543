import type {BackendAdvice} from '../engine/advice/backend.ts'
import type {Catalog, PatternAdvice} from '../engine/advice/patterns.ts'
import type {NoFit, Recommendation} from '../engine/advice/start.ts'
import {BACKEND_MEANINGS} from '../engine/plan/catalog/backends.ts'
import {FIGURES} from '../engine/plan/catalog/patterns.ts'
import {describeProblem} from '../engine/problems.ts'
import {bad, chosen, good, show} from './marks.ts'
import {oneLine, paint, plain, table, warningLine} from './text.ts'

const PART_MARKS = {decides: chosen, agrees: good, overruled: bad}

export function renderCatalog({patterns, rejected}: Catalog): string {
  const refusals = rejected.map(({id, objection, instead}) => [id, `${objection}\nInstead: ${instead.join(' or ')}`])
  return [
    ...patterns.map(renderPattern),
    ...(refusals.length > 0 ? [[paint('bold', 'Rejected'), ...table(refusals)].join('\n')] : []),
    "Costs are in dispatches. Measured: counted in werk's own test runs. Reasoned: not tried with a real model.",
  ].join('\n\n')
}

function renderPattern(pattern: PatternAdvice): string {
  const figures = FIGURES.map((figure) => [figure, paint('dim', pattern[figure].basis), pattern[figure].value])
  const command = pattern.command ? paint('cyan', pattern.command) : 'werk has no command for it'
  return [`${paint('bold', pattern.id)}: ${pattern.use}`, ...table(figures), `  ${command}`].join('\n')
}

export function renderBackend({backend, fanOut, rows, changes, next}: BackendAdvice): string {
  const lines = rows.map(({id, when, permits, part}) => [
    ...(backend ? [part ? show(PART_MARKS[part](part)) : ''] : []),
    id,
    permits.join(' or '),
    when,
  ])
  const verdict = backend
    ? [`${paint('bold', backend.kind)}: ${BACKEND_MEANINGS[backend.kind]}.`, `"backend": ${JSON.stringify(backend)}`]
    : ['The first row that applies decides. Say which apply with --why ID, or give --spec FILE.']
  return [
    ...table(lines),
    '',
    ...(fanOut ? [] : ['Do not fan out: where a check can tell the one right answer, one builder is enough.']),
    ...verdict,
    ...changes.map(describeProblem).map(warningLine),
    ...(next ? [`Next  ${paint('cyan', next)}`] : []),
  ].join('\n')
}

export function renderStart(advice: Recommendation | NoFit): string {
  if (advice.workflow === null) {
    return [
      `${paint('bold', 'No workflow fits.')} Ask your agent directly, or choose one of these with --workflow:`,
      ...table(advice.workflows.map(({id, title}) => [id, title])),
    ].join('\n')
  }
  const {workflow, because, permissionMode, modeAdvice, missing, steps, warnings, alternatives} = advice
  const command = (line: string): string => paint('cyan', plain(line))
  const rows = [
    ['because', because.map((words) => `"${oneLine(words)}"`).join(', ') || 'you chose it'],
    ['mode', `${permissionMode}, ${modeAdvice}`],
    [
      'missing',
      table(
        missing.map(({name, install}) => [name, command(install)]),
        '',
      ).join('\n') || 'nothing',
    ],
    ...steps.map(({what, run}, at) => [`step ${at + 1}`, run ? `${what}\n${command(run)}` : what]),
    ...alternatives.map(({id, title}) => ['or', `${title}: --workflow ${id}`]),
  ]
  return [paint('bold', workflow.title), ...table(rows), ...warnings.map(warningLine)].join('\n')
}
