import {existsSync, lstatSync, statSync} from 'node:fs'
import {dirname, join} from 'node:path'
import {execa} from 'execa'
import {afterEach, describe, expect, test, vi} from 'vitest'
import {probeHooks} from '../../src/guards/install/probe.ts'
import {guardedRepo, UI_BEAT, write} from '../guards/support.ts'
import {PROJECT, WERK} from '../support/sandbox.ts'

const LOCAL = '.claude/settings.local.json'
const ALL_AGENTS = ['--agent', 'claude', '--agent', 'codex', '--agent', 'gemini']
const install = (repo, ...flags) => repo.json(['hook', 'install', ...flags])
const outcomes = ({hooks}) => hooks.map(({outcome}) => outcome).join()

afterEach(() => {
  vi.unstubAllEnvs()
  vi.useRealTimers()
})

describe('install', () => {
  test.each([[[]], [['--user']], [['--shared']]])('%j installs once, and uninstalls without a trace', async (flags) => {
    const repo = guardedRepo()
    const first = await install(repo, ...ALL_AGENTS, ...flags)
    expect(outcomes(first)).toBe('installed,installed,installed')
    const texts = () => first.hooks.map(({file}) => repo.read(file))
    const before = texts()
    expect(before.map((text) => text.includes(WERK))).toEqual(Array(3).fill(flags[0] !== '--shared'))
    expect(repo.git('status', '--short') !== '').toBe(flags[0] === '--shared')

    expect(outcomes(await install(repo, ...ALL_AGENTS, ...flags))).toBe('unchanged,unchanged,unchanged')
    expect(texts()).toEqual(before)
    expect(outcomes(await install(repo, ...ALL_AGENTS, ...flags, '--uninstall'))).toBe('removed,removed,removed')
    expect(first.hooks.filter(({file}) => existsSync(file))).toEqual([])
  })

  test('keeps all else: comments, line ends, other hooks, a link and its mode', async () => {
    const repo = guardedRepo()
    const theirs = {matcher: 'Bash', hooks: [{type: 'command', command: 'my-linter'}]}
    const original = JSON.stringify({model: 'opus', hooks: {PreToolUse: [theirs]}}, null, '\t')
      .replace('{', '{\n\t// mine')
      .replaceAll('\n', '\r\n')
    repo.write({'../dotfiles/settings.json': original})
    repo.sh(`chmod 600 ../dotfiles/settings.json && mkdir .claude && ln -s ../../dotfiles/settings.json ${LOCAL}`)

    await install(repo)
    expect(JSON.parse(repo.read(LOCAL).replace('// mine', '')).hooks.PreToolUse).toEqual([
      theirs,
      {
        matcher: expect.stringContaining('Monitor'),
        hooks: [{type: 'command', command: WERK, args: ['hook', 'pretooluse'], timeout: 30, onFailure: 'block'}],
      },
    ])
    await install(repo, '--uninstall')
    expect(repo.read(LOCAL)).toBe(original)
    expect(lstatSync(join(repo.root, LOCAL)).isSymbolicLink()).toBe(true)
    expect(statSync(join(repo.root, LOCAL)).mode & 0o777).toBe(0o600)
  })

  test('replaces the hook of a werk that has moved, and keeps its neighbour', async () => {
    const repo = guardedRepo()
    const hooks = [
      {type: 'command', command: "'/old place/werk' hook pretooluse"},
      {type: 'command', command: 'my-linter'},
    ]
    repo.write({[LOCAL]: JSON.stringify({hooks: {PreToolUse: [{hooks}]}})})
    await install(repo)
    expect(
      JSON.parse(repo.read(LOCAL))
        .hooks.PreToolUse.flatMap((group) => group.hooks)
        .map(({command}) => command),
    ).toEqual(['my-linter', WERK])
  })

  test.each([
    ['{\n"a": 1\n"b": 2}', 'settings.json:3: the JSON is broken'],
    ['[]', 'does not hold a JSON object'],
    ['{"hooks": {"BeforeTool": {}}}', '"hooks.BeforeTool" is not a list'],
    ['['.repeat(200_000), 'nests too deeply'],
  ])('changes no file if one cannot be used: %#', async (text, cause) => {
    const repo = guardedRepo()
    repo.write({'.gemini/settings.json': text})
    expect(await install(repo, ...ALL_AGENTS)).toMatchObject({
      exit: 2,
      error: {message: expect.stringContaining(cause)},
    })
    expect(repo.git('status', '--short', '--ignored')).toBe('?? .gemini/')
  })

  test("keeps this machine's path out of a tracked file", async () => {
    const repo = guardedRepo(undefined, {'.gemini/settings.json': '{}'})
    expect((await install(repo, '--agent', 'gemini')).error.code).toBe('settings-tracked')
  })

  test('the committed form denies where werk is on PATH, and warns and passes where it is not', async () => {
    const repo = guardedRepo([UI_BEAT])
    await install(repo, '--shared')
    const {command} = JSON.parse(repo.read('.claude/settings.json')).hooks.PreToolUse[0].hooks[0]
    const run = (PATH) =>
      execa('/bin/sh', ['-c', command], {
        cwd: repo.root,
        env: {PATH},
        extendEnv: false,
        reject: false,
        input: JSON.stringify(write('a.tsx')),
      })
    expect((await run(dirname(WERK))).exitCode).toBe(2)
    const without = await run(repo.dir)
    expect(without.exitCode).toBe(0)
    expect(JSON.parse(without.stdout).systemMessage).toContain('werk is not installed')
  })
})

