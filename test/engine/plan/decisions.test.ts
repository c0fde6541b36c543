import fc from 'fast-check'
import {describe, expect, test} from 'vitest'
import {shapeOf} from '../../../src/engine/plan/compile/shape.ts'
import {routeOf} from '../../../src/engine/plan/record/rounds.ts'
import {courseOf} from '../../../src/engine/plan/workflow/course.ts'
import {sampleOf} from '../../../src/engine/plan/workflow/sample.ts'
import {schedule} from '../../../src/engine/scheduler.ts'
import {holds} from '../../support/properties.ts'
import {build, judge, script, synthesize, writer} from '../../support/workflows.ts'

const land = synthesize({id: 'land', writes: 'shared', borrowGate: undefined})

test.each([
  [[build(), judge(), land], 'contest+judge selection'],
  [[build(), script('sh a'), judge()], 'contest script hearing'],
  [[build(), judge({mode: 'plan'}), synthesize()], 'contest hearing synthesis'],
  [[build(), build({id: 'wider'})], 'contest contest'],
  [[build(), build({id: 'more', base: 'build'})], 'contest contest<build'],
  [[build(), land, build({id: 'more'})], 'contest selection contest<build'],
  [[writer(), writer({id: 'docs'}), build()], 'contest contest<write contest'],
  [[land], 'contest'],
])('the course of phases %#', (phases, legs) => {
  const words = courseOf(phases).map(
    ({kind, referee, on}) => kind + (referee ? `+${referee.id}` : '') + (on ? `<${on}` : ''),
  )
  expect(words.join(' ')).toBe(legs)
})

test('the sample is the one that the plugin takes, and never empty', () => {
  expect(sampleOf(4, {samplePct: 25, seed: 7})).toEqual([2])
  const property = fc.property(
    fc.integer({min: 1, max: 16}),
    fc.integer({min: 1, max: 100}),
    fc.integer(),
    (parts, samplePct, seed) => {
      const sample = sampleOf(parts, {samplePct, seed})
      expect(new Set(sample.filter((index) => index >= 0 && index < parts)).size).toBe(
        Math.ceil((parts * samplePct) / 100),
      )
    },
  )
  holds(property)
})

describe('the route', () => {
  const round = (outcome, blocking, ...unmet) => ({
    runId: 'r',
    hasAccepted: false,
    judge: {outcome, blocking},
    rejected: unmet.map((ids) => ({unmet: ids, diff: ''})),
  })
  const advanced = (...blockers) => blockers.map((id) => round('advanced', id))
  test.each([
    ['three rounds, each blocked anew', advanced('a', 'b', 'c'), {route: 'HALT'}],
    ['only two', advanced('a', 'b'), {route: 'CONTINUE'}],
    ['the same blocker twice', advanced('a', 'b', 'a'), {route: 'CONTINUE'}],
    ['one that closed', [...advanced('a', 'b', 'c'), round('closed', null)], {route: 'CONTINUE'}],
    ['a shared hole', [round('none', null, ['a3', 'a2'], ['a1', 'a2', 'a3'])], {route: 'SYNTHESIZE', criterion: 'a2'}],
    ['different holes', [round('none', null, ['a1'], ['a2'])], {route: 'CONTINUE'}],
  ])('after %s', (_, rounds, route) => expect(routeOf(rounds, 3)).toMatchObject(route))
})

test.each([
  ['one right answer that a check can tell', {}, {candidates: 1}],
  ['one that no check can', {criteria: [{check: 'a'}, {check: null}]}, {candidates: 3}],
  ['a width that was asked for', {isWidthChosen: true}, {candidates: 3}],
  ['no scoper', {scoping: undefined}, {candidates: 3}],
  ['disjoint sources', {scoping: {sources: ['a/**', 'b/**']}}, {sources: ['a/**', 'b/**']}],
  ['sources that overlap', {scoping: {sources: ['a/**', 'a/b/**']}}, {sources: []}],
])('the shape for %s', (_, facts, shape) => {
  const usual = {criteria: [{check: 'a'}], candidates: 3, isWidthChosen: false, scoping: {oneRightAnswer: true}}
  expect(shapeOf({...usual, ...facts})).toMatchObject(shape)
})

describe('the scheduler', () => {
  const graphs = fc.array(
    fc.record({
      edges: fc.array(fc.nat(), {maxLength: 3}),
      stops: fc.integer({min: 0, max: 9}).map((each) => each === 0),
    }),
    {maxLength: 12},
  )

  test('starts each piece once and after what it needs, and leaves nothing running', async () => {
    const property = fc.asyncProperty(graphs, fc.scheduler(), async (graph, chance) => {
      const [started, through, ended] = [[], new Set(), []]
      const work = graph.map(({edges, stops}, id) => ({
        id: `${id}`,
        after: id === 0 ? [] : edges.map((edge) => `${edge % id}`),
        async run() {
          expect(this.after.filter((each) => !through.has(each))).toEqual([])
          started.push(id)
          await chance.schedule(Promise.resolve())
          ended.push(id)
          if (!stops) through.add(this.id)
          return stops ? id : undefined
        },
      }))
      const stop = await chance.waitFor(schedule(work))
      expect(ended.toSorted()).toEqual([...new Set(started)].toSorted())
      expect(stop).toBe(started.toSorted((a, b) => a - b).find((id) => graph[id].stops))
      if (stop === undefined) expect(ended).toHaveLength(graph.length)
    })
    await holds(property)
  })

  test('runs side by side what does not depend on each other', async () => {
    const {promise, resolve} = Promise.withResolvers()
    const work = [
      {id: 'waits', after: [], run: () => promise},
      {id: 'frees', after: [], run: async () => resolve('freed')},
    ]
    expect(await schedule(work)).toBe('freed')
  })
})
