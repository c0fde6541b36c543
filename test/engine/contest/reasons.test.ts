// Each rule of a contest's decisions, with the words that a person gets for it.
import {describe, expect, test} from 'vitest'
import {conclude, DEFAULT_BREAKER, haltFor, whyBreakerTrips} from '../../../src/engine/contest/conclusion.ts'
import {pick} from '../../../src/engine/contest/pick.ts'
import {standingOf, stateOfCriterion} from '../../../src/engine/contest/standing.ts'
import {CRITERIA, candidate, empty, failing, RULES, result, row, unbuilt} from '../../support/candidates.ts'

const ALONE = {...RULES, hasReferee: false}
const measured = (statuses, more = {}) => ({measurement: {results: statuses.map((each) => result(each)), ...more}})
const passing = (more) => measured(['passed'], more)
const reviewed = (verdict, perCriterion = [row('a1'), row('a2')], note = undefined) => ({
  review: {verdict, perCriterion, note},
})
const gate = (more) => ({gate: {broken: [], stillRed: [], ...more}})
const LINT = {stage: 'lint', folder: '.', command: 'xo'}
const flaky = (more) => measured(['failed'], {repeat: {flaky: ['true'], isShown: false, ...more}})

describe('a candidate', () => {
  test.each([
    [{measurement: undefined}, 'unmeasured, due measure: not measured yet'],
    [{review: undefined}, 'unmeasured, due referee: not refereed yet'],
    [{review: undefined, setback: {reason: 'an outage'}}, 'unmeasured, due referee: an outage'],
    [{build: {impossible: 'no such file'}}, 'rejected: the builder says that it cannot be done: no such file'],
    [{build: {files: 0}}, 'rejected: it changed nothing'],
    [{from: {tree: 'c1'}}, 'rejected: it changed nothing'],
    [{build: {protectedTouched: ['t.js'], outOfScope: ['x']}}, 'rejected: it changed protected files: t.js'],
    [{build: {outOfScope: ['x']}}, 'rejected: it changed files out of scope: x'],
    [measured(['unmeasured', 'failed', 'failed']), 'rejected: a1 failed (exit 1)'],
    [measured(['passed', 'unmeasured']), 'unmeasured, due measure: a1 is unmeasured (exit 1)'],
    [passing({suspicion: {reason: 'it knows the test'}}), 'rejected, for a person: it knows the test'],
    [
      passing({withBaseJudges: {paths: ['t.js'], results: [result('passed'), result('failed')]}}),
      'rejected, for a person: it passes only with its own changes to t.js',
    ],
    [passing({withBaseJudges: {paths: ['t.js'], results: [result('passed')]}}), 'accepted'],
    [gate({broken: [LINT]}), "rejected: it breaks the gate's lint stage (xo)"],
    [
      gate({broken: [{...LINT, folder: 'web', reason: 'exit 2'}]}),
      "rejected: it breaks the gate's lint stage in web (xo: exit 2)",
    ],
    [
      gate({propped: {job: LINT, paths: ['.xorc']}}),
      "rejected, for a person: the gate's lint stage passes only with its own changes to .xorc",
    ],
    [
      reviewed('cannot_judge', [row('a1', false)], 'cut off'),
      'unmeasured, for a person: the referee cannot judge it: cut off',
    ],
    [reviewed('accepted', [row('a1'), row('a2', false)]), 'rejected: the referee finds a2 not met: line 3'],
    [reviewed('rejected'), 'rejected: the referee rejected it'],
    [reviewed('rejected', [], 'ugly'), 'rejected: the referee rejected it: ugly'],
    [
      reviewed('accepted_different_approach', [], 'a cache'),
      'unmeasured, for a person: the referee finds that it solves the task another way: a cache',
    ],
    [reviewed('accepted', []), 'unmeasured, for a person: the referee said nothing on a1, a2'],
    [reviewed('accepted', [row('a1')]), 'unmeasured, for a person: the referee said nothing on a2'],
    [reviewed('accepted', [row('a2')]), 'accepted'],
    [{mustBeat: ['a2']}, 'accepted'],
    [{mustBeat: ['a3']}, 'rejected: it measures no better than the winner on a3'],
    [{mustBeat: ['a2'], review: undefined}, 'rejected: it measures no better than the winner on a2', ALONE],
    [{held: 'a script doubts it'}, 'unmeasured, for a person: a script doubts it'],
    [{review: undefined}, 'accepted', ALONE],
    [reviewed('rejected'), 'accepted', ALONE],
    [flaky(), 'accepted'],
    [flaky({isShown: true}), 'accepted', ALONE],
    [flaky(), 'unmeasured, for a person: only a flaky check shows the change', ALONE],
    [flaky({neverPassed: true}), 'unmeasured, for a person: only a flaky check shows the change'],
  ])('with %j is %s', (facts, expected, rules = RULES) => {
    const {outcome, due, needsPerson, reason} = standingOf(candidate('c1', facts), rules)
    const words = [outcome, due && `due ${due}`, needsPerson && 'for a person'].filter(Boolean).join(', ')
    expect(reason ? `${words}: ${reason}` : words).toBe(expected)
  })

  test('is due to be built until it is', () => {
    expect(standingOf({id: 'c1'}, RULES)).toEqual({outcome: 'unmeasured', due: 'build', reason: 'not built yet'})
  })

  const two = {measurement: {results: [result('passed'), result('failed', {criterion: 'a3', command: 'false'})]}}
  test.each([
    ['met met', {}],
    ['met met', two],
    ['met unjudged', {review: undefined}],
    ['met unmet', reviewed('accepted', [row('a1'), row('a2', false)])],
    ['unmet met', reviewed('accepted', [row('a1', false), row('a2')])],
    ['unmet met', measured(['passed', 'failed'])],
    ['unmeasured met', measured(['passed', 'unmeasured'])],
    ['unmeasured met', measured([])],
    ['unmeasured unmeasured', {measurement: undefined}],
    ['flaky met', flaky()],
    ['unmet unjudged', {...flaky(), ...reviewed('rejected', [row('a1', false)])}],
  ])('%# has its criteria %s', (expected, facts) => {
    expect(CRITERIA.map((each) => stateOfCriterion(candidate('c1', facts), each)).join(' ')).toBe(expected)
  })
})

