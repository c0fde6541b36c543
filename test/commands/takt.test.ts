import {existsSync, statSync} from 'node:fs'
import {join} from 'node:path'
import {describe, expect, test} from 'vitest'
import {DECLARATION, guardedRepo, UI_BEAT, write} from '../guards/support.ts'

const PUSH_BEAT = {
  id: 'tests-first',
  commands: ['git push'],
  require: '.takt/tested',
  proof: 'cat ok',
  reason: 'Test first.',
}
const transcript = ({stdout, stderr, exitCode}) => `${[stdout, stderr].filter(Boolean).join('\n')}\n[exit ${exitCode}]`

describe('check', () => {
  test('validates', async () => {
    expect(transcript(await guardedRepo([UI_BEAT]).werk(['takt', 'check']))).toBe(
      '.claude/takt.local.md: 1 beat, valid.\n[exit 0]',
    )
    const repo = guardedRepo([
      {...UI_BEAT, colour: 'red'},
      {id: UI_BEAT.id, require: 'x'},
    ])
    repo.write({[DECLARATION]: `${repo.read(DECLARATION)}\n\`\`\`json\n{"beats": []}\n\`\`\``})
    expect(transcript(await repo.werk(['takt', 'check']))).toMatchInlineSnapshot(`
      ".claude/takt.local.md:14: warning: "colour" is ignored: the keys here are id, tools, paths, skills, commands, require, requireKind, reason, proof, when
      .claude/takt.local.md:16: warning: the beat has no "reason" to show in a denial
      .claude/takt.local.md:16: error: beat 'ui-after-design' gates nothing: give it "paths", "skills" or "commands"
      .claude/takt.local.md:17: warning: an earlier beat is also named 'ui-after-design'
      .claude/takt.local.md:25: warning: these beats are ignored: only the first JSON block counts
      .claude/takt.local.md: 2 beats, 1 error. Until that is put right, the hook denies every call.
      [exit 1]"
    `)
  })

  test('exits 2 without a declaration that can be read', async () => {
    const repo = guardedRepo()
    expect(await repo.json(['takt', 'check'])).toMatchObject({exit: 2, error: {code: 'no-declaration'}})
    repo.write({[DECLARATION]: '```json\n{"beats": [}\n```'})
    expect(await repo.json(['takt', 'check'])).toMatchObject({
      exit: 2,
      error: {message: expect.stringContaining('takt.local.md:2:')},
    })
  })

  test("gives the hook's own answers, from any folder", async () => {
    const repo = guardedRepo([{...UI_BEAT, skills: ['builder']}, PUSH_BEAT])
    const cwd = join(repo.root, 'src')
    const result = await repo.json(
      ['takt', 'check', '--skill', 'builder', 'ui/a.css', 'api', 'ui', '--command', 'git push'],
      {cwd},
    )
    expect(result.exit).toBe(1)
    expect(result.answers.map(({target, decision}) => `${target}: ${decision}`)).toEqual([
      'ui/a.css: deny',
      'api: allow',
      'ui: deny',
      'builder: deny',
      'git push: deny',
    ])
    expect(result.answers[0].reason).toBe((await repo.hook(write('src/ui/a.css'))).stderr)
    expect(transcript(await repo.werk(['takt', 'check', 'README.md']))).toBe('allowed  README.md\n[exit 0]')
    expect((await repo.werk(['takt', 'check', DECLARATION])).exitCode).toBe(4)
  })
})

test('status shows each beat', async () => {
  const later = {id: 'later', skills: ['land'], require: 'x', when: {path: 'state.json', equals: {phase: 'land'}}}
  const repo = guardedRepo([UI_BEAT, PUSH_BEAT, later])
  repo.write({'.takt/design-done': ''})
  expect(transcript(await repo.werk(['takt', 'status']))).toMatchInlineSnapshot(`
    ".claude/takt.local.md: 3 beats, 1 blocked
      satisfied     ui-after-design  Gates *.tsx, src/ui/*; .takt/design-done exists.
      blocked       tests-first      Gates git push.
                                     Required marker '.takt/tested' does not exist.
                                     Make "cat ok" pass, then run "werk takt mark tests-first".
      not in force  later            Gates land.
                                     state.json does not exist.
    [exit 0]"
  `)
  expect((await repo.json(['takt', 'status'])).beats.map(({state}) => state)).toEqual([
    'satisfied',
    'blocked',
    'not-in-force',
  ])
  expect(await guardedRepo().json(['takt', 'status'])).toMatchObject({exit: 0, beats: []})
})

describe('mark', () => {
  const mark = (repo, id, options) => repo.json(['takt', 'mark', id], options)
  const isMarked = (repo) => existsSync(join(repo.root, '.takt/tested'))

  test('follows the proof, which runs in the root', async () => {
    const repo = guardedRepo([PUSH_BEAT])
    expect(await mark(repo, 'tests-first')).toMatchObject({
      exit: 1,
      outcome: 'refused',
      proofs: [{tail: expect.stringContaining('cat: ok')}],
    })
    expect(isMarked(repo)).toBe(false)
    repo.write({ok: ''})
    expect(await mark(repo, 'tests-first', {cwd: join(repo.root, 'src')})).toMatchObject({exit: 0, outcome: 'marked'})
    expect(isMarked(repo)).toBe(true)
    repo.sh('rm ok')
    expect((await mark(repo, 'tests-first')).exit).toBe(1)
    expect(isMarked(repo)).toBe(false)
  })

  test.each(['no-such-tool', 'echo Ran 0 tests in 0.0s'])('the proof "%s" is unmeasured', async (proof) => {
    const repo = guardedRepo([{...PUSH_BEAT, proof}])
    expect(await mark(repo, 'tests-first')).toMatchObject({exit: 3, outcome: 'unmeasured'})
    expect(isMarked(repo)).toBe(false)
  })

  test('a beat that shares a marker is no way around its proof', async () => {
    const repo = guardedRepo([{...UI_BEAT, require: PUSH_BEAT.require}, PUSH_BEAT])
    expect((await mark(repo, UI_BEAT.id)).exit).toBe(1)
    expect(isMarked(repo)).toBe(false)
  })

  test("never replaces or removes a file of the user's", async () => {
    const repo = guardedRepo([{...PUSH_BEAT, require: 'README.md'}])
    expect((await mark(repo, 'tests-first')).exit).toBe(1)
    repo.write({ok: ''})
    expect((await mark(repo, 'tests-first')).exit).toBe(0)
    expect(repo.read('README.md')).toBe('hello\n')
  })

  test('makes the kind of marker that is required, under the run', async () => {
    const repo = guardedRepo({runId: 'r1', beats: [{...UI_BEAT, require: 'done', requireKind: 'dir'}]})
    expect(transcript(await repo.werk(['takt', 'mark', UI_BEAT.id]))).toBe(
      "Marked 'ui-after-design': .takt/r1/done\n[exit 0]",
    )
    expect(statSync(join(repo.root, '.takt/r1/done')).isDirectory()).toBe(true)
    expect((await mark(repo, 'ui-after-desing')).error.hint).toBe('Did you mean: ui-after-design')
  })
})
