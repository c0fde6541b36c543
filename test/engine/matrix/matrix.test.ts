import {symlinkSync} from 'node:fs'
import {join} from 'node:path'
import fc from 'fast-check'
import {describe, expect, test} from 'vitest'
import {fingerprintOf} from '../../../src/engine/matrix/fingerprint.ts'
import {cellsOf, doubtsAbout, loadMatrix} from '../../../src/engine/matrix/matrix.ts'
import {scoreConduct} from '../../../src/engine/matrix/score.ts'
import {fisherP, holmAdjusted, wilsonInterval} from '../../../src/engine/matrix/statistics.ts'
import {summarize} from '../../../src/engine/matrix/summary.ts'
import {tempDir, writeFiles} from '../../support/sandbox.ts'

const BASE = {
  cases: [{id: 'a', prompt: 'p', expect_skills: ['greet'], forbid_skills: ['demo:rude']}],
  models: ['sonnet'],
  plugin_states: [{id: 'with', plugin_dir: 'demo'}, {id: 'without'}],
}

function load(typed, dir = tempDir()) {
  const text = typeof typed === 'string' ? typed : JSON.stringify({...BASE, ...typed}, null, 1)
  writeFiles(dir, {'m.json': text, 'demo/skills/greet/SKILL.md': 'hi'})
  return loadMatrix(join(dir, 'm.json'), dir, dir)
}

describe('a matrix file', () => {
  test.each([
    [{allowed_tools: ['Skill']}, /m.json:\d+: allowed_tools: .*restricts nothing/],
    [{allowed_tools: []}, 'restricts nothing'],
    [{cases: [{id: 'a', prompt: 'p', allowedTools: 'Skill'}]}, 'restricts nothing'],
    [{cases: []}, 'cases: needs at least one entry'],
    [{models: undefined}, 'models: is missing'],
    [{models: ['opus', 'Opus']}, '"Opus" is used twice'],
    [{cases: [{id: 'a', prompt: ' '}]}, 'm.json:5: cases[0].prompt: must not be blank'],
    [{repeats: 0}, 'repeats'],
    [{repeats: 1e9}, 'the most is 10000'],
    [{repaets: 2}, 'did you mean "repeats"'],
    [{permission_mode: 'yolo'}, 'permission_mode'],
    [{plugin_states: [{id: 'with', plugin_dir: 'nowhere'}]}, 'there is no folder "nowhere"'],
    [{cases: ['a', 'a__b'].map((id) => ({id, prompt: 'p'})), models: ['c', 'b__c']}, 'two cells would be named'],
    ['{"repeats": 1,\n"repeats": 2}', 'm.json:2: "repeats" is given twice'],
    ['cases:\n  - id: a', 'the JSON is broken'],
  ])('%j is rejected', (typed, words) => expect(() => load(typed)).toThrow(words))

  test('is read as it was meant', () => {
    const dir = tempDir()
    const clean = load({permission_mode: 'acceptEdits', expected_tools: ['Read', 'Edit']}, dir)
    const typed = {...BASE, _why: 'x', models: 'sonnet', PermissionMode: 'acceptedits', 'expected-tools': 'read, edit'}
    expect(load(`\ufeff// remark\r\n${JSON.stringify(typed).replace(/}$/, ',}')}`, dir)).toEqual(clean)
    expect(clean.conditions.disallowed_tools.filter((tool) => ['Read', 'Bash'].includes(tool))).toEqual(['Bash'])
  })

  test('gives each cell a plain name of its own, whatever the ids', () => {
    const matrix = load({})
    const ids = fc.uniqueArray(fc.string({unit: 'binary', minLength: 1}), {minLength: 1})
    const property = fc.property(ids, (models) => {
      const labels = cellsOf({...matrix, models}).map(({label}) => label)
      expect(new Set(labels).size).toBe(models.length * 2)
      for (const label of labels) expect(label).toMatch(/^\w[\w.-]{1,200}$/)
    })
    fc.assert(property, {seed: 9})
  })

  test('is doubted if nothing could fail, or no tool could read its fixture', () => {
    const cases = [
      {id: 'a', prompt: 'p'},
      {id: 'b', prompt: 'p', fixture: 'demo', checks: 'true'},
      {...BASE.cases[0], id: 'c'},
    ]
    expect(doubtsAbout(load({cases}))).toEqual([
      expect.stringContaining('any answer passes'),
      expect.stringContaining('no tool can read'),
    ])
  })

  test('is the same sweep with other limits or repeats, but not with other conditions or files', () => {
    const dir = tempDir()
    const print = (more) => fingerprintOf(load({plugin_states: [{id: 'here', plugin_dir: '.'}], ...more}, dir))
    const first = print({})
    writeFiles(dir, {'analysis/arbeitsplan/x': '', 'out/sweep.json': '', 'demo/__pycache__/x': ''})
    expect(print({repeats: 9, budget_usd: 1, timeout_s: 5})).toBe(first)
    expect(print({permission_mode: 'manual'})).not.toBe(first)
    writeFiles(dir, {'demo/hooks/hooks.json': '{}'})
    expect(print({})).not.toBe(first)

    const shared = tempDir()
    symlinkSync(shared, `${dir}/demo/shared`)
    symlinkSync(shared, `${shared}/loop`)
    const linked = print({})
    writeFiles(shared, {'SKILL.md': 'edited'})
    expect(print({})).not.toBe(linked)
  })
})

