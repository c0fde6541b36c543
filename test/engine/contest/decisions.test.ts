import fc from 'fast-check'
import {describe, expect, test} from 'vitest'
import {conclude, DEFAULT_BREAKER, whyBreakerTrips} from '../../../src/engine/contest/conclusion.ts'
import {statusOf} from '../../../src/engine/contest/measure.ts'
import {pick} from '../../../src/engine/contest/pick.ts'
import {fitDiff} from '../../../src/engine/contest/referee.ts'
import {standingOf} from '../../../src/engine/contest/standing.ts'
import {candidate, empty, failing, RULES, result, row, unbuilt} from '../../support/candidates.ts'
import {holds} from '../../support/properties.ts'

const maybe = (arbitrary) => fc.option(arbitrary, {nil: undefined, freq: 8})
const mostly = (usual, ...others) => fc.constantFrom(usual, usual, usual, usual, ...others)
const results = mostly('passed', 'failed', 'unmeasured').map((status) => [result(status)])
const anyCandidate = fc.record({
  build: maybe(
    fc.record({
      tree: fc.constant('tree'),
      files: mostly(1, 0, 2),
      added: fc.nat(2),
      removed: fc.nat(1),
      outOfScope: mostly([], ['x']),
      protectedTouched: mostly([], ['x']),
    }),
  ),
  measurement: maybe(
    fc.record({results, withBaseJudges: fc.option(fc.record({paths: fc.constant(['t']), results}), {nil: undefined})}),
  ),
  review: maybe(
    fc.record({
      verdict: mostly('accepted', 'rejected', 'cannot_judge', 'accepted_different_approach'),
      perCriterion: mostly([row('a1'), row('a2')], [], [row('a1')], [row('a2')], [row('a1'), row('a2', false)]),
    }),
  ),
})
const anyBatch = fc
  .array(anyCandidate, {minLength: 1, maxLength: 12, size: 'max'})
  .map((batch) =>
    batch.map((each, at) => ({...each, id: `c${at + 1}`, build: each.build && {...each.build, tree: at}})),
  )

describe('standing', () => {
  test('a candidate is accepted exactly when everything speaks for it', () => {
    holds(
      fc.property(anyCandidate, (each) => {
        const {build, measurement, review} = each
        const isSound = build?.files > 0 && build.outOfScope.length + build.protectedTouched.length === 0
        const passes =
          measurement !== undefined &&
          [...measurement.results, ...(measurement.withBaseJudges?.results ?? [])].every(
            ({status}) => status === 'passed',
          )
        const isAffirmed =
          review?.verdict === 'accepted' &&
          review.perCriterion.every(({met}) => met) &&
          review.perCriterion.some(({id}) => id === 'a2')
        expect(standingOf(each, RULES).outcome === 'accepted').toBe(isSound && passes && isAffirmed)
        if (standingOf(each, RULES).needsPerson)
          expect(isSound && measurement.results[0].status === 'passed').toBe(true)
      }),
      3000,
    )
  })

  test.each([
    ['passed', 'passed', 'passed'],
    ['failed', 'failed', 'failed'],
    ['timeout', 'failed', 'failed'],
    ['timeout', 'timeout', 'unmeasured'],
    ['no-tests', 'passed', 'failed'],
    ['no-tests', 'no-tests', 'unmeasured'],
    ['missing-tool', 'failed', 'failed'],
    ['missing-file', 'missing-file', 'failed'],
    ['not-prepared', 'failed', 'failed'],
    ['no-service', 'passed', 'unmeasured'],
  ])('a check that shows %s, and %s on the base, is %s', (finding, onBase, status) => {
    expect(statusOf({finding}, {finding: onBase})).toBe(status)
  })
})

