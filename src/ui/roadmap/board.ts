import type {Next} from '../../engine/roadmap/next/next.ts'
import type {Option} from '../../engine/roadmap/next/options.ts'
import type {Board, Card} from '../../engine/roadmap/view/board.ts'
import {clip} from '../../engine/words.ts'
import {absent, good, type Mark, show, unsure} from '../marks.ts'
import {fitToTerminal, oneLine, paint, plain, table} from '../text.ts'

const FIRST_FEW = 8
const LONGEST_TITLE = 36
const IN_FLIGHT: Mark = {glyph: '▶', word: 'in flight', tone: 'cyan'}

export function renderBoard(board: Board, {all}: {readonly all?: boolean}): string {
  const markOf = ({status, activity}: Pick<Card, 'status' | 'activity'>): Mark => {
    if (activity === 'in-flight') return IN_FLIGHT
    if (status === 'done') return good(status)
    return status === 'blocked' || status === 'proposed'
      ? unsure(status)
      : absent(status === 'active' ? 'idle' : status)
  }
  const column = (name: string, cards: readonly Card[]): string[] => {
    const shown = all ? cards : cards.slice(0, FIRST_FEW)
    const rows = shown.map((card) => [
      card.id,
      show(markOf(card)),
      clip(oneLine(card.title), LONGEST_TITLE),
      oneLine(card.reason),
    ])
    const more = cards.length > shown.length ? [paint('dim', `  and ${cards.length - shown.length} more (--all)`)] : []
    return ['', paint('bold', `${name} (${cards.length})`), ...table(rows).map(fitToTerminal), ...more]
  }
  const roots = board.roots.map((root) => [
    root.id,
    show(markOf(root)),
    `${root.done} of ${root.steps} steps done`,
    oneLine(root.title),
  ])
  const {decision, reason, node} = board.next
  // `show` prints a root as a document, which has no options.
  const withOptions = node?.level === 'root' ? 'werk roadmap next' : `werk roadmap show ${node?.id}`
  const command = decision === 'decide' ? withOptions : commandFor(board.next)
  return [
    ...table(roots, '').map(fitToTerminal),
    ...column('Needs you', board.needsYou),
    ...column('In flight', board.inFlight),
    ...column('Up next', board.upNext),
    ...column('Done', board.done),
    '',
    command ? `Next: ${command}` : `${decision}: ${oneLine(reason)}`,
  ].join('\n')
}

export function renderNext(next: Next): string {
  const {decision, reason, node, options = []} = next
  const command = commandFor(next)
  return [
    `${paint('bold', decision)}: ${plain(reason).replaceAll('\n', '\n  ')}`,
    ...(node ? [`  ${node.id} is: ${oneLine(node.title)}`] : []),
    ...optionLines(options),
    ...(command ? [`Next: ${command}`] : []),
  ].join('\n')
}

export function optionLines(options: readonly Option[]): string[] {
  const lines = options.flatMap(({label, command}) => [
    `  - ${plain(label).replaceAll('\n', '\n      ')}`,
    `    ${paint('cyan', oneLine(command))}`,
  ])
  return options.length > 0 ? ['', 'Choose one:', ...lines] : []
}

export function commandFor({decision}: Next): string | undefined {
  return decision === 'continue' || decision === 'recalibrate' ? 'werk roadmap run' : undefined
}
