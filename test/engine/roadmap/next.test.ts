import {expect, test} from 'vitest'
import {decideNext} from '../../../src/engine/roadmap/next/next.ts'
import {standingOf} from '../../../src/engine/roadmap/next/standing.ts'
import {newNode} from '../../../src/engine/roadmap/tree/node.ts'
import {Tree} from '../../../src/engine/roadmap/tree/tree.ts'

const CHECKED = {criteria: [{criterion: 'it is there', check: 'true'}]}
const NODES = {
  r1: {level: 'root'},
  p1: {level: 'phase', parent: 'r1', exit: 'all is there', ...CHECKED},
  s1: {level: 'step', parent: 'p1', ...CHECKED},
  s2: {level: 'step', parent: 'p1', ...CHECKED},
}
const treeOf = (changes) =>
  new Tree(Object.entries(NODES).map(([id, fields]) => newNode({id, goal: `goal ${id}`, ...fields, ...changes[id]})))
const activityOf = ({working, building = [], rescued = []}) => ({
  working,
  building: new Set(building),
  rescued: new Set(rescued),
})

const done = {status: 'done'}
const STEPS = {s1: done, s2: done}
const blocked = (timesBlocked = undefined, kind = 'failed') => ({
  status: 'blocked',
  stop: {kind, reason: 'no winner'},
  timesBlocked,
})

test.each([
  ['s1', 'closed: done', {s1: done}],
  ['s1', 'closed: not needed', {s1: {status: 'dropped', outcome: 'not needed'}}],
  ['s1', 'in-flight: werk is at it', {}, {working: 's1'}],
  ['s1', 'in-flight: run ap-1', {s1: {run: 'ap-1'}}, {building: ['s1']}],
  ['s1', 'stranded: it is open, but r1 is dropped', {r1: {status: 'dropped'}}],
  ['s1', 'approval: a planner added it, and it waits for approval', {s1: {status: 'proposed'}}],
  ['s1', 'approval: a planner changed its checks, which wait for approval', {s1: {proposedCriteria: []}}],
  ['s1', 'stopped: no winner', {s1: blocked()}],
  ['s1', 'stopped: it is blocked', {s1: {status: 'blocked'}}],
  ['s1', 'ready: run ap-1 has a winner now', {s1: {...blocked(), run: 'ap-1'}}, {rescued: ['s1']}],
  ['s1', 'later: after s2', {s1: {dependsOn: ['s2']}}],
  ['s1', 'later: after p1', {p1: blocked()}],
  ['s1', 'decision: it is your decision', {s1: {kind: 'decide'}}],
  ['s1', 'by-hand: it is something to find out', {s1: {kind: 'investigate'}}],
  ['s1', 'by-hand: no command can tell when it is done', {s1: {criteria: []}}],
  ['s1', 'ready: it is ready to be built', {}],
  ['s1', 'ready: run ap-1 has begun', {s1: {run: 'ap-1'}}],
  ['p1', 'parent: ', {s1: done}],
  ['p1', 'ready: its steps are closed, and its exit is to be measured', STEPS],
  ['p1', 'exit: no command measures its exit: all is there', {...STEPS, p1: {criteria: []}}],
  ['r1', 'parent: ', {...STEPS, p1: done}],
])('%s is %s', (id, expected, changes, activity = {}) => {
  const tree = treeOf(changes)
  const {state, need, reason} = standingOf(tree, tree.get(id), activityOf(activity))
  expect([`${need ?? state}: ${reason}`, state === 'needs-you']).toEqual([expected, need !== undefined])
})

const TWICE = 'recalibrate s2: it is blocked for the second time'
const FIRST = 'continue s1: it is ready to be built'
const FINISHED = 'finished every phase is closed'

test.each([
  ['wait s2: a "werk roadmap run" is working on it', {}, {working: 's2'}],
  ['recalibrate p1: the phase has closed', {...STEPS, p1: done}],
  [FINISHED, {...STEPS, p1: {...done, recalibratedFor: ['closed']}}],
  [FINISHED, {...STEPS, p1: {status: 'dropped'}}],
  [FINISHED, {...STEPS, p1: done, r1: done}],
  [TWICE, {s2: blocked(2)}],
  [FIRST, {s2: blocked(1)}],
  [FIRST, {s2: blocked()}],
  [FIRST, {s2: blocked(2, 'needs-person')}],
  [FIRST, {s2: {...blocked(2), status: 'dropped'}}],
  [FIRST, {s2: {...blocked(2), recalibratedFor: ['blocked']}}],
  [FIRST, {s2: blocked(2)}, {building: ['s2']}],
  ['continue s2: run ap-1 has begun', {s2: {run: 'ap-1'}}],
  ['continue s2: it is ready to be built', {}, {setAside: ['s1']}],
  ['decide s2: no winner', {s2: blocked()}, {building: ['s1']}],
  ['wait s2: it is in flight, in run ap-1', {s2: {run: 'ap-1'}}, {building: ['s2'], setAside: ['s1']}],
  ['wait s2: it cannot go on for now', {s1: done}, {setAside: ['s2']}],
])('next says "%s", case %#', (expected, changes, {setAside, ...activity} = {}) => {
  const {decision, reason} = decideNext(treeOf(changes), activityOf(activity), new Set(setAside))
  expect(`${decision} ${reason}`).toBe(expected)
})

test('a stop comes with the ways on', () => {
  const {options} = decideNext(treeOf({s1: done, s2: {status: 'proposed'}}), activityOf({}))
  expect(options.map(({id}) => id)).toEqual(['approve', 'reject'])
})

test('next names its node, with a title of at most 200 characters', () => {
  const {node} = decideNext(treeOf({s1: {title: 'x'.repeat(201)}}), activityOf({}))
  expect(node).toEqual({
    id: 's1',
    level: 'step',
    kind: 'execute',
    status: 'active',
    revision: 1,
    title: `${'x'.repeat(199)}…`,
  })
})
