import {join} from 'node:path'
import {expect, test} from 'vitest'
import {CHECK, project, RIGHT} from '../../support/plans.ts'
import {createRepo, WERK} from '../../support/sandbox.ts'
import {startModel, steps, tool} from '../../support/scripted-model.ts'

const beats = [{id: 'design-first', paths: ['src/*'], require: '.takt/designed', reason: 'Design comes first.'}]
const DECLARED = {'.claude/takt.local.md': `\`\`\`json\n${JSON.stringify({beats})}\n\`\`\`\n`}

test('with the hook installed, a run warns of a beat, its builder meets only the run guard, and land obeys the beat', async () => {
  const repo = createRepo({'src/.keep': '', ...DECLARED})
  const write = (path) => (request) => tool('Write', {file_path: join(request.cwd, path), content: '42\n'})
  const model = await startModel(steps(write('elsewhere.txt'), write('src/value.txt')), repo.env)
  const options = {env: {...model.env, PATH: `${join(WERK, '..')}:${model.env.PATH}`}}
  await repo.werk(['hook', 'install', '--shared'])
  repo.commit('Install the hook')
  const {checks} = await repo.json(['doctor'], options)
  expect(checks.slice(-2)).toMatchObject([
    {name: 'beats', detail: '1 beat'},
    {name: 'hook claude', status: 'ok'},
  ])

  await repo.json([
    'plan',
    'compile',
    'x',
    '--check',
    CHECK,
    '--scope',
    'src',
    '--candidates',
    '1',
    '--referee',
    'none',
  ])
  const {stdout, stderr} = await repo.werk(['plan', 'run', '--json'], options)
  expect(stderr).toContain("Warning: The scope (src/**) may run ahead of beat 'design-first'.")
  expect(JSON.parse(stdout)).toMatchObject({winner: 'c1'})
  expect(model.requests.at(-1).results).toMatchObject([
    {isError: true, text: expect.stringContaining('outside the write scope')},
    {isError: false},
  ])

  expect(await repo.json(['plan', 'land'])).toMatchObject({error: {code: 'beat-unmet'}, exit: 1})
  expect(repo.git('status', '--porcelain')).toBe('')
  await repo.werk(['takt', 'mark', 'design-first'])
  expect(await repo.json(['plan', 'land'])).toMatchObject({paths: ['src/value.txt'], exit: 0})
})

test('a builder has the run guard without any install', async () => {
  const repo = createRepo({'src/.keep': '', '.claude/settings.json': '{"disableAllHooks": true}'})
  const model = await startModel(
    steps((request) => tool('Write', {file_path: join(request.cwd, 'elsewhere.txt'), content: ''})),
    repo.env,
  )
  await repo.json([
    'plan',
    'compile',
    'x',
    '--check',
    CHECK,
    '--scope',
    'src',
    '--candidates',
    '1',
    '--referee',
    'none',
  ])
  expect(await repo.json(['plan', 'run'], {env: model.env})).toMatchObject({
    candidates: [{reason: 'it changed nothing'}],
  })
})

test('a broken declaration lets a run go on and nothing land, and doctor names it', async () => {
  const repo = project({right: RIGHT}, {files: {'.claude/takt.local.md': '```json\n{"beats": [\n```\n'}})
  expect(await repo.contest()).toMatchObject({winner: 'c1'})
  expect(await repo.json(['plan', 'land'])).toMatchObject({error: {message: expect.stringContaining('takt.local.md')}})
  expect(repo.read('src/value.txt')).toBe('1\n')
  expect((await repo.json(['doctor'])).checks.slice(-2)).toMatchObject([
    {name: 'beats', status: 'problem'},
    {name: 'hook', status: 'warning'},
  ])
})
