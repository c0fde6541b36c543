import {afterEach, beforeEach, expect, test, vi} from 'vitest'
import {Budget, NOTHING_SPENT} from '../../../src/engine/agents/budget.ts'
import {startClock} from '../../../src/engine/agents/budget-clock.ts'

const {signal} = new AbortController()
const aMinute = (ms) => new Budget({dispatches: 1, usd: 1, minutes: 1}, {...NOTHING_SPENT, ms})

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

test('a clock goes on from what was spent, saves on the way, and aborts when the minutes are used up', () => {
  const budget = aMinute(48_000)
  const saved = []
  using clock = startClock(budget, signal, {save: () => saved.push(budget.spent.ms)})
  vi.advanceTimersByTime(11_750)
  expect([saved, clock.signal.aborted]).toEqual([[53_000, 58_000], false])
  vi.advanceTimersByTime(250)
  expect(clock.signal.aborted).toBe(true)

  using resumed = startClock(budget, signal)
  expect(resumed.signal.aborted).toBe(true)
})

test('two clocks on one budget count the time once', () => {
  const budget = aMinute(0)
  using _outer = startClock(budget, signal)
  vi.advanceTimersByTime(1000)
  using _inner = startClock(budget, signal)
  vi.advanceTimersByTime(2000)
  expect(budget.spent.ms).toBe(3000)
})
