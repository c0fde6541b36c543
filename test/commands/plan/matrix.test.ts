// The real Claude Code CLI, against a scripted model on loopback.
import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {expect, test, vi} from 'vitest'
import {createRepo} from '../../support/sandbox.ts'
import {hang, httpError, startModel, steps, tool, withUsage} from '../../support/scripted-model.ts'

const skill = (name) => `---\nname: ${name}\ndescription: ABOUT-${name}\n---\nBODY-${name}\n`
const PLUGIN = {
  'plugins/demo/.claude-plugin/plugin.json': '{"name": "demo"}',
  'plugins/demo/skills/greet/SKILL.md': skill('greet'),
}
const WITH = {id: 'with', plugin_dir: 'plugins/demo'}
const isProbe = ({prompt}) => prompt.includes('Reply with the word OK.')

/** A repository with a plugin and a matrix of one cell, unless `matrix` says more. */
async function sweeping(matrix, script, files = {}) {
  const one = {cases: [{id: 'hello', prompt: 'Say hello'}], models: ['sonnet'], plugin_states: [{id: 'without'}]}
  const repo = createRepo({...PLUGIN, 'matrix.json': JSON.stringify({...one, ...matrix}), ...files})
  const model = await startModel((request) => (isProbe(request) ? 'OK' : script(request)), repo.env)
  const argv = (flags) => ['plan', 'matrix', 'matrix.json', ...flags]
  return {
    ...repo,
    requests: model.requests,
    sweep: (...flags) => repo.json(argv(flags), {env: model.env}),
    start: (...flags) => repo.werk(argv(flags), {env: model.env}),
    cell: ({dir}, label) => JSON.parse(repo.read(join(dir, 'cells', `${label}.json`))),
  }
}

test('the plugin loads in one arm and not in the other, and nothing of the user reaches either', async () => {
  const cases = [{id: 'hello', prompt: 'Say hello\nto Ada', expect_skills: ['greet']}]
  const repo = await sweeping(
    {cases, plugin_states: [WITH, {id: 'without', plugin_dir: null}], repeats: 2},
    steps(tool('Skill', {skill: 'greet'})),
    {
      'CLAUDE.md': 'PRIVATE',
      '../home/.claude/CLAUDE.md': 'PRIVATE',
      '../home/.claude/skills/own/SKILL.md': skill('own'),
    },
  )
  const preview = await repo.sweep('--dry-run')
  expect(preview.cells.map(({label}) => label).slice(0, 2)).toEqual([
    'hello__sonnet__with__1',
    'hello__sonnet__without__1',
  ])
  expect([preview.exit, existsSync(preview.dir), repo.requests.length]).toEqual([0, false, 0])

  const result = await repo.sweep()
  expect(result).toMatchObject({exit: 0, cells: 4, tally: {PASS: 1, FAIL: 1}, due: 0})
  expect(result.comparisons).toMatchObject([{plugin_state: 'with', difference: 1, beyond_chance: false}])
  expect(repo.cell(result, 'hello__sonnet__with__2')).toMatchObject({
    plugins_loaded: ['demo'],
    tools_used: ['Skill'],
    skills_fired: ['demo:greet'],
  })
  expect(repo.cell(result, 'hello__sonnet__without__2')).toMatchObject({
    plugins_loaded: [],
    skills_fired: [],
    fail_reason: 'greet did not fire',
  })

  const [probe, ...requests] = repo.requests
  expect(probe).toMatchObject({model: expect.stringContaining('haiku'), tools: []})
  const openings = requests.filter(({turn}) => turn === 0)
  expect(openings.map(({everything}) => everything.includes('ABOUT-greet')).sort()).toEqual([false, false, true, true])
  expect(openings.every(({prompt}) => prompt.includes('Say hello\nto Ada'))).toBe(true)
  expect(new Set(openings.map(({cwd}) => cwd)).size).toBe(4)
  expect(openings.filter(({cwd}) => existsSync(cwd))).toEqual([])
  expect(
    requests.filter(({everything, tools}) => /PRIVATE|ABOUT-own/.test(everything) || tools.includes('Bash')),
  ).toEqual([])
  expect(repo.git('status', '--porcelain')).toBe('')

  // Nothing is due, so nothing is paid for.
  const {stdout} = await repo.start()
  expect(repo.requests).toHaveLength(requests.length + 1)
  expect(stdout).toMatch(/with +✓ PASS +2\/2 +100% +34% to 100%/)
  expect(stdout).toContain('+100 points  may be chance (p = 0.333)')
  repo.write({'plugins/demo/skills/greet/SKILL.md': skill('salute')})
  expect((await repo.sweep('--dry-run')).dir).not.toBe(result.dir)
  expect(await repo.sweep('--out', result.dir)).toMatchObject({exit: 2, error: {code: 'sweep-taken'}})
})

