import {expect, test} from 'vitest'
import {nextCommand} from '../../../src/engine/plan/view/next.ts'
import {BY_HAND} from '../../../src/engine/plan/workflow/cast.ts'

const built = (id, criteria = {}, files = 1) => ({id, agent: 'claude', criteria, diff: {files}})
const due = (stage, agent = 'claude') => ({id: 'c9', agent, criteria: {}, due: stage})
const NEAR = [
  built('c1', {a1: 'met', a2: 'unmet', a3: 'unmet'}),
  built('c2', {a1: 'met', a2: 'met'}),
  built('c3', {a1: 'met', a2: 'met', a3: 'met'}, 0),
]
const SPENT = {dispatches: 1, usd: 1.5, ms: 60_000}
const FACTS = {
  runId: 'r1',
  state: 'halted',
  halt: null,
  candidates: NEAR,
  spent: SPENT,
  budget: {dispatches: 5, usd: 10, minutes: 30},
  canWiden: false,
}
const halted = (kind, more = {}, candidate = undefined) => ({halt: {kind, candidate}, ...more})
const spent = (more) => halted('budget', {spent: {...SPENT, ...more}})

test.each([
  [null, {state: 'done'}],
  [null, {state: 'landed'}],
  [null, {state: 'undone'}],
  ['undo r1', {state: 'landed'}, {action: 'undo'}],
  ['land r1', {state: 'won'}],
  ["land 'r 1'", {state: 'won', runId: 'r 1'}],
  ['status r1', {state: 'running'}],
  ['run r1', {state: 'paused'}],
  ['run r1', halted('login', {}, 'c1')],
  ['run r1', halted('script')],
  ['open c1 r1', halted('script', {}, 'c1')],
  ['run r1', halted('needs-person')],
  ['land r1 --candidate c1 --vouch', halted('needs-person', {}, 'c1')],
  ['run r1 --minutes 60', spent({ms: 30 * 60_000})],
  ['run r1 --minutes 62', spent({ms: 30 * 60_000 + 1})],
  ['run r1 --dispatches 11', spent({dispatches: 5})],
  ['run r1 --dispatches 10', {...spent({dispatches: 5}), candidates: []}],
  ['run r1 --budget-usd 12', spent({})],
  ['run r1 --minutes 60 --dispatches 11', spent({ms: 30 * 60_000, dispatches: 5})],
  ['run r1 --dispatches 11 --budget-usd 20', spent({dispatches: 5, usd: 10})],
  ['run r1', halted('no-winner', {canWiden: true, candidates: [...NEAR, due('build')]})],
  ['run r1', halted('no-winner', {candidates: [due('measure', BY_HAND)]})],
  ['run r1 --widen', halted('no-winner', {canWiden: true, candidates: [due('build', BY_HAND)]})],
  ['open c2 r1', halted('no-winner')],
  ['diff r1 --candidate c2', halted('contract', {canWiden: true, candidates: [...NEAR, due('build')]})],
  ['compile --help', halted('contract', {candidates: [built('c1', {}, 0)]})],
])('the next command is %s, case %#', (command, facts, underway = undefined) => {
  expect(nextCommand({...FACTS, ...facts}, underway)).toBe(command && `werk plan ${command}`)
})
