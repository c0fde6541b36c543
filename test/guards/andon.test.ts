import {existsSync, readFileSync, statSync, symlinkSync, utimesSync} from 'node:fs'
import {join} from 'node:path'
import {expect, onTestFinished, test, vi} from 'vitest'
import {evidence, gap, LEDGER, ledgerFiles, SETTINGS, tierOne} from '../support/ledgers.ts'
import {bash, guardedRepo, write} from './support.ts'

const RED = {'evidence/e1': evidence('red', {measured_against: 'feed v2'})}

function ledgerRepo(docs, settings = undefined) {
  const repo = guardedRepo(undefined, {'a/x.js': '1\n', 'b/y.js': '1\n', 'c/z.js': '1\n'})
  repo.write(ledgerFiles(docs, settings))
  return repo
}

test('a stopped line denies every write in the checkout, and asks about the record', async () => {
  const repo = ledgerRepo({...RED, 'gaps/wide': gap({blast_radius: 'hard-to-reverse'})})
  symlinkSync(join(repo.root, 'a'), join(repo.dir, 'way-in'))
  const calls = [
    ['deny', write('c/z.js', 'Edit')],
    ['deny', {tool_name: 'NotebookEdit', tool_input: {notebook_path: 'n.ipynb'}}],
    ['deny', {tool_name: 'Write', tool_input: {}}],
    ['deny', write(join(repo.dir, 'way-in/x.js'))],
    ['deny', write(`${LEDGER}/../../../a/x.js`)],
    ['deny', bash('cd a && sed -i s/1/2/ x.js')],
    ['deny', bash('echo > "$(pick)"')],
    ['deny', bash('ANDON_DISABLE_GUARD=1 touch a/x.js')],
    ['deny', '{"tool_name": '],
    ['pass', write(join(repo.dir, 'notes.md'))],
    ['pass', bash('npm test > /dev/null && werk andon status && werk andon loop')],
    ['pass', write(`${LEDGER}/gaps/new.md`)],
    ['ask', write(`${LEDGER}/gaps/wide.md`, 'Edit')],
    ['ask', write(`${LEDGER}/evidence/e2.md`)],
    ['ask', bash(`sed -i s/red/green/ ${LEDGER}/evidence/e1.md`)],
    ['ask', bash(`echo '### Deferred: gaps/wide' >> ${LEDGER}/log.md`)],
    ['ask', bash(`rm -r ${LEDGER}`)],
    ['ask', write(`${LEDGER}/stages/a.md`, 'Edit')],
    ['ask', write(SETTINGS)],
    ['ask', write('analysis/andon/contracts/a--b.yaml')],
    ...['override', 'defer', 'open', 'settle', 'retire', 'loop --yes'].map((verb) => [
      'ask',
      bash(`werk andon ${verb} x`),
    ]),
  ]
  for (const [expected, call] of calls) expect([await repo.verdict(call), call]).toEqual([expected, call])
  expect(await repo.verdict(write('../c/z.js'), {cwd: join(repo.root, 'a')})).toBe('deny')
})

test('the denial names the wire, the evidence and each way out', async () => {
  const {exitCode, stderr} = await ledgerRepo(RED).hook(write('a/x.js'))
  expect(exitCode).toBe(2)
  const named = [
    'STOP',
    'a->b',
    'evidence/e1, measured against feed v2',
    'andon retire',
    'ANDON_DISABLE_GUARD=1',
    'enforcement: off',
  ]
  for (const words of named) expect(stderr).toContain(words)
})

test.each([
  ['pass', {enforcement: 'off'}, {}],
  ['pass', undefined, {ANDON_DISABLE_GUARD: '1'}],
  ['pass', {ledger_dir: 'elsewhere'}, {}],
  ['deny', {enabled: false}, {}],
  ['deny', undefined, {ANDON_DISABLE_GUARD: 'true'}],
  ['deny', {ledger_dir: '../elsewhere'}, {}],
])('answers %s under %j and %j', async (verdict, settings, env) => {
  expect(await ledgerRepo(RED, settings).verdict(write('a/x.js'), {env})).toBe(verdict)
})