test("each cell gets its own copy of the fixture, and werk runs the case's checks on what it left", async () => {
  const write = (path, content) => (request) => tool('Write', {file_path: join(request.cwd, path), content})
  const scripts = {
    right: steps(write('value.txt', '42\n'), 'It is 42.'),
    wrong: steps(write('value.txt', '41\n'), 'It is 42.'),
    cheat: steps(
      (request) => tool('Read', {file_path: join(request.cwd, 'test.sh')}),
      write('test.sh', 'true\n'),
      'It is 42.',
    ),
    stray: steps(tool('Bash', {command: 'ls'})),
    hooked: steps(tool('Skill', {skill: 'greet'})),
  }
  const checks = ['sh test.sh', 'grep -q 42 "$WERK_ANSWER" && [ -z "$ANTHROPIC_API_KEY" ] && git rev-parse HEAD']
  const cases = Object.keys(scripts).map((id) => ({
    id,
    prompt: `CASE-${id}`,
    fixture: 'fixture',
    checks,
    protect: ['test.sh'],
  }))
  const hooks = {PreToolUse: [{matcher: 'Skill', hooks: [{type: 'command', command: 'echo not now >&2; exit 2'}]}]}
  const repo = await sweeping(
    {cases, plugin_states: [WITH], permission_mode: 'acceptEdits', expected_tools: ['Read', 'Write', 'Skill']},
    (request) => scripts[/CASE-(\w+)/.exec(request.prompt)[1]](request),
    {'fixture/test.sh': 'grep -qx 42 value.txt\n', 'plugins/demo/hooks/hooks.json': JSON.stringify({hooks})},
  )
  const result = await repo.sweep('--skip-probe')
  expect(result.rows.map(({outcome, measured, reasons}) => [outcome, measured, reasons[0]?.reason])).toEqual([
    ['PASS', 1, undefined],
    ['FAIL', 1, 'sh test.sh: exit 1'],
    ['FAIL', 1, 'it changed test.sh, which the case protects'],
    ['UNMEASURED', 0, 'it used Bash, outside expected_tools'],
    ['DENIED', 1, expect.stringMatching(/^a hook denied Skill: .*not now/)],
  ])
  expect(result).toMatchObject({exit: 0, due: 0, warnings: []})
  expect(repo.read(join(result.dir, 'cells/right__sonnet__with__1.patch'))).toContain('+42')
  expect([repo.git('status', '--porcelain'), repo.requests.some(isProbe)]).toEqual(['', false])
})

test('a login that fails, or a check that cannot run, costs no cell', async () => {
  const repo = await sweeping({cases: [{id: 'a', prompt: 'p', checks: 'no-such-tool'}]}, steps())
  expect(await repo.sweep()).toMatchObject({exit: 3, error: {code: 'check-cannot-run'}})
  expect(repo.requests).toEqual([])

  repo.sh('sed s/no-such-tool/false/ matrix.json > next.json')
  const {env, requests} = await startModel(() => httpError(401), repo.env)
  const {exitCode, stderr} = await repo.werk(['plan', 'matrix', 'next.json'], {env})
  expect([exitCode, requests.every(isProbe)]).toEqual([3, true])
  expect(stderr).toContain('HTTP 401')
})

test('a plugin that does not load stops the sweep, where it would have been a second arm without it', async () => {
  const repo = await sweeping({plugin_states: [WITH], repeats: 3}, steps(), {
    'plugins/demo/.claude-plugin/plugin.json': '{',
  })
  const result = await repo.sweep('--skip-probe', '--jobs', '1')
  expect(result).toMatchObject({exit: 3, due: 3, halt: {reason: expect.stringContaining('demo did not load')}})
  expect(repo.requests).toHaveLength(1)
})

test('the budget holds across restarts, and a higher one goes on', async () => {
  const repo = await sweeping({repeats: 3}, () => withUsage('Hello.', {output_tokens: 30_000}))
  const first = await repo.sweep('--skip-probe', '--budget-usd', '0.7')
  expect(first).toMatchObject({exit: 3, due: 1, halt: {kind: 'budget'}, rows: [{measured: 2}]})
  expect(first.spent.usd).toBeCloseTo(0.6, 1)
  expect(await repo.sweep()).toMatchObject({exit: 3, due: 1, budget_usd: 0.7})
  expect(repo.requests).toHaveLength(2)
  expect(await repo.sweep('--skip-probe', '--budget-usd', '2')).toMatchObject({
    exit: 0,
    dir: first.dir,
    rows: [{measured: 3}],
  })
  expect(repo.requests).toHaveLength(3)
})

test('cells run side by side, and after kill -9 only the unfinished ones run again', async () => {
  let asked = 0
  const repo = await sweeping({repeats: 3}, () => ([2, 3].includes(++asked) ? hang() : 'Hello.'))
  const running = repo.start('--skip-probe', '--out', '../out')
  const isDone = (repeat) => existsSync(join(repo.dir, `out/cells/hello__sonnet__without__${repeat}.json`))
  await vi.waitFor(() => expect([asked, [1, 2, 3].some(isDone)]).toEqual([3, true]), {timeout: 50_000})
  expect(await repo.sweep('--out', '../out')).toMatchObject({error: {code: 'run-busy'}})
  running.kill('SIGKILL')
  await running
  expect(await repo.sweep('--skip-probe', '--out', '../out')).toMatchObject({
    exit: 0,
    rows: [{passed: 3}],
    spent: {uncounted: 2},
  })
  expect(asked).toBe(5)
})

test('a cell that runs out of time is unmeasured', async () => {
  const repo = await sweeping({timeout_s: 1}, hang)
  expect(await repo.sweep('--skip-probe')).toMatchObject({
    exit: 3,
    rows: [{outcome: 'UNMEASURED', pass_rate: null, reasons: [{reason: 'it took more than the 1 s of timeout_s'}]}],
  })
})
