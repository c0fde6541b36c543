import {join} from 'node:path'
import fc from 'fast-check'
import {describe, expect, test} from 'vitest'
import {openRepo} from '../../../src/engine/git/repo.ts'
import {decide} from '../../../src/engine/takt/decide.ts'
import {readBeats} from '../../../src/engine/takt/read-beats.ts'
import {beatsAheadOfScope, beatsGating} from '../../../src/engine/takt/unmet.ts'
import {agent, bash, DECLARATION, fenced, guardedRepo, UI_BEAT, write} from '../../guards/support.ts'

const GATED = write('a.tsx')

test.each([
  [{require: 'done'}, undefined, 'done', '.takt/done'],
  [{require: 'done'}, 'r2', '.takt/r2/done', '.takt/r1/done'],
  [{require: 'done'}, 'r2', '.takt/r2/done', 'done'],
  [{require: '.takt/done'}, 'r2', '.takt/done', '.takt/r2/.takt/done'],
  [{require: 'ROOT/done'}, 'r2', 'done', '.takt/r2/done'],
])('%o in run %s is met by %s, not by %s', async (beat, runId, marker, stale) => {
  const repo = guardedRepo()
  repo.write({[DECLARATION]: fenced({runId, beats: [{...UI_BEAT, ...beat}]}).replace('ROOT', repo.root), [stale]: ''})
  expect(await repo.verdict(GATED)).toBe('deny')
  repo.write({[marker]: ''})
  expect(await repo.verdict(GATED)).toBe('pass')
})

test.each([
  ['file', 'README.md', 'pass'],
  ['file', 'src', 'deny'],
  ['dir', 'src', 'pass'],
  ['dir', 'README.md', 'deny'],
  ['any', 'README.md/below', 'deny'],
])('requireKind %s with %s: %s', async (requireKind, require, verdict) => {
  expect(await guardedRepo([{...UI_BEAT, requireKind, require}]).verdict(GATED)).toBe(verdict)
})

test.each([
  [['Write'], write('a.tsx', 'Edit'), 'pass'],
  [['Write'], bash('touch a.tsx'), 'deny'],
  [['Edit'], {tool_name: 'NotebookEdit', tool_input: {notebook_path: 'src/ui/a.ipynb'}}, 'deny'],
  [['Bash'], GATED, 'pass'],
  [['Task'], agent('builder'), 'deny'],
  [['Agent'], agent('builder', 'go', 'Task'), 'deny'],
  [['Skill'], agent('builder'), 'pass'],
  [['Skill'], {tool_name: 'Skill', tool_input: {skill: 'other', name: 'builder'}}, 'pass'],
  [['Skill'], {tool_name: 'Skill', tool_input: {command: '/builder'}}, 'deny'],
  [undefined, write('../elsewhere/a.tsx'), 'deny'],
  [undefined, bash('touch ../elsewhere/a.tsx'), 'pass'],
])('tools %o and %j: %s', async (tools, call, verdict) => {
  expect(await guardedRepo([{...UI_BEAT, skills: ['builder'], tools}]).verdict(call)).toBe(verdict)
})

test('a call without a target is denied even when the marker exists', async () => {
  const repo = guardedRepo([{...UI_BEAT, skills: ['builder'], require: 'README.md'}])
  expect((await repo.judge({tool_name: 'Edit', tool_input: {}})).reason).toContain('names no file path')
  expect((await repo.judge({tool_name: 'Agent', tool_input: {prompt: 'go'}})).reason).toContain('subagent_type')
})

describe('when', () => {
  const beat = {...UI_BEAT, when: {path: 'state.json', equals: {phase: {a: 1, b: [true]}, stop: null}}}

  test.each([
    [undefined, 'pass'],
    ['{"stop": null, "phase": {"b": [true], "a": 1.0}, "more": 1}', 'deny'],
    ['\ufeff{"stop": null, "phase": {"a": 2, "b": [true]}}', 'pass'],
    ['{"stop": null, "phase": {"a": 1, "b": [1]}}', 'pass'],
    ['{"phase": {"a": 1, "b": [true]}}', 'pass'],
  ])('the state %s: %s', async (state, verdict) => {
    const repo = guardedRepo([beat])
    if (state) repo.write({'state.json': state})
    expect(await repo.verdict(GATED)).toBe(verdict)
  })

  test('a state that cannot be read denies all but its own repair', async () => {
    const repo = guardedRepo([beat])
    repo.write({'state.json': '[]', '.takt/design-done': ''})
    expect((await repo.judge(write('README.md'))).reason).toContain('state.json does not hold a JSON object')
    expect(await repo.verdict(write('state.json'))).toBe('pass')
  })
})

