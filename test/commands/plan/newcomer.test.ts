import {expect, test} from 'vitest'
import {outcomes, project} from '../../support/plans.ts'

const writes = (...lines) => `cat > src/slug.py <<'END'\n${lines.join('\n')}\nEND`

test('a candidate that spells out the input of a test loses to a longer one that does not', async () => {
  const repo = project(
    {
      recognises: writes('if text == "Hello World": done("old")'),
      solves: writes('# "Hello World" is an example', 'words = split(text, "old")', 'done(join(words, "asked"))'),
      skips: 'echo true > tests/run.sh',
    },
    {
      files: {
        'src/other.py': 'kind = "old"\n',
        'tests/run.sh': 'grep -q done src/slug.py\n',
        'tests/test_slug.py': "cases = ['Hello World', 'old', 'asked']\n",
      },
    },
  )
  const run = await repo.contest({statement: 'do as asked', checks: ['sh tests/run.sh'], scope: ['**']})
  expect(outcomes(run)).toEqual(['accepted', 'accepted', 'rejected'])
  expect(run).toMatchObject({
    winner: 'c2',
    reasons: ['Over c1: it copies fewer strings from the tests into the product (0 against 1).'],
  })
  expect((await repo.werk(['plan', 'status'])).stdout).toMatch(/c3 +✗ rejected/)
})

test('a halt names the tests that every candidate fails', async () => {
  const repo = project({a: 'echo "not ok 1 - a" > src/value.txt', b: 'echo "not ok 1 - b" > src/value.txt'})
  const {halt} = await repo.contest({checks: ['cat src/value.txt; echo "not ok 2 - old"; exit 1']})
  expect(halt.reason).toContain('fails a1. All fail old. ')
})

test('without a model, each step names the flags that do without one', async () => {
  const repo = project({codemod: 'true'}, {files: {Makefile: 'lint:\n\ttrue\ntest:\n\ttrue\n'}})
  const compile = (...flags) => repo.json(['plan', 'compile', 'a change', '--agent', 'codemod', ...flags])
  expect(await repo.json(['init'])).toMatchObject({gate: ['make lint', 'make test']})
  expect((await compile()).error.hint).toMatch(/add: --check 'make test' --scope '\*\*'$/)
  expect(await compile('--check', 'make test', '--scope', '**')).toMatchObject({
    warnings: [expect.stringMatching(/^The referee is Claude Code.* --referee none$/)],
  })
})
