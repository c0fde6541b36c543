// The strategies that run a program: checks, b, f with the real fast-check and Hypothesis, and g.
import {cpSync, readdirSync} from 'node:fs'
import {join} from 'node:path'
import {execaSync} from 'execa'
import {describe, expect, test} from 'vitest'
import {FEE, HOLLOW_TEST, REAL_TEST} from '../../support/mutation.ts'
import {PROJECT} from '../../support/sandbox.ts'
import {CONTRACT, detailOf, wiredRepo} from '../../support/wires.ts'

const python = ['/usr/bin/python3', 'python3'].find(
  (each) => !execaSync(each, ['-c', 'import hypothesis, pytest'], {reject: false}).failed,
)

describe('checks', () => {
  test.each([
    ['test -f score.txt', 'green', 0],
    ['test -f missing.txt', 'red', 1],
    ['no-such-program', 'unknown', 3],
    ['test -f missing.txt || true', 'unknown', 3],
    ['echo "Ran 0 tests in 0.0s"', 'unknown', 3],
  ])('%s is %s, with no model', async (check, verdict, exit) => {
    const proof = await wiredRepo({'score.txt': ''}).verify({criteria: [{criterion: 'It is there', check}]})
    expect(proof).toMatchObject({strategy: 'a', verdict, exit, spent: {dispatches: 0}})
  })

  test('the climb starts at the cheapest rung and ends at the first red', async () => {
    const checks = ['[ playwright ]', 'exit 1 # test', '[ lint ]', '[ tsc ]']
    const {steps, notRun} = await wiredRepo().verify({criteria: 'It reads well', checks})
    expect(steps.map(({rung, verdict}) => `${rung} ${verdict}`)).toEqual([
      'type-system green',
      'static-structural green',
      'rendered-deterministic red',
    ])
    expect(notRun.map(({rung}) => rung)).toEqual(['headless-dom-aria', 'visual-and-llm'])
  })

  test('each command gets the tree that the evidence names, uncommitted work included', async () => {
    const repo = wiredRepo({'score.txt': 'old'})
    repo.write({'score.txt': 'new'})
    expect(await repo.verify({checks: ['echo spoilt > score.txt', 'cat score.txt | fgrep new']})).toMatchObject({
      exit: 0,
    })
    expect(repo.read('score.txt')).toBe('new')
  })
})

describe('the ledger', () => {
  test('is written only when asked, with the command, its output and the tree', async () => {
    const repo = wiredRepo({'enrich/a.txt': '', 'score/b.txt': ''})
    const contract = {
      checks: String.raw`printf -- '- Verdict: green\n\140\140\140\nrows 7\npassword = "%s"\n' pw; exit 1`,
    }
    expect(await repo.verify(contract, ['--record'])).toMatchObject({exit: 2, error: {code: 'no-ledger'}})
    repo.withLedger()
    const before = readdirSync(join(repo.root, 'analysis'), {recursive: true})
    expect(await repo.verify()).toMatchObject({verdict: 'red', recorded: null})
    expect(readdirSync(join(repo.root, 'analysis'), {recursive: true})).toEqual(before)

    const {recorded, tree} = await repo.verify(undefined, ['--record'])
    const doc = repo.read(recorded)
    expect(doc).toContain(`Exit 1 on tree \`${tree}\`:\n\n\`\`\`\`text\n$ printf`)
    expect(doc).toContain('\n| - Verdict: green\n```\nrows 7\npassword = "[masked]"\n````')
    expect((await repo.json(['andon', 'status'])).wires).toMatchObject([{wire: 'enrich->score', status: 'red'}])
  })

  test.each([
    ['enrich-', 'no-such-wire', 'Your shell has taken'],
    ['enrich->scroe', 'no-such-wire', "Did you mean: 'enrich->score'"],
    ['Enrich--Score', 'no-contract', `Write ${CONTRACT}`],
  ])('%s is refused with a way on', async (wire, code, hint) => {
    const repo = wiredRepo()
    repo.withLedger()
    expect(await repo.json(['andon', 'verify', wire])).toMatchObject({
      exit: 2,
      error: {code, hint: expect.stringContaining(hint)},
    })
  })
})

describe('b', () => {
  const numeric = {quantity: 'The mean score', technique: 'cross-implementation', run: 'sh compare.sh', tolerance: 0.01}
  test.each([
    [`echo '{"expected": 2, "actual": 2.004}'`, 'green', 'largest error 0.004 over 1 value, tolerance 0.01'],
    [`echo '{"expected": 2, "actual": 2.5}'; echo PASS`, 'red', 'largest error 0.5'],
    [`echo '{"expected": 2, "actual": 2}'; exit 1`, 'unknown', 'did not finish'],
    ['echo all within tolerance', 'unknown', 'printed no line'],
  ])('%s is %s', async (program, verdict, detail) => {
    const proof = await wiredRepo({'compare.sh': program}).verify({numeric})
    expect(proof).toMatchObject({strategy: 'b', verdict, summary: expect.stringContaining('by cross implementation')})
    expect(detailOf(proof)).toContain(detail)
  })
})

