import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {describe, expect, test, vi} from 'vitest'
import {FEE, fates, HOLLOW_TEST, REAL_TEST, shellRepo} from '../../support/mutation.ts'
import {isAlive} from '../../support/plans.ts'

const places = ({mutants}) => [...new Set(mutants.map(({file, line}) => `${file}:${line}`))]

describe('what is mutated', () => {
  const lines = (...values) => values.map((value, at) => `v${at}=${value}\n`).join('')

  test('committed, uncommitted and untracked lines since the merge base, and no others', async () => {
    const repo = shellRepo({'a.sh': lines(1, 2, 3, 4), 'old.sh': lines(1, 2, 3, 4, 5, 6), 'crlf.sh': lines(1)})
    repo.sh('git switch -qc work && git mv old.sh "né w.sh"')
    repo.write({'a.sh': lines(9, 2, 3, 4), 'né w.sh': lines(1, 2, 3, 4, 5, 9)})
    repo.commit('work')
    repo.sh('git switch -q main && echo v=1 > later.sh && git add -A && git commit -qm later && git switch -q work')
    repo.write({'a.sh': lines(9, 2, 9, 4), 'new.sh': lines(1), 'crlf.sh': 'v0=1\r\n'})

    expect(places(await repo.mutate('--list'))).toEqual(['a.sh:1', 'a.sh:3', 'new.sh:1', 'né w.sh:6'])
    expect(places(await repo.mutate('--list', '--base', 'HEAD'))).toEqual(['a.sh:3', 'new.sh:1'])
    const named = await repo.json(['gate', 'mutate', '--list', '../a.sh:2-3'], {cwd: join(repo.root, 'test')})
    expect(places(named)).toEqual(['a.sh:2', 'a.sh:3'])
  })

  test('a diff with nothing to mutate says why, claims nothing and runs nothing', async () => {
    const repo = shellRepo({}, {gate: {unit: 'false'}})
    repo.write({'a.rb': 'x = 1\n', 'b.js': '// a < b\n', 'c.md': 'hi\n', 'vendor/e.js': 'let x = 1\n'})
    expect(await repo.mutate()).toMatchObject({
      exit: 0,
      verdict: 'nothing-to-mutate',
      mutants: [],
      skipped: ['not-covered', 'nothing-to-mutate', 'not-product'].map((why) => ({why})),
    })
    expect((await repo.werk(['gate', 'mutate'])).stdout).toMatch(
      /not in a language.*a\.rb[\s\S]*says nothing about the tests/,
    )
  })

  test('a diff whose only code cannot be read is unmeasured', async () => {
    const repo = shellRepo({}, {gate: {unit: 'false'}})
    repo.write({'a.py': Buffer.from('x = 1 # \xe9\n', 'latin1'), 'b.js': ') => < {\n'})
    const skipped = [{why: 'unreadable'}, {why: 'unreadable'}]
    expect(await repo.mutate()).toMatchObject({exit: 3, verdict: 'unmeasured', mutants: [], skipped})
    expect((await repo.werk(['gate', 'mutate'])).stdout).toMatch(/b\.js \(line 1[\s\S]*The code could not be read/)
  })

  test('for a change to tests only, the source is named', async () => {
    const repo = shellRepo({'fee.sh': FEE})
    repo.write({'test/fee.sh': REAL_TEST})
    expect((await repo.werk(['gate', 'mutate'])).stdout).toContain('name the source')
    expect(await repo.mutate('fee.sh')).toMatchObject({exit: 0, verdict: 'pass'})
  })

  test.each([
    [['--base', 'nope'], 'unknown-base'],
    [['--base=--all'], 'unknown-base'],
    [['fees.sh'], 'unknown-file'],
    [['test'], 'unknown-file'],
    [['fee.sh:9-2'], 'usage'],
  ])('%j is refused', async (args, code) => {
    expect(await shellRepo({'fee.sh': FEE}).mutate(...args)).toMatchObject({exit: 2, error: {code}})
  })
})

describe('the verdict', () => {
  test('shows a survivor as a diff, until a comment marks it', async () => {
    const repo = shellRepo({'test/a.sh': '. ./a.sh\n'})
    repo.write({'a.sh': 'limit=3 # \u001b[2J\n'})
    const {stdout, exitCode} = await repo.werk(['gate', 'mutate'])
    expect(exitCode).toBe(1)
    expect(stdout).toContain(
      'survived a.sh:1 value: the value is never checked, at most its shape\n    - limit=3 # \\u{1b}[2J\n    + limit=4',
    )

    repo.write({'a.sh': 'limit=3 # werk-equivalent: any will do\n'})
    expect(await repo.mutate()).toMatchObject({exit: 0, mutants: [], equivalent: [{line: 1, reason: 'any will do'}]})
  })

  test.each([
    ['red', {unit: 'echo broken; false'}, 'no-baseline'],
    ['empty', {unit: 'echo "No tests found"'}, 'no-baseline'],
    ['absent', {unit: false}, 'no-tests'],
  ])('is unmeasured if the tests are %s', async (_, gate, code) => {
    const repo = shellRepo({}, {gate})
    repo.write({'fee.sh': FEE})
    expect(await repo.mutate()).toMatchObject({exit: 3, error: {code}})
  })

  test('an endless mutant times out', async () => {
    const repo = shellRepo({'test/a.sh': '. ./a.sh\n'})
    repo.write({'a.sh': 'n=$(echo 3)\nwhile [ $n != 0 ]; do n=$((n - 1)); done\n'})
    const result = await repo.mutate()
    expect([fates(result), result.exit]).toEqual([['2 operator timeout'], 0])
  })

  test('tests that have become slow for another reason catch nothing', async () => {
    const repo = shellRepo({'test/a.sh': '[ ! -e ran ] || sleep 3.5\ntouch ran\n'})
    repo.write({'a.sh': 'a=1\n'})
    expect(fates(await repo.mutate())).toEqual(['1 value survived'])
  })

  test('a linter in the test script catches nothing', async () => {
    const scripts = {pretest: 'npm run lint', lint: '! grep -q =2 a.sh', test: 'sh test/a.sh'}
    const repo = shellRepo(
      {'package.json': JSON.stringify({scripts}), 'test/a.sh': '. ./a.sh\n[ $b = 5 ]\n'},
      {setup: false, gate: {unit: 'npm test'}},
    )
    repo.write({'a.sh': 'a=1\nb=5\n'})
    expect(fates(await repo.mutate())).toEqual(['1 value survived', '2 value caught'])
  })

  test('what one mutant leaves behind does not catch the next', async () => {
    const repo = shellRepo({
      'test/a.sh': '[ ! -e litter ] || exit 1\n. ./a.sh\n[ $a = 1 ] || { touch litter; exit 1; }\n',
    })
    repo.write({'a.sh': 'a=1\nb=1\n'})
    expect(fates(await repo.mutate())).toEqual(['1 value caught', '2 value survived'])
  })

  test('what the setup builds is built again from each mutant', async () => {
    const repo = shellRepo({'.gitignore': 'built\n', 'test/a.sh': '. ./built\n[ $a = 1 ]\n'}, {setup: 'cp a.sh built'})
    repo.write({'a.sh': 'a=1\nb=1\n'})
    expect(fates(await repo.mutate())).toEqual(['1 value caught', '2 value survived'])
  })
})

test('kill -9 in the middle of a mutant leaves the files as they were, and nothing running', async () => {
  const repo = shellRepo({}, {checks: {confine: false}})
  repo.write({
    'a.sh': 'a=1\n',
    'test/a.sh': '. ./a.sh\n[ $a = 1 ] && exit\n[ -e "$RUNS" ] && exit 1\necho $$ > "$RUNS"; sleep 60\n',
  })
  const before = repo.footprint()
  const running = repo.werk(['gate', 'mutate'])
  await vi.waitFor(() => expect(existsSync(repo.env.RUNS)).toBe(true), {timeout: 30_000})
  running.kill('SIGKILL')
  await running

  expect(repo.footprint()).toEqual(before)
  await vi.waitFor(() => expect(isAlive(repo, repo.read(repo.env.RUNS))).toBe(false), {timeout: 10_000})
  expect(fates(await repo.mutate())).toEqual(['1 value caught'])
})

test.each([[[]], [['--clean']]])('it can be a stage of "gate verify" %j', async (flags) => {
  const repo = shellRepo({}, {gate: {mutate: 'werk gate mutate'}})
  for (const _ of ['first', 'remembered'])
    expect((await repo.verify(...flags)).stages.at(-1)).toMatchObject({status: 'skip', reason: 'nothing to mutate'})
  repo.git('switch', '-qc', 'work')
  repo.write({'fee.sh': FEE, 'test/fee.sh': HOLLOW_TEST})
  repo.commit('fee')
  expect((await repo.verify(...flags)).stages.at(-1)).toMatchObject({name: 'mutate', status: 'fail'})
  repo.write({'test/fee.sh': REAL_TEST})
  expect(await repo.verify(...flags)).toMatchObject({verdict: 'pass'})
  expect((await repo.json(['gate', 'report'])).markdown).toMatch(/\*\*Mutation\*\*: PASS.*5 mutants: 5 caught/)
})
