import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {describe, expect, onTestFinished, test, vi} from 'vitest'
import {TreeContent} from '../../../src/engine/andon/record/content.ts'
import {openRepo} from '../../../src/engine/git/repo.ts'
import {landRun} from '../../../src/engine/plan/land/land.ts'
import {lockRun} from '../../../src/engine/plan/record/runs.ts'
import {evidence, gap, LEDGER, ledgerFiles, tierOne} from '../../support/ledgers.ts'
import {project, RIGHT} from '../../support/plans.ts'
import {createRepo} from '../../support/sandbox.ts'

const STOPPED = {
  'evidence/e1': evidence('unknown', {strategy: 'a', title: 'hung \x1b[31m'}),
  'evidence/e2': tierOne('red', {wire: 'b->c'}),
  'gaps/wide': gap({stage: 'b', kind: 'wire', blast_radius: 'shared-state-visible'}),
  'gaps/small': gap(),
  log: '### Pass 1 (cycle 1)\n\n### Sub-cycle: b->c reopened (count 3)',
}

function ledgerRepo(docs, settings = undefined) {
  const repo = createRepo({'a/x.js': '1\n', 'b/y.js': '1\n', 'c/z.js': '1\n'})
  repo.write(ledgerFiles(docs, settings))
  return {...repo, andon: (...args) => repo.json(['andon', ...args])}
}

describe('status', () => {
  test('says where the line is stopped and why', async () => {
    const {stdout, exitCode} = await ledgerRepo(STOPPED).werk(['andon', 'status'])
    expect(exitCode).toBe(0)
    expect(stdout).toMatchInlineSnapshot(`
      "The line is stopped at b->c: a Tier 1 index contradicts its claim (evidence/e2), which nobody can override.

      Stream
        a->b  ? unknown           a: hung \\u{1b}[31m
        b->c  ✗ red, reopened 3x  e, Tier 1: a proof

      Open gaps: 2 (1 wire, 1 bug)
          small  bug   local+reversible      a gap
        › wide   wire  shared-state-visible  a gap

      Holds, which nobody can override
        b->c  evidence/e2

      Also stopping the line
        b->c       it was reopened 3 times, and is escalated
        a->b       its verdict is unknown (evidence/e1)
        gaps/wide  its blast radius shared-state-visible exceeds the authorization level local+reversible

      Cursor      b::wide
      Constraint  b->c (reopened 3x)
      Cycle       1, after pass 1; 1 pass in all, 0 cycles converged
      Strategies  a ×1, e ×1

      Next: werk andon settle 'b->c' --reason WHY"
    `)
  })

  test('without a ledger says how to start, and creates none', async () => {
    const repo = createRepo()
    expect((await repo.werk(['andon', 'status'])).stdout).toMatch(/never run.*werk andon loop/s)
    expect(await repo.json(['andon', 'status'])).toMatchObject({exit: 0, neverRun: true, wires: [], cursor: null})
    expect(existsSync(join(repo.root, 'analysis'))).toBe(false)
  })

  test("shows evidence as stale once one of its wire's stages changes, and that stops nothing", async () => {
    const repo = ledgerRepo({})
    const tree = await TreeContent.ofCheckout(openRepo(repo.root), {ledgerDir: LEDGER})
    const content = tree.fingerprint({title: 'a', paths: []}, {title: 'b', paths: []})
    repo.write({[`${LEDGER}/evidence/e1.md`]: evidence('green', {content}), 'c/z.js': '2\n'})
    expect((await repo.andon('status')).wires[0]).toMatchObject({status: 'green', stale: false})
    repo.write({'b/new.js': '2\n'})
    expect(await repo.andon('status')).toMatchObject({stops: [], wires: [{status: 'green', stale: true}, {}]})
  })

  test('--watch follows the ledger until it is interrupted', async () => {
    const repo = ledgerRepo({})
    const watching = repo.werk(['andon', 'status', '--watch'])
    let printed = ''
    watching.stdout.on('data', (chunk) => (printed += chunk))
    await vi.waitFor(() => expect(printed).toContain('The line is running'), {timeout: 30_000})
    repo.write({[`${LEDGER}/evidence/e1.md`]: evidence('red')})
    await vi.waitFor(() => expect(printed).toContain('The line is stopped at a->b'), {timeout: 30_000})
    watching.kill('SIGINT')
    expect((await watching).exitCode).toBe(0)
  })
})

