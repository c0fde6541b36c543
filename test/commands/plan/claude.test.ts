// The real Claude Code CLI, against a scripted model on loopback.
import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {describe, expect, test} from 'vitest'
import {findSandbox} from '../../../src/engine/process/confine.ts'
import {findProgram} from '../../../src/engine/process/environment.ts'
import {CHECK, outcomes} from '../../support/plans.ts'
import {createRepo} from '../../support/sandbox.ts'
import {hang, httpError, startModel, steps, tool, withUsage} from '../../support/scripted-model.ts'

const hasSandbox =
  (await findSandbox()) !== undefined && (process.platform === 'darwin' || findProgram('socat') !== undefined)

const write = (path, content) => (request) => tool('Write', {file_path: join(request.cwd, path), content})
const accept = (...ids) =>
  tool('StructuredOutput', {verdict: 'accepted', perCriterion: ids.map((id) => ({id, met: true, evidence: 'seen'}))})
const isReferee = ({prompt}) => prompt.includes('# Referee one diff')
const buildRight = steps(write('src/value.txt', '42\n'))

/** A repository with a compiled one-candidate plan, and `werk plan run` against `script`. */
async function planned(script, {flags = [], files = {}, env = {}} = {}) {
  const repo = createRepo({'src/.keep': '', ...files})
  const model = await startModel(script, repo.env)
  const options = {env: {...model.env, ...env}}
  const compiled = await repo.json(
    ['plan', 'compile', 'make it 42', '--check', CHECK, '--scope', 'src', '--candidates', '1', ...flags],
    options,
  )
  expect(compiled.exit).toBe(0)
  return {repo, model, run: (...more) => repo.json(['plan', 'run', ...more], options)}
}

