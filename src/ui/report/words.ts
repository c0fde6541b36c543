import type {Limits, Spent} from '../../engine/agents/budget.ts'
import {count, dollars, duration} from '../../engine/words.ts'
import {costOf} from '../plan/marks.ts'
import type {Page} from './kit/page.ts'

/** Without its full stop or a label in capitals, and ready to follow a colon. */
export function firstSentence(text: string): string {
  return (text.replace(/^[A-Z ]{8,}: /, '').split(/\.\s|\.$|\n/, 1)[0] ?? '').replace(/^[A-Z](?=[a-z]* )/, (first) =>
    first.toLowerCase(),
  )
}

export function spendingOf({
  spent,
  budget,
}: {
  readonly spent: Spent
  readonly budget: Limits
}): NonNullable<Page['numbers']> {
  if (spent.dispatches === 0 && spent.ms === 0) return []
  return [
    [spent.dispatches, `of ${count(budget.dispatches, 'dispatch')}`],
    [duration(spent.ms), `of ${budget.minutes} min`],
    ...(spent.usd > 0 ? [[costOf(spent, spent), `of ${dollars(budget.usd)}`] as const] : []),
  ]
}
