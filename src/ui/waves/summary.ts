import {describeProblem} from '../../engine/problems.ts'
import type {Approval} from '../../engine/waves/approve.ts'
import type {CompiledDesign} from '../../engine/waves/compile.ts'
import type {Outline} from '../../engine/waves/design/outline.ts'
import type {ToolchainProbe} from '../../engine/waves/design/toolchains.ts'
import type {Saved} from '../../engine/waves/save/save.ts'
import {count, dollars, hintQuote, someOf} from '../../engine/words.ts'
import {absent, bad, good, show} from '../marks.ts'
import {renderRejection} from '../plan/compile.ts'
import {costOf} from '../plan/marks.ts'
import {fromHere, oneLine, paint, plain, shortPath, table, warningLine} from '../text.ts'

export function renderDesign(design: CompiledDesign): string {
  if ('problems' in design) {
    if (design.draft === undefined) return renderRejection(design)
    const again = `werk plan compile --spec ${hintQuote(fromHere(design.draft))}`
    return renderRejection(design, `The draft is kept. Mend it, then run: ${again}`)
  }
  const {integration, budget, drafting} = design
  const row = (label: string, lines: readonly string[]): string[][] =>
    lines.length > 0 ? [[label, lines.join('\n')]] : []
  const terms = [
    ...row('merges to', integration ? [`${integration.branch}, and ${integration.target} moves only on green`] : []),
    ...row(
      'gates',
      table(
        design.gates.map(({id, command}) => [id, `$ ${plain(command)}`]),
        '',
      ),
    ),
    ...row('off limits', design.offLimits.length > 0 ? [oneLine(design.offLimits.join(', '))] : []),
    ...row('toolchains', table(design.toolchains.map(toolchainCells), '')),
    ['budget', `${count(budget.dispatches, 'dispatch')}, ${dollars(budget.usd)}, ${count(budget.minutes, 'minute')}`],
    [
      'rights',
      design.confinement
        ? `commands run confined by ${design.confinement}`
        : "commands run a model's code with your rights",
    ],
    ...row('drafting', drafting?.usd ? [costOf(drafting, drafting)] : []),
    ['file', shortPath(design.file)],
  ]
  return [
    `${paint('bold', `Design ${design.name}`)}  ${design.runId}  sha256:${design.sha256}`,
    '',
    ...design.nodes.flatMap(outlineLines),
    ...table(terms),
    '',
    ...design.warnings.map(describeProblem).map(warningLine),
    ...voidedLines(design.voided),
    ...(design.next === null ? [] : [`Next: ${design.next}`]),
  ]
    .join('\n')
    .trimEnd()
}

export function renderApproval({node, what, sha256, voided, newCommands, next}: Approval): string {
  const approved = node === null ? `Approved ${what}, sha256:${sha256}` : `Approved "${node}": ${oneLine(what)}`
  const commands = newCommands.map((command) => `  $ ${plain(command)}`)
  const unseen =
    commands.length > 0 ? ['Read these before you run it. They are new since it was shown:', ...commands] : []
  return [approved, ...unseen, ...voidedLines(voided), `Next: ${next}`].join('\n')
}

export function renderSaved({files}: Saved): string {
  return [
    ...files.map((file) => `Wrote ${shortPath(file)}`),
    'Commit these. The runbook says how to run the design.',
  ].join('\n')
}

/** Commands are shown whole, line breaks and all: the approval is consent to them. */
function outlineLines({id, wave, what, where, when, how, commands}: Outline): string[] {
  const rows = [
    ['what', oneLine(what)],
    ['where', oneLine(where)],
    ['when', oneLine(when)],
    ['how', [oneLine(how), ...commands.map((command) => `$ ${plain(command)}`)].join('\n')],
  ]
  const title = `  ${paint('bold', id)}${wave === null ? '' : paint('dim', `  wave ${wave}`)}`
  return [
    title,
    ...table(
      rows.map(([label = '', text = '']) => [paint('dim', label), text]),
      '    ',
    ),
    '',
  ]
}

function toolchainCells({name, command, status, version = ''}: ToolchainProbe): string[] {
  if (status === 'present') return [oneLine(name), show(good('present')), oneLine(version)]
  return [
    oneLine(name),
    show(status === 'missing' ? bad('missing') : absent('probed once approved')),
    `$ ${plain(command)}`,
  ]
}

function voidedLines(voided: readonly string[]): string[] {
  return voided.length > 0 ? [`The edit voids the results of ${someOf(voided, 12)}, which will run again.`] : []
}