describe('a person', () => {
  test('can lift every stop but a hold, on the record', async () => {
    const repo = ledgerRepo(STOPPED)
    const left = async (...args) => (await repo.andon(...args, '--reason', 'I looked')).stops.map(({kind}) => kind)
    expect(await left('settle', 'b--c')).toEqual(['hold', 'verdict', 'radius'])
    expect(await left('override', 'a -> b')).toEqual(['hold', 'radius'])
    expect(await left('override', 'wide')).toEqual(['hold'])
    expect(await left('revoke', 'gaps/wide')).toEqual(['hold', 'radius'])
    expect(await left('defer', 'b::wide')).toEqual(['hold'])
    for (const args of [
      ['override', 'b->c'],
      ['defer', 'b->c'],
      ['override', 'e2'],
      ['retire', 'evidence', 'e2'],
    ])
      expect(await repo.andon(...args, '--reason', 'x')).toMatchObject({exit: 1, error: {code: 'tier-1-hold'}})

    const board = await repo.andon('status')
    expect(board.wires[0]).toMatchObject({status: 'unknown', overridden: true})
    expect(board.decisions.map(({kind, reason}) => `${kind}: ${reason}`)).toEqual([
      'override: I looked',
      'defer: I looked',
    ])
    expect(repo.read(`${LEDGER}/log.md`).startsWith(`${STOPPED.log}\n\n### Settled: b->c -- `)).toBe(true)
  })

  test('settles a wire as the log spells it', async () => {
    const repo = ledgerRepo({log: '### Sub-cycle: A->B reopened (count 3)\n'})
    expect((await repo.andon('status')).next).toBe("werk andon settle 'A->B' --reason WHY")
    expect(await repo.andon('settle', 'A->B', '--reason', 'WHY')).toMatchObject({exit: 0, stops: []})
  })

  test('retires a doc unchanged, beside an earlier one of its name', async () => {
    const repo = ledgerRepo({'evidence/e1': evidence('red'), 'retired/evidence/e1': 'older'})
    expect(await repo.andon('retire', 'e1', '--reason', 'misfiled')).toMatchObject({exit: 0, stops: []})
    const retired = ['e1', 'e1-2'].map((slug) => repo.read(`${LEDGER}/retired/evidence/${slug}.md`))
    expect(retired).toEqual(['older', evidence('red')])
    expect(repo.read(`${LEDGER}/log.md`)).toMatch(/### Retired evidence\/e1 -- \S+\n- reason: misfiled/)
  })

  test('is told what is wrong with a command, and nothing is written', async () => {
    const repo = ledgerRepo(STOPPED)
    const before = repo.read(`${LEDGER}/log.md`)
    const mistakes = [
      [['override', 'a->b'], 'reason'],
      [['override', 'a->b', '--reason', ' '], 'reason is empty'],
      [['override', 'a-', '--reason', 'x'], 'in quotes'],
      [['override', 'small', '--reason', 'x'], 'nothing to override'],
      [['defer', 'smal', '--reason', 'x'], 'Did you mean: small'],
      [['defer', 'small', '--reason', 'x', '--until', '2001-01-01'], 'later day'],
      [['open', 'small', '--reason', 'x', '--file', '../x'], 'leads out'],
      [['retire', 'gaps', '../log', '--reason', 'x'], 'has no gap or evidence'],
    ]
    for (const [args, words] of mistakes) expect(JSON.stringify((await repo.andon(...args)).error)).toContain(words)
    expect(repo.read(`${LEDGER}/log.md`)).toBe(before)
    expect(await ledgerRepo({}, {enabled: false}).andon('status')).toMatchObject({error: {code: 'andon-disabled'}})
  })
})

test('plan land obeys the rule, and under a hold no switch counts', async () => {
  const repo = project({right: RIGHT})
  await repo.contest()
  const land = (env = {}) => repo.json(['plan', 'land'], {env})
  repo.write(ledgerFiles({'evidence/e1': tierOne('red')}, {enforcement: 'off'}))
  await repo.werk(['hook', 'pause', '--minutes', '5'])
  expect(await land({ANDON_DISABLE_GUARD: '1', WERK_DISABLE_GUARD: '1'})).toMatchObject({
    exit: 1,
    error: {code: 'line-stopped'},
  })

  await repo.werk(['hook', 'pause', '--minutes', '0'])
  repo.write(ledgerFiles({'evidence/e1': evidence('red')}, {enforcement: 'on'}))
  expect(await land()).toMatchObject({exit: 1, error: {message: expect.stringContaining('a->b')}})
  expect(repo.read('src/value.txt')).toBe('1\n')
  await repo.werk(['andon', 'open', 'a->b', '--file', 'src', '--reason', 'the fix'])
  expect(await land()).toMatchObject({exit: 0, paths: ['src/value.txt']})
})

test("the loop's landing is refused for any tree but the one that it proved", async () => {
  const repo = project({right: RIGHT})
  await repo.contest()
  vi.stubEnv('WERK_CACHE_DIR', join(repo.dir, 'cache'))
  onTestFinished(() => vi.unstubAllEnvs())
  using run = lockRun(openRepo(repo.root))
  const request = {provenTree: run.state.base.tree, signal: new AbortController().signal, onProgress: () => {}}
  await expect(landRun(run, request)).rejects.toMatchObject({code: 'checkout-moved'})
  expect(repo.read('src/value.txt')).toBe('1\n')
})