describe('pick', () => {
  test('explains each defeat by the first rule that tells the two apart', () => {
    const batch = [
      candidate('c10'),
      candidate('c2'),
      candidate('c3', {build: {files: 2}}),
      candidate('c4', {build: {added: 9}}),
      failing('c1'),
    ]
    expect(pick(batch, RULES)).toEqual({
      winner: 'c2',
      reasons: [
        'Over c10: they tie, and it comes first.',
        'Over c4: it changes fewer lines (1 against 9).',
        'Over c3: it touches fewer files (1 against 2).',
      ],
    })
    expect(pick([...batch, candidate('c5', {build: {files: 9, amendedFrom: 'x'}})], RULES).winner).toBe('c5')
  })

  test('goes by surviving mutants, by which a diff without any mutant neither wins nor loses', () => {
    const mutated = (id, survived, files) => candidate(id, {build: {files}, mutants: {total: 9, survived, places: []}})
    const unmutated = (files) => candidate('c3', {build: {files}, mutants: {unmeasured: 'nothing to mutate'}})
    const pair = [mutated('c1', 4, 1), mutated('c2', 1, 3)]
    expect(pick([...pair, unmutated(4)], RULES)).toEqual({
      winner: 'c2',
      reasons: [
        'Over c3: it touches fewer files (3 against 4).',
        'Over c1: fewer of its mutants survive (1 against 4).',
      ],
    })
    expect(pick([...pair, unmutated(2)], RULES)).toEqual({
      winner: 'c3',
      reasons: [
        'Over c2: it touches fewer files (2 against 3).',
        'Over c1: c2 is better, since fewer of its mutants survive (1 against 4).',
      ],
    })
  })

  test('is an accepted candidate if there is one, whatever the order', () => {
    holds(
      fc.property(anyBatch, (batch) => {
        const accepted = batch.filter((each) => standingOf(each, RULES).outcome === 'accepted').map(({id}) => id)
        const winner = pick(batch, RULES)?.winner
        expect(accepted.length === 0 ? winner === undefined : accepted.includes(winner)).toBe(true)
        expect(pick(batch.toReversed(), RULES)?.winner).toBe(winner)
        expect(conclude(batch, RULES, DEFAULT_BREAKER).pick?.winner).toBe(winner)
      }),
    )
  })
})

describe('conclusion', () => {
  test.each([
    ['nobody built', [unbuilt('c1'), unbuilt('c2')], 'environment'],
    ['one of two usable', [failing('c1'), empty('c2')], 'contract'],
    ['two of three usable', [failing('c1'), failing('c2'), empty('c3')], 'no-winner'],
    ['one usable, two outages', [failing('c1'), unbuilt('c2'), unbuilt('c3')], 'no-winner'],
    ['a referee is still due', [failing('c1'), candidate('c2', {review: undefined})], 'environment'],
    ['a usage limit, though one is accepted', [candidate('c1'), unbuilt('c2', 'usage-limit')], 'usage-limit'],
    ['the budget', [failing('c1'), unbuilt('c2', 'budget')], 'budget'],
  ])('%s', (_, batch, kind) => {
    expect(conclude(batch, RULES, DEFAULT_BREAKER).halt.kind).toBe(kind)
  })

  test('an accepted candidate stands although the breaker trips', () => {
    const batch = [empty('c1'), empty('c2'), candidate('c3')]
    expect(whyBreakerTrips(batch, DEFAULT_BREAKER)).toContain('1 of 3')
    expect(conclude(batch, RULES, DEFAULT_BREAKER).pick.winner).toBe('c3')
  })

  test('outages never move the breaker', () => {
    holds(
      fc.property(anyBatch, (batch) => {
        expect(whyBreakerTrips([...batch, unbuilt('c99')], DEFAULT_BREAKER)).toBe(
          whyBreakerTrips(batch, DEFAULT_BREAKER),
        )
      }),
    )
  })
})

test("a long file is cut from a referee's diff before a short one is", () => {
  const section = (name, size) => `diff --git a/${name} b/${name}\n+${'x'.repeat(size)}\n`
  const fitted = fitDiff(section('lock', 5000) + section('code', 300), 1000)
  expect(fitted).toContain(section('code', 300))
  expect(fitted).toMatch(/\[\d+ more characters are not shown\]/)
  expect(fitted.length).toBeLessThan(1100)
})