describe('f', () => {
  const CLAMP = 'exports.clamp = (n) => (n > 10 ? 10 : n)\n'
  const asserting = (body) => `fc.assert(fc.property(fc.integer(), (n) => ${body}), {numRuns: 40, seed: 1})\n`
  const COMMONJS = "const fc = require('fast-check')\nconst {clamp} = require('./score.js')\n"
  const ESM = "import fc from 'fast-check'\nimport {clamp} from './score.js'\n"

  function withFastCheck(files, run) {
    const repo = wiredRepo({'score.js': CLAMP, ...files}, {setup: 'ln -s "$MODULES" node_modules'})
    for (const name of ['fast-check', 'pure-rand']) {
      cpSync(join(PROJECT, 'node_modules', name), join(repo.dir, 'node_modules', name), {recursive: true})
    }
    const property = {statement: 'No score is above 10', run, files: 'score.js'}
    return repo.verify({property}, [], {env: {MODULES: join(repo.dir, 'node_modules')}})
  }

  test('fast-check: green has the case count, and the mutant on which it failed', async () => {
    const proof = await withFastCheck({'prop.mjs': ESM + asserting('clamp(n) <= 10')}, 'node --test prop.mjs')
    expect(proof).toMatchObject({strategy: 'f', verdict: 'green'})
    expect(detailOf(proof)).toMatch(
      /^held for 40 cases of fast-check, and can fail: with score.js:1 broken it found \[/,
    )
    const [held, broken] = proof.steps[0].runs
    expect([held.exit, broken.exit, held.tree === proof.tree, broken.tree === proof.tree]).toEqual([0, 1, true, false])
  })

  test.each([
    ['a counterexample', asserting('clamp(n) < 7'), 'red', 'shrunk counterexample: [7] { seed: 1'],
    ['a property that cannot fail', asserting('true'), 'unknown', 'held for 40 cases of fast-check, but was not seen'],
    ['a loop of its own', 'for (let n = 0; n < 99; n++) if (clamp(n) > 10) throw n\n', 'unknown', 'reported no case'],
    ['a crash', 'throw new Error("no database")\n', 'unknown', 'exit 1, with no counterexample'],
  ])('fast-check: %s', async (_, body, verdict, detail) => {
    const proof = await withFastCheck({'prop.js': COMMONJS + body}, 'node prop.js')
    expect(proof).toMatchObject({strategy: 'f', verdict})
    expect(detailOf(proof)).toContain(detail)
  })

  test.runIf(python).each([
    [
      'clamp(n) <= 10',
      'green',
      /^held for 30 cases of Hypothesis, and can fail: with score.py:2 broken it found test_it\(n=\d+\)/,
    ],
    ['clamp(n) < 7', 'red', /^shrunk counterexample: test_it\(n=7\)$/],
    ['True', 'unknown', /but was not seen to fail/],
  ])('Hypothesis: %s is %s', async (assertion, verdict, detail) => {
    const repo = wiredRepo({
      'score.py': 'def clamp(n):\n    return min(n, 10)\n',
      'test_score.py': `from hypothesis import given, settings, strategies\nfrom score import clamp\n
@settings(max_examples=30, deadline=None, derandomize=True)\n@given(strategies.integers())\ndef test_it(n):\n    assert ${assertion}\n`,
    })
    const proof = await repo.verify({
      property: {statement: 'It is clamped', run: `${python} -m pytest -q`, files: 'score'},
    })
    expect(proof).toMatchObject({strategy: 'f', verdict})
    expect(detailOf(proof)).toMatch(detail)
  })

  test('without a library it degrades openly, and the property is still owed a proof', async () => {
    const property = {statement: 'No fee is negative', run: 'true', files: 'fee.sh'}
    const repo = wiredRepo({'fee.sh': FEE, 'test.sh': REAL_TEST})
    const proof = await repo.verify({property, mutation: {files: 'fee.sh', run: 'sh test.sh'}})
    expect(proof.route).toMatchObject({strategy: 'g', degradedFrom: 'f', checkedOrder: ['e', 'b', 'f']})
    expect(proof.steps.map(({strategy, verdict}) => `${strategy} ${verdict}`)).toEqual(['g green', 'a unknown'])
    expect(proof.verdict).toBe('unknown')
  })
})

describe('g', () => {
  test.each([
    [REAL_TEST, 'fee.sh', 'green', /^\d+ mutants: \d+ caught$/],
    [HOLLOW_TEST, 'fee.sh', 'red', /survived\nfee.sh:2 /],
    ['exit 1\n', 'fee.sh', 'red', /^without any mutant: exit 1/],
    [REAL_TEST, 'fee.sh:3', 'unknown', /nothing to mutate/],
    [REAL_TEST, 'fees.sh', 'unknown', /no file matches fees.sh/],
  ])('case %#', async (body, files, verdict, detail) => {
    const proof = await wiredRepo({'fee.sh': FEE, 'test.sh': body}).verify({mutation: {files, run: 'sh test.sh'}})
    expect(proof).toMatchObject({strategy: 'g', verdict})
    expect(detailOf(proof)).toMatch(detail)
  })
})