test.each([
  ['with', {}, {}, undefined, undefined],
  ['with', {skills: []}, {}, 'FAIL', undefined],
  ['with', {skills: ['demo:greet', 'demo:rude']}, {}, 'FAIL', undefined],
  ['with', {}, {exit: 1}, 'FAIL', undefined],
  ['with', {hookDenials: [{tool: 'Skill', reason: 'no'}]}, {}, 'DENIED', undefined],
  ['with', {tools: ['Skill', 'mcp__x'], skills: []}, {}, 'UNMEASURED', undefined],
  ['with', {plugins: []}, {}, 'UNMEASURED', true],
  ['with', {plugins: [{name: 'demo', path: '/installed/demo'}]}, {}, 'UNMEASURED', true],
  ['with', {skills: []}, {ending: {setback: {kind: 'outage', reason: '529'}}}, 'UNMEASURED', true],
  ['with', {}, {ending: {text: '', cutShort: true}}, 'UNMEASURED', true],
  ['without', {plugins: [], skills: []}, {}, 'FAIL', undefined],
  ['without', {plugins: [], skills: ['greet']}, {}, 'FALSE_POSITIVE', undefined],
  ['without', {}, {}, 'UNMEASURED', true],
])('a cell %s the plugin that shows %j and %j is %s', (arm, seen, more, outcome, isDue) => {
  const matrix = load({})
  const cell = cellsOf(matrix).find(({state}) => state.id === arm)
  const plugins = [{name: 'demo', path: matrix.states[0].plugins[0].dir}]
  const observed = {plugins, pluginErrors: [], tools: ['Skill'], skills: ['demo:greet'], hookDenials: [], ...seen}
  const score = scoreConduct(matrix, cell, {ending: {text: ''}, exit: 0, maxUsd: 1, observed, ...more})
  expect([score?.outcome, score?.isDue]).toEqual([outcome, isDue])
})

describe('statistics', () => {
  const of = (passed, measured) => ({passed, measured})

  test('agree with the textbook examples', () => {
    expect(wilsonInterval(of(81, 263)).map((end) => end.toFixed(4))).toEqual(['0.2553', '0.3662'])
    expect(wilsonInterval(of(0, 20)).map((end) => end.toFixed(4))).toEqual(['0.0000', '0.1611'])
    expect(fisherP(of(3, 4), of(1, 4))).toBeCloseTo(34 / 70, 9)
    expect(fisherP(of(1, 10), of(11, 14))).toBeCloseTo(0.002759, 6)
    expect(holmAdjusted([0.01, 0.04, 0.03, 0.005]).map((p) => p.toFixed(2))).toEqual(['0.03', '0.06', '0.06', '0.02'])
  })

  test('an interval holds its rate and has a width, and the test does not care which arm is first', () => {
    const tally = fc
      .integer({min: 1, max: 300})
      .chain((measured) => fc.nat(measured).map((passed) => of(passed, measured)))
    const property = fc.property(tally, tally, (a, b) => {
      const [low, high] = wilsonInterval(a)
      const rate = a.passed / a.measured
      expect(low >= 0 && low <= rate && rate <= high && high <= 1 && low < high).toBe(true)
      expect(fisherP(a, b)).toBeCloseTo(fisherP(b, a), 6)
      expect(fisherP(a, a)).toBeCloseTo(1, 6)
    })
    fc.assert(property, {seed: 9})
  })

  test('leave unmeasured cells out, and do not take three repeats for proof', () => {
    const summary = (arms) =>
      summarize(
        load({repeats: 4}),
        Object.entries(arms).flatMap(([plugin_state, letters]) =>
          [...letters].map((letter) => ({
            case: 'a',
            model: 'sonnet',
            plugin_state,
            outcome: {P: 'PASS', F: 'FAIL', U: 'UNMEASURED'}[letter],
          })),
        ),
      )
    expect(summary({with: 'PPPU', without: 'FFF'})).toMatchObject({
      rows: [
        {outcome: 'PASS', measured: 3, total: 4, pass_rate: 1, interval: [expect.closeTo(0.44), 1]},
        {outcome: 'FAIL'},
      ],
      comparisons: [{against: {plugin_state: 'without'}, p: expect.closeTo(0.1), beyond_chance: false}],
    })
    expect(summary({with: 'PPPP', without: 'FFFF'}).comparisons).toMatchObject([{beyond_chance: true}])
    expect(summary({with: 'PF', without: 'U'})).toMatchObject({tally: {UNSTABLE: 1, UNMEASURED: 1}, comparisons: []})
  })
})