describe('the pick', () => {
  const red = (...stages) => gate({stillRed: stages.map((stage) => ({stage}))})
  const survivors = (survived) => ({mutants: {survived}})
  // In the order of the rules: why, what the better one has, and what the worse one has.
  const LADDER = [
    ['you amended it', {build: {amendedFrom: 'x'}}, {}],
    ['it meets more criteria (2 against 1)', {}, {review: undefined}],
    ["it leaves fewer of the gate's test suites red (0 against 2)", red('lint'), red('unit', 'e2e')],
    ['it fails the new tests of fewer rivals (0 against 1)', {}, {failsTestsOf: ['c3']}],
    ['fewer of its mutants survive (1 against 2)', survivors(1), survivors(2)],
    ['the referee ranks it higher side by side', {rank: 2}, {}],
    ['it touches fewer files (1 against 2)', {}, {build: {files: 2}}],
    ['it changes fewer lines (4 against 5)', {build: {added: 4}}, {build: {added: 3, removed: 2}}],
  ]
  const having = (id, traits) =>
    candidate(id, Object.assign({}, ...traits, {build: Object.assign({}, ...traits.map(({build}) => build))}))

  test.each(LADDER.map(([why], at) => [why, at]))(
    'prefers one because %s, though it is worse by each later rule',
    (why, at) => {
      const [[, better, worse], ...later] = LADDER.slice(at)
      const loser = having('c1', [worse, ...later.map((rule) => rule[1])])
      const winner = having('c2', [better, ...later.map((rule) => rule[2])])
      expect(pick([loser, winner], ALONE)).toEqual({winner: 'c2', reasons: [`Over c1: ${why}.`]})
    },
  )

  test.each([
    [
      'Over c2: it touches fewer files (1 against 2). Over c3: c2 is better, since fewer of its mutants survive (1 against 4).',
      [candidate('c2', {build: {files: 2}, ...survivors(1)}), candidate('c3', survivors(4))],
    ],
    ['It is the only one accepted of 2 candidates.', [failing('c2')]],
    ['Over c2, c3: they are the same diff.', ['c2', 'c3'].map((id) => candidate(id, {build: {tree: 'c1'}}))],
    [
      'Over c3: it touches fewer files (1 against 2). Over c2: it touches fewer files (1 against 3).',
      [candidate('c2', {build: {files: 3}}), candidate('c3', {build: {files: 2}})],
    ],
  ])('says: %s', (reasons, others) => {
    const best = conclude([candidate('c1'), ...others], RULES, DEFAULT_BREAKER).pick
    expect([best.winner, best.reasons.join(' ')]).toEqual(['c1', reasons])
  })
})

