import {symlinkSync} from 'node:fs'
import {join} from 'node:path'
import {describe, expect, test} from 'vitest'
import manifest from '../../oclif.manifest.json'
import {version} from '../../package.json'
import {project, RIGHT} from '../support/plans.ts'
import {createRepo} from '../support/sandbox.ts'

describe('the command line', () => {
  test('has help with examples and --json for every command', async () => {
    const repo = createRepo()
    for (const {id} of Object.values(manifest.commands).filter(
      ({hidden, enableJsonFlag}) => !hidden && enableJsonFlag,
    )) {
      const {stdout, exitCode} = await repo.werk([...id.split(':'), '--help'])
      expect(exitCode).toBe(0)
      expect(stdout).toContain('--json')
      expect(stdout.split('EXAMPLES')[1]).toContain(`werk ${id.replace(':', ' ')}`)
    }
    expect((await repo.werk(['plan'])).stdout).toContain('plan compile')
    expect((await repo.werk(['--version'])).stdout).toBe(`werk ${version}`)
  })

  test.each([
    [['plan', 'comple', 'x'], 'Did you mean: werk plan compile'],
    [['pln', 'run'], 'Did you mean: werk plan run'],
    [['land'], 'Did you mean: werk plan land'],
    [['plan', 'land', '--comit'], 'Did you mean: --commit'],
    [['plan', 'compile', 'add', 'a', 'limit'], 'Put quotes around'],
    [['plan', 'compile', 'x', '--candidates', '17'], '16'],
    [['plan', 'compile', 'x', '--budget-usd', 'lots'], 'Expected an amount above 0'],
    [['plan', 'compile'], 'The change is not described'],
    [['plan', 'compile', 'x', '--scope', '!src/gen/**'], 'globs cannot be negated'],
    [['plan', 'status'], 'There is no run in'],
    [['plan', '--bogus'], 'needs a command before --bogus'],
    [['roadmap', 'lint', ''], 'A path is empty'],
  ])('werk %j is bad usage', async (args, words) => {
    const {stdout, stderr, exitCode} = await createRepo().werk(args)
    expect({stdout, exitCode}).toEqual({stdout: '', exitCode: 2})
    expect(stderr).toMatch(/^Error: [\s\S]+\nHint: /)
    expect(stderr).toContain(words)
  })

  test('prints an error as one JSON object when asked', async () => {
    expect(await createRepo().json(['nonsense'])).toEqual({
      error: {code: 'unknown-command', message: 'There is no command "nonsense"', hint: expect.any(String)},
      exit: 2,
    })
  })

  test("needs nothing but git and sh, and ignores the project's .env and bunfig.toml", async () => {
    const files = {
      '.env': 'WERK_CACHE_DIR=inside\n',
      'bunfig.toml': 'preload = ["./boom.js"]\n',
      'boom.js': 'process.exit(9)',
    }
    const repo = project({right: RIGHT}, {files})
    symlinkSync(repo.sh('command -v git'), join(repo.env.TMPDIR, 'git'))
    const result = await repo.contest({checks: ['read v < src/value.txt; [ $v = 42 ]'], env: {PATH: repo.env.TMPDIR}})
    expect(result).toMatchObject({winner: 'c1', exit: 0})
  })
})

describe('bad input', () => {
  const compile = ['plan', 'compile', 'x', '--check', 'true', '--scope', 'src']

  test('no repository', async () => {
    const repo = createRepo()
    const {error, exit} = await repo.json(compile, {cwd: repo.env.HOME})
    expect({...error, exit}).toMatchObject({
      code: 'no-repository',
      message: expect.stringContaining(repo.env.HOME),
      exit: 2,
    })
  })

  test('no commits', async () => {
    expect(await createRepo({}, {commit: false}).json(compile)).toMatchObject({error: {code: 'no-commits'}, exit: 2})
  })

  test('a broken werk.yaml', async () => {
    const repo = createRepo({'werk.yaml': 'agents:\n  mine:\n    comand: x\n'})
    expect((await repo.werk(compile)).stderr).toContain(
      'werk.yaml:3: agents.mine: unknown key "comand"; did you mean "command"?',
    )
  })

  test('an unknown agent', async () => {
    const repo = project({codemod: RIGHT})
    expect(await repo.json([...compile, '--agent', 'codemd'])).toMatchObject({
      error: {code: 'unknown-agent', hint: 'Did you mean: codemod'},
      exit: 2,
    })
    expect((await repo.json(['plan', 'list'])).runs).toEqual([])
  })

  test('a merge in progress', async () => {
    const repo = project({right: RIGHT})
    await repo.contest()
    await repo.compile()
    repo.sh(`git switch -qc side; echo a > notes.txt; git commit -qam a
      git switch -q main; echo b > notes.txt; git commit -qam b; git merge side || true`)
    const before = repo.everything()
    const won = (await repo.json(['plan', 'list'])).runs[1].runId
    for (const args of [compile, ['plan', 'run'], ['plan', 'land', won]]) {
      expect(await repo.json(args)).toMatchObject({error: {code: 'operation-in-progress'}, exit: 2})
    }
    expect(repo.everything()).toBe(before)
  })

  test('a plan that was edited, and a damaged state', async () => {
    const repo = project({right: RIGHT})
    const {workflow} = await repo.compile()
    repo.sh(`chmod u+w ${workflow}; echo >> ${workflow}`)
    expect(await repo.json(['plan', 'run'])).toMatchObject({error: {code: 'plan-changed'}, exit: 2})
    repo.sh(`echo '{' > $(dirname ${workflow})/state.json`)
    expect(await repo.json(['plan', 'status'])).toMatchObject({error: {code: 'damaged-record'}, exit: 2})
    expect((await repo.json(['plan', 'list'])).runs).toMatchObject([{state: 'unreadable'}])
  })

  test('text from a statement or an agent stays text', async () => {
    const repo = project({right: RIGHT, loud: String.raw`printf '\033]0;title\007\010boo\n'; exit 1`})
    await repo.compile({statement: 'make it \u001b[2J42'})
    const {stdout, stderr} = await repo.werk(['plan', 'run'])
    expect(stdout).toContain(String.raw`make it \u{1b}[2J42`)
    expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]/u)
  })
})

describe('init and doctor', () => {
  test('init writes settings that are valid with and without the comment signs, and never overwrites', async () => {
    const repo = createRepo({'package.json': '{}', 'package-lock.json': '{}'})
    expect(await repo.json(['init'])).toMatchObject({created: true, setup: [expect.stringMatching(/^npm ci /)]})
    const uncommented = repo.read('werk.yaml').replace(/^# (\w+:.*| {2,}\w+:.*)$/gm, '$1')
    repo.write({'werk.yaml': uncommented})
    expect(await repo.json(['init'])).toMatchObject({created: false, setup: ['npm ci']})
    expect(repo.read('werk.yaml')).toBe(uncommented)
  })

  test('doctor passes a sound set-up, and names each problem of a broken one', async () => {
    const sound = project({mine: RIGHT}, {settings: {plan: {agents: 'mine', referee: 'none'}}})
    expect(await sound.json(['doctor'])).toMatchObject({ok: true, exit: 0})

    const {checks, exit} = await createRepo({'werk.yaml': 'setup: [1'}, {commit: false}).json(['doctor'])
    expect(exit).toBe(3)
    const problems = checks.filter(({status}) => status === 'problem')
    expect(problems.map(({name}) => name)).toEqual(['repository', 'settings', 'agent claude'])
    expect(problems.at(-1).hint).toContain('npm install -g @anthropic-ai/claude-code')
  })
})