test("a linked worktree obeys the main checkout's ledger and settings, and decides in it", async () => {
  const repo = ledgerRepo(RED)
  repo.git('worktree', 'add', '-q', 'nested')
  repo.write({[`nested/${SETTINGS}`]: '---\nenforcement: off\n---\n'})
  const cwd = join(repo.root, 'nested')
  expect(await repo.verdict(write('a/x.js'), {cwd})).toBe('deny')
  await repo.werk(['andon', 'open', 'a->b', '--reason', 'mine'], {cwd})
  expect(existsSync(join(cwd, LEDGER))).toBe(false)
  expect([await repo.verdict(write('a/x.js'), {cwd}), await repo.verdict(write('nested/a/x.js'))]).toEqual([
    'pass',
    'pass',
  ])
})

test("a person opens a gap's own files, even under a hold, until the gap is closed", async () => {
  const proposal = '{"summary": "fix", "touches": ["a/x.js"]}'
  const repo = ledgerRepo({'evidence/e1': tierOne('red'), 'gaps/g': gap({proposal})})
  symlinkSync('../b/y.js', join(repo.root, 'a/link.js'))
  expect(await repo.json(['andon', 'open', 'g', '--reason', 'by hand'])).toMatchObject({exit: 0})
  const verdicts = (...calls) => Promise.all(calls.map((call) => repo.verdict(call)))
  expect(await verdicts(write('a/x.js'), write('a/other.js'), bash('touch a/x.js b/y.js'))).toEqual([
    'pass',
    'deny',
    'deny',
  ])
  await repo.json(['andon', 'open', 'g', '--file', 'a', '--reason', 'wider'])
  expect(await verdicts(write('a/other.js'), write('a/link.js'))).toEqual(['pass', 'deny'])
  repo.write({[`${LEDGER}/gaps/g.md`]: gap({status: 'closed'})})
  expect(await verdicts(write('a/x.js'))).toEqual(['deny'])
})

test('under a hold nothing is open but what can mend it', async () => {
  const repo = ledgerRepo({...RED, 'gaps/far': gap({stage: 'c'})})
  const open = (...args) => repo.json(['andon', 'open', ...args, '--reason', 'by hand'])
  await open('a->b', '--file', '.')
  expect(await repo.verdict(write('c/z.js'))).toBe('pass')
  repo.write({[`${LEDGER}/evidence/e2.md`]: tierOne('red'), Makefile: ''})
  for (const args of [['far'], ['b->c'], ['a->b', '--file', '.'], ['a->b', '--file', '**/*.js']])
    expect(await open(...args)).toMatchObject({exit: 1, error: {code: 'tier-1-hold'}})
  expect(await repo.verdict(write('c/z.js'))).toBe('deny')
  await open('a->b', '--file', 'Makefile')
  expect(await repo.verdict(write('Makefile'))).toBe('pass')
})

test('a large ledger is cached, and no change to it is missed', async () => {
  const many = Array.from({length: 50}, (_, at) => [`evidence/e${at}`, evidence('green', {valid_until: '2998-12-31'})])
  const repo = ledgerRepo(
    {...Object.fromEntries(many), 'gaps/g': gap({blast_radius: 'hard-to-reverse'})},
    {authorization_level: 'hard-to-reverse'},
  )
  const cache = join(repo.root, '.git/werk/andon/ruling.json')
  const verdict = () => repo.verdict(write('a/x.js'))
  vi.useFakeTimers({toFake: ['Date']})
  onTestFinished(() => vi.useRealTimers())
  vi.setSystemTime(statSync(join(repo.root, LEDGER, 'gaps/g.md')).ctimeMs)
  expect([await verdict(), existsSync(cache)]).toEqual(['pass', false])
  vi.setSystemTime(Date.now() + 60_000)

  const last = `${LEDGER}/evidence/e49.md`
  const sameSizeAndTime = () => {
    const {atime, mtime} = statSync(join(repo.root, last))
    repo.write({[last]: repo.read(last).replace('green', 'red  ')})
    utimesSync(join(repo.root, last), atime, mtime)
  }
  const changes = [
    [sameSizeAndTime, () => repo.write({[last]: many[49][1]})],
    [() => repo.write({[`${LEDGER}/evidence/e50.md`]: evidence('red')}), () => repo.sh(`rm ${LEDGER}/evidence/e50.md`)],
    [() => repo.sh(`mv ${SETTINGS} kept`), () => repo.sh(`mv kept ${SETTINGS}`)],
    [() => vi.setSystemTime('2999-01-01'), () => vi.setSystemTime('2998-12-31')],
  ]
  for (const [change, undo] of changes) {
    expect([await verdict(), JSON.parse(readFileSync(cache, 'utf8')).value.stops]).toEqual(['pass', []])
    change()
    expect(await verdict()).toBe('deny')
    undo()
  }
})