describe('the probe', () => {
  const probe = (repo) => {
    for (const [name, value] of Object.entries({...repo.env, CLAUDE_CONFIG_DIR: '', CODEX_HOME: ''}))
      vi.stubEnv(name, value)
    return probeHooks(join(repo.root, 'src'))
  }

  test('finds each hook live', async () => {
    const repo = guardedRepo()
    expect(await probe(repo)).toEqual([])
    await install(repo, ...ALL_AGENTS)
    expect(await probe(repo)).toMatchObject(['claude', 'codex', 'gemini'].map((agent) => ({agent, live: true})))
  })

  test.each([
    ['a werk that is gone', (text) => text.replaceAll(WERK, '/no-such-folder/werk'), 'exit 127'],
    [
      'a command that does more',
      (text) => text.replace(/"args": \[[^\]]*\],/, '').replace(WERK, 'true; werk hook pretooluse'),
      'was not run',
    ],
    ['a narrowed matcher', (text) => text.replace('|Bash', ''), 'leaves out Bash'],
    ['hooks switched off', (text) => text.replace('{', '{"disableAllHooks": true,'), 'disableAllHooks'],
    ['broken settings', (text) => text.slice(0, -5), 'the JSON is broken'],
  ])('tells of %s', async (_, change, problem) => {
    const repo = guardedRepo()
    await install(repo)
    repo.write({[LOCAL]: change(repo.read(LOCAL))})
    expect(await probe(repo)).toMatchObject([{live: false, problem: expect.stringContaining(problem)}])
  })
})

describe('pause', () => {
  test('holds in every worktree, is recorded, and ends by itself or on request', async () => {
    const repo = guardedRepo([UI_BEAT])
    repo.git('worktree', 'add', '-q', '../linked')
    const {record} = await repo.json(['hook', 'pause', '--minutes', '5', '--reason', 'hotfix'], {
      cwd: join(repo.dir, 'linked'),
    })
    expect(JSON.parse(repo.read(record))).toMatchObject({version: 1, reason: 'hotfix'})
    expect([await repo.verdict(write('a.tsx')), await repo.verdict('{"torn')]).toEqual(['pass', 'pass'])
    expect((await repo.werk(['takt', 'status'])).stdout).toContain('paused until')

    vi.setSystemTime(Date.now() + 6 * 60_000)
    expect(await repo.verdict(write('a.tsx'))).toBe('deny')
    vi.useRealTimers()
    await repo.werk(['hook', 'pause', '--minutes', '0'])
    expect(await repo.verdict(write('a.tsx'))).toBe('deny')
  })

  test('cannot be made longer by the agent that it frees', async () => {
    const repo = guardedRepo([UI_BEAT])
    await repo.werk(['hook', 'pause', '--minutes', '5'])
    expect(await repo.verdict({tool_name: 'Bash', tool_input: {command: 'werk hook pause --minutes 480'}})).toBe('ask')
  })

  test.each([[[]], [['--minutes', '481']], [['--minutes', 'ten']]])('refuses %j', async (flags) => {
    expect((await guardedRepo([UI_BEAT]).json(['hook', 'pause', ...flags])).exit).toBe(2)
  })
})

test.each(['pretooluse', 'stop'])('hook %s has help, and a wrong flag does not exit 1', async (event) => {
  const repo = guardedRepo()
  expect((await repo.werk(['hook', event, '--help'])).stdout).toContain('EXAMPLES')
  expect((await repo.werk(['hook', event, '--nope'])).exitCode).toBe(2)
})

test('nothing of oclif, ink or execa can load on the path of the hook', async () => {
  const {stdout} = await execa(
    join(PROJECT, 'node_modules/.bin/bun'),
    ['build', '--target=bun', 'src/commands/hook/answer.ts'],
    {cwd: PROJECT},
  )
  const packages = new Set(stdout.match(/(?<=^\/\/ node_modules\/)[^/]+/gm))
  expect(packages).toContain('unbash')
  expect(['@oclif', 'ink', 'execa'].filter((name) => packages.has(name))).toEqual([])
})