describe('a batch without a winner', () => {
  const declines = (id) => candidate(id, {build: {impossible: `no ${id}`}})
  const held = (id, files) => candidate(id, {build: {files}, held: 'doubts'})
  const fails = (id, ...commands) =>
    candidate(id, {
      measurement: {
        results: [
          result('passed'),
          ...commands.map((command) => result('failed', {command, criterion: command, tail: id, log: `${id}.log`})),
        ],
      },
    })
  const NONE = {kind: 'no-winner', reason: 'NO CANDIDATE ACCEPTED.'}

  test.each([
    [
      [candidate('c1'), unbuilt('c2', 'usage-limit'), unbuilt('c3', 'stopped')],
      {kind: 'interrupted', reason: 'Interrupted. What was finished is kept.'},
    ],
    [
      [candidate('c1'), unbuilt('c2', 'usage-limit')],
      {kind: 'usage-limit', reason: 'A usage limit was reached: usage-limit'},
    ],
    [[unbuilt('c1', 'login'), unbuilt('c2', 'budget')], {kind: 'budget', reason: 'No winner yet, and budget.'}],
    [[failing('c1'), unbuilt('c2', 'login')], {kind: 'login', reason: 'ACQUISITION PROBLEM: login'}],
    [
      [unbuilt('c1')],
      {kind: 'environment', reason: 'ACQUISITION PROBLEM: no candidate was built. Fix the environment: outage'},
    ],
    [
      [unbuilt('c1'), candidate('c2', {review: undefined})],
      {kind: 'environment', reason: 'ACQUISITION PROBLEM: c2 could not be judged: not refereed yet'},
    ],
    [
      [failing('c1'), held('c2', 2), held('c3', 1)],
      {kind: 'needs-person', reason: 'Only a person can accept c3: doubts.', candidate: 'c3'},
    ],
    [
      ['c1', 'c2'].map((id) => candidate(id, reviewed('cannot_judge'))),
      {kind: 'needs-person', reason: 'Only a person can accept c1: the referee cannot judge it.', candidate: 'c1'},
    ],
    [
      [declines('c1'), declines('c2'), unbuilt('c3')],
      {kind: 'contract', reason: 'CONTRACT PROBLEM: every builder says that it cannot be done: no c1'},
    ],
    [
      [declines('c1'), failing('c2')],
      {
        kind: 'contract',
        reason:
          'CONTRACT PROBLEM: only 1 of 2 builders made a change within the scope. Fix the statement or the scope.',
      },
    ],
    [
      [fails('c1', 'a3', 'a4'), fails('c2', 'a5', 'a4'), empty('c3', {measurement: undefined})],
      {kind: 'no-winner', reason: 'NO CANDIDATE ACCEPTED: each one measured fails a4.', tail: 'c1', log: 'c1.log'},
    ],
    [[fails('c1', 'a3'), fails('c2', 'a4')], NONE],
    [[candidate('c1', {...reviewed('rejected'), setback: {kind: 'stopped', reason: 'an earlier try'}})], NONE],
  ])('halts, case %#', (batch, halt) => expect(conclude(batch, RULES, DEFAULT_BREAKER)).toEqual({halt}))

  test.each([
    ['usage-limit', 'usage-limit', 'A usage limit was reached: why'],
    ['budget', 'budget', 'No winner yet: no tests, and why.'],
    ['login', 'login', 'ACQUISITION PROBLEM: no tests: why'],
    ['outage', 'environment', 'ACQUISITION PROBLEM: no tests: why'],
  ])('halts a step that %s has set back', (setback, kind, reason) => {
    expect(haltFor({kind: setback, reason: 'why'}, 'no tests')).toEqual({kind, reason})
  })
})

test.each([
  ['a bad batch after a good one', [failing('c1'), failing('c2'), empty('c3', {batch: 2})], '0 of 1'],
  ['a good batch after a bad one', [empty('c1'), empty('c2'), failing('c3', {batch: 2})], undefined],
  ['a synthesis that changed nothing', [failing('c1'), empty('c2', {mustBeat: ['a1']})], undefined],
  ['builders that left earlier work as it was', [failing('c1'), failing('c2', {from: {tree: 'c2'}})], '1 of 2'],
  ['three usable of five', [...['c1', 'c2', 'c3'].map((id) => failing(id)), empty('c4'), empty('c5')], '3 of 5'],
])('the breaker, given %s', (_, batch, share) => {
  expect(whyBreakerTrips(batch, DEFAULT_BREAKER)?.match(/\d of \d/)[0]).toBe(share)
})