describe('markers', () => {
  const all = (name) => ({id: name, paths: ['*'], require: `.takt/${name}`})

  test('a beat on everything does not lock them away, but one that names them does', async () => {
    expect(await guardedRepo([all('a'), all('b')]).verdict(bash('mkdir -p .takt && touch .takt/a .takt/b'))).toBe(
      'pass',
    )
    expect(await guardedRepo([{...all('a'), paths: ['.takt/b']}, all('b')]).verdict(write('.takt/b'))).toBe('deny')
  })

  test('a beat on every command lets its own be marked', async () => {
    const repo = guardedRepo([{...all('a'), commands: ['*']}])
    expect([await repo.verdict(bash('ls')), await repo.verdict(bash('werk takt mark a'))]).toEqual(['deny', 'pass'])
  })

  test('one with a proof cannot be written any other way', async () => {
    const repo = guardedRepo([{...UI_BEAT, proof: 'true'}])
    repo.write({'../forged/design-done': ''})
    repo.sh('ln -s .takt/design-done alias')
    for (const call of [
      write('.takt/design-done'),
      write('.takt/design-done/inside'),
      write('alias'),
      bash('mkdir -p .takt/design-done'),
      bash('mkdir .takt; cp ../forged/design-done .takt'),
      bash('mv ../forged .takt'),
      bash('ln -s ../forged .takt'),
      bash('ln -s ../README.md .takt/design-done'),
      bash('touch .takt/"$1"'),
    ]) {
      expect((await repo.judge(call))?.reason, JSON.stringify(call)).toContain('only its proof may write')
    }
    expect(await repo.verdict(bash('mkdir -p .takt && touch .takt/other && rm -f .takt/design-done'))).toBe('pass')
  })
})

test('the first unmet beat that gates any target decides', () => {
  const names = fc.subarray(['a', 'b', 'c', 'd'], {minLength: 1})
  fc.assert(
    fc.property(
      fc.array(fc.record({paths: names, state: fc.constantFrom('blocked', 'satisfied', 'not-in-force')})),
      names,
      (typed, paths) => {
        const rules = readBeats(
          {beats: typed.map((beat, index) => ({id: `${index}`, paths: beat.paths, require: 'm'}))},
          [],
        )
        const refusal = decide(
          rules,
          paths.map((name) => ({kind: 'path', tool: 'Write', name})),
          ({id}) => typed[id],
        )
        const expected = typed.findIndex(
          (beat) => beat.state === 'blocked' && beat.paths.some((path) => paths.includes(path)),
        )
        expect(Number(refusal?.beat.id ?? -1)).toBe(expected)
      },
    ),
    {seed: 5, numRuns: 300},
  )
})

test("werk's own changes are held to the beats", async () => {
  const repo = guardedRepo([UI_BEAT, {id: 'met', paths: ['*'], require: 'README.md'}])
  repo.write({[join('web', DECLARATION)]: fenced({beats: [{id: 'css', paths: ['styles/*'], require: '.takt/css'}]})})
  const ask = async (env = {}) => ({
    scope: (await beatsAheadOfScope(openRepo(repo.root), ['src/**', 'docs/*.md', 'web/styles/*.css'], env)).map(
      ({beat, gated}) => [beat, gated],
    ),
    paths: (await beatsGating(openRepo(repo.root), ['a.md', 'new/a.tsx', 'web/styles/a.css'], env)).map(
      ({beat, gated}) => [beat, gated],
    ),
  })
  expect(await ask()).toEqual({
    scope: [
      ['ui-after-design', ['src/**']],
      ['css', ['web/styles/*.css']],
    ],
    paths: [
      ['ui-after-design', ['new/a.tsx']],
      ['css', ['web/styles/a.css']],
    ],
  })
  expect(await ask({TAKT_DISABLE_GUARD: '1'})).toEqual({scope: [], paths: []})
  repo.write({'.takt/design-done': '', 'web/.takt/css': ''})
  expect(await ask()).toEqual({scope: [], paths: []})
})
