import type {LoopResult} from '../../engine/andon/loop/loop.ts'
import type {ProposedForGap} from '../../engine/andon/propose/propose-gap.ts'
import type {Ask} from '../../engine/andon/record/proposal.ts'
import {andonCommand, decisionCommand} from '../../engine/ledger/line.ts'
import {someOf} from '../../engine/words.ts'
import {renderSpending} from '../plan/run.ts'
import {fitToTerminal, oneLine, paint, plain, type Tone, table, wrapToTerminal} from '../text.ts'
import {nextLine, wireRow} from './board.ts'

const STATES: Readonly<Record<LoopResult['state'], readonly [Tone, string]>> = {
  converged: ['green', 'Done.'],
  stopped: ['red', 'Stopped.'],
  unmeasured: ['yellow', 'Unmeasured.'],
  waiting: ['yellow', 'Waiting for you.'],
}

export function renderLoop({state, reason, ask, next, wires, closed, spent, budget}: LoopResult): string {
  const landed = closed.map(({gap, runId, paths}) =>
    [gap, `${someOf(paths)}; to undo: werk plan undo ${runId}`].map(oneLine),
  )
  const sections = [
    table(wires.map(wireRow)).map(fitToTerminal),
    landed.length > 0 ? [paint('bold', 'Landed in your working tree'), ...table(landed)] : [],
    [
      wrapToTerminal(`${paint(...STATES[state])} ${plain(reason)}`),
      ...otherAnswers(ask),
      ...(spent.dispatches > 0 ? [paint('dim', `This cycle: ${renderSpending({spent, budget})}`)] : []),
      ...nextLine(next),
    ],
  ]
  return `\n${sections.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n')}`
}

export function renderProposed({gap, proposal, unnecessary, recorded, ask, next}: ProposedForGap): string {
  if (proposal === null)
    return [
      `The proposer finds nothing to fix in ${oneLine(gap)}: ${plain(unnecessary ?? '')}`,
      ...nextLine(next),
    ].join('\n')
  const {fix_description, files_touched, blast_radius, raised_because, checks, questions} = proposal
  const rows = [
    ['Fix', fix_description],
    ['Files', files_touched.join('\n')],
    ['Blast radius', raised_because === undefined ? blast_radius : `${blast_radius}, raised because ${raised_because}`],
    ['Checks', checks.join('\n')],
    ['Strategy', [proposal.verify_strategy, proposal.verify_strategy_rationale].filter(Boolean).join(': ')],
    ...(recorded
      ? []
      : questions.map(({question, recommended}) => ['Question', `${question}\nRecommended: ${recommended}`])),
  ]
  return [
    paint('bold', `${oneLine(gap)}: ${recorded ? 'recorded' : 'not recorded'}`),
    ...table(rows.filter(([, text]) => text).map((row) => row.map(plain))),
    ...(ask === null ? [] : [`\n${plain(ask.text)}`, ...otherAnswers(ask)]),
    ...nextLine(next),
  ].join('\n')
}

function otherAnswers(ask: Ask | undefined): string[] {
  if (ask === undefined || ask.kind === 'arm') return []
  if (ask.kind === 'confirm') return [oneLine(`To put it off instead, run: ${decisionCommand('defer', ask.gap)}`)]
  return [`Recommended: ${ask.recommended}`, `For another answer, run: ${andonCommand('answer', ask.gap)} ANSWER`].map(
    oneLine,
  )
}