test('compiles from prose, writes the test first, builds three ways, referees and lands', async () => {
  const repo = createRepo({
    'src/limit.js': 'exports.allows = () => true\n',
    'CLAUDE.md': 'House rule: no semicolons.\n',
    'notes.txt': 'PRIVATE-NOTE\n',
  })
  const limit = (body) =>
    steps(
      (request) => tool('Read', {file_path: join(request.cwd, 'src/limit.js')}),
      write('src/limit.js', `exports.allows = ${body}\n`),
    )
  const builders = {
    counter: limit('(key, sent) => sent < 60 // see @notes.txt'),
    window: limit('(key, sent) => sent <= 60'),
    lookup: limit('(key, sent) => sent !== 60 /* HARD-CODED */'),
  }
  const model = await startModel((request) => {
    const {prompt} = request
    if (prompt.includes('# Turn a request into a plan')) {
      const acceptance = [
        {criterion: 'refuses the 61st request', check: 'node tests/limit.test.js'},
        {criterion: 'holds for any count', check: null},
      ]
      const plan = {
        shape: 'change',
        scope: ['src/**'],
        acceptance,
        newTests: ['tests/limit.test.js'],
        angles: Object.keys(builders),
      }
      return steps(tool('Glob', {pattern: 'src/*'}), tool('StructuredOutput', plan))(request)
    }
    if (prompt.includes('# Write the tests')) {
      return steps(
        write(
          'tests/limit.test.js',
          "const {allows} = require('../src/limit')\nprocess.exit(allows('a', 59) && !allows('a', 60) ? 0 : 1)\n",
        ),
      )(request)
    }
    if (!isReferee(request)) return builders[/```text\n(counter|window|lookup)\n/.exec(prompt)[1]](request)
    if (!prompt.includes('HARD-CODED')) return accept('a1', 'a2')
    return tool('StructuredOutput', {
      verdict: 'rejected',
      perCriterion: [{id: 'a2', met: false, evidence: 'only 60 is refused'}],
    })
  }, repo.env)
  const werk = (...args) => repo.json(['plan', ...args], {env: model.env})

  const plan = await werk('compile', 'add a per-key rate limit, covered by tests/limit.test.js')
  expect(plan).toMatchObject({exit: 0, fixture: {files: ['tests/limit.test.js']}, referee: 'claude (sonnet)'})
  const run = await werk('run')
  expect(run).toMatchObject({exit: 0, winner: 'c1', spent: {dispatches: 6, notional: false}})
  expect(run.candidates.map(({reason}) => reason)).toEqual([
    undefined,
    'a1 failed (exit 1)',
    'the referee finds a2 not met: only 60 is refused',
  ])
  expect(run.spent.usd).toBeGreaterThan(0)
  expect(await werk('land')).toMatchObject({paths: ['src/limit.js', 'tests/limit.test.js']})
  repo.sh('node tests/limit.test.js')

  const [scoper] = model.requests
  const referees = model.requests.filter(isReferee)
  expect(model.requests.every((request) => request.model.includes('sonnet'))).toBe(true)
  for (const reader of [scoper, ...referees])
    expect(reader.tools.sort()).toEqual(['Glob', 'Grep', 'Read', 'StructuredOutput'])
  for (const {everything} of referees) expect(everything).not.toMatch(/counter|lookup|PRIVATE-NOTE/)
  expect(model.requests.find(({prompt}) => prompt.includes('# Build one change')).everything).toContain('House rule')
})

describe("a builder's shell", () => {
  const attempt = (commands) => steps(...commands.map((command) => tool('Bash', {command})))

  test.runIf(hasSandbox)('is confined to its slot', async () => {
    let commands = []
    const {repo, model, run} = await planned((request) => attempt(commands)(request), {flags: ['--referee', 'none']})
    repo.write({'../home/.ssh/id': 'PRIVATE-KEY'})
    commands = [`node -e "fs.writeFileSync('src/value.txt', '42')"`, `echo x > ${repo.root}/escaped`, 'cat ~/.ssh/id']
    expect(await run()).toMatchObject({winner: 'c1', candidates: [{diff: {files: 1}}]})
    expect(existsSync(join(repo.root, 'escaped'))).toBe(false)
    expect(model.requests.at(-1).results.map(({isError}) => isError)).toEqual([false, true, true])
  })

  test('may run only the checks where there is no sandbox', async () => {
    const check = 'node -p "(6 + 36)"'
    const {repo, model, run} = await planned(attempt([check, 'node -p "(6 + 7)"']), {
      flags: ['--referee', 'none', '--check', check],
    })
    repo.write({'../bin/bwrap': '#!/bin/sh\nexit 1', '../bin/sandbox-exec': '#!/bin/sh\nexit 1'})
    await repo.json(['plan', 'run'], {env: {...model.env, PATH: `${repo.dir}/bin:${model.env.PATH}`}})
    expect(model.requests.at(-1).results).toMatchObject([{text: '42', isError: false}, {isError: true}])
    expect(outcomes(await run())).toEqual(['rejected'])
  })
})

describe('when Claude Code cannot work', () => {
  test('not installed or not logged in is said at once, with the fix', async () => {
    const {repo, model, run} = await planned(buildRight, {env: {ANTHROPIC_API_KEY: ''}})
    expect(await repo.json(['plan', 'run'])).toMatchObject({
      exit: 3,
      error: {code: 'agent-missing', hint: expect.stringContaining('npm install -g')},
    })
    expect(await run()).toMatchObject({
      exit: 3,
      error: {code: 'agent-logged-out', hint: expect.stringContaining('claude auth login')},
    })
    expect(model.requests).toEqual([])
  })

  test('a rejected key is not retried for minutes', async () => {
    const {model, run} = await planned(() => httpError(401))
    expect(await run()).toMatchObject({exit: 3, halt: {kind: 'login'}, spent: {dispatches: 0}})
    expect(model.requests.length).toBeLessThanOrEqual(3)
  })

  test('an API error that says "success" is unmeasured', async () => {
    const {run} = await planned(() => httpError(500), {env: {CLAUDE_CODE_MAX_RETRIES: '0'}})
    expect(await run()).toMatchObject({exit: 3, candidates: [{outcome: 'unmeasured', setback: 'outage'}]})
  })

  test('a referee without structured output has not accepted anything', async () => {
    const {run} = await planned((request) => (isReferee(request) ? 'Accepted, well done.' : buildRight(request)))
    expect(await run()).toMatchObject({
      exit: 3,
      winner: null,
      candidates: [{setback: 'no-answer'}],
      spent: {dispatches: 1},
    })
  })

  test("a subscription's usage limit pauses the run, which resumes where it stopped", async () => {
    let isLimited = true
    const limit = httpError(429, {
      'anthropic-ratelimit-unified-status': 'rejected',
      'anthropic-ratelimit-unified-reset': String(Math.round(Date.now() / 1000) + 7200),
      'anthropic-ratelimit-unified-representative-claim': 'five_hour',
    })
    const script = (request) => (isReferee(request) ? (isLimited ? limit : accept('a1')) : buildRight(request))
    const {model, run} = await planned(script, {env: {ANTHROPIC_API_KEY: '', CLAUDE_CODE_OAUTH_TOKEN: 'dummy'}})
    expect(await run()).toMatchObject({
      exit: 3,
      state: 'paused',
      halt: {reason: expect.stringContaining('resets')},
      spent: {dispatches: 1, notional: true},
    })
    isLimited = false
    expect(await run()).toMatchObject({exit: 0, winner: 'c1', spent: {dispatches: 2}})
    expect(model.requests.filter((request) => !isReferee(request) && request.turn === 0)).toHaveLength(1)
  })

  test('the dollar budget stops a builder, and what it left is still measured', async () => {
    const spendthrift = (request) =>
      withUsage(write(request.turn === 0 ? 'src/value.txt' : `src/${request.turn}`, '42\n')(request), {
        input_tokens: 150_000,
      })
    const {model, run} = await planned((request) => (isReferee(request) ? accept('a1') : spendthrift(request)), {
      flags: ['--budget-usd', '0.5'],
    })
    const halted = await run()
    expect(halted).toMatchObject({
      exit: 3,
      halt: {kind: 'budget'},
      candidates: [{criteria: {a1: 'met'}, due: 'referee'}],
    })
    expect(model.requests.length).toBeLessThanOrEqual(3)
    expect(await run('--budget-usd', '5')).toMatchObject({winner: 'c1'})
  })

  test('Ctrl-C still books what was spent', async () => {
    const waiting = Promise.withResolvers()
    const stall = () => {
      waiting.resolve()
      return hang()
    }
    const {repo, model} = await planned(steps(write('src/a', ''), stall))
    const running = repo.werk(['plan', 'run', '--json'], {env: model.env})
    await waiting.promise
    running.kill('SIGINT')
    const {state, spent} = JSON.parse((await running).stdout)
    expect({state, dispatches: spent.dispatches, paid: spent.usd > 0}).toEqual({
      state: 'paused',
      dispatches: 0,
      paid: true,
    })
  })
})
