import {describe, expect, test} from 'vitest'
import {failedTestsIn} from '../../../src/engine/checks/failed-tests.ts'
import {readEnding} from '../../../src/engine/checks/finding.ts'
import {countsWholeFiles, tallyOf} from '../../../src/engine/checks/tally.ts'

const findingOf = (output, exit = 0) => readEnding({exit, timedOut: false, output}).finding

describe.each([
  ['pnpm', (name) => `libs/${name} test$ run`, (name) => `\u001b[35mlibs/${name}\u001b[39m test: `],
  ['Turborepo', (name) => `@x/${name}:test: cache miss, executing 1f`, (name) => `@x/${name}:test: `],
  ['Yarn', (name) => `[${name}]: Process started`, (name) => `[${name}]: `],
])('under the labels of %s', (_, announce, label) => {
  const output = (...lines) =>
    [announce('a'), announce('b'), ...lines.map(([name, line]) => label(name) + line)].join('\n')

  test('summaries are counted, even when two packages write at once', () => {
    const lines = output(['a', '  3 passing (4ms)'], ['b', '      Tests  2 passed (2)'], ['a', '  1 failing'])
    expect(tallyOf(lines)).toEqual({passed: 5, failed: 1, skipped: 0})
  })

  test('a run in which every test is skipped is no pass', () => {
    const skipped = ['a', '      Tests  2 skipped (2)']
    expect(findingOf(output(skipped))).toBe('no-tests')
    expect(findingOf(output(skipped, ['b', '      Tests  2 passed (2)']))).toBe('passed')
  })
})

test('ctest is counted, without the tests that it skipped', () => {
  const output = '75% tests passed, 1 tests failed out of 4\n\t  2 - a (Skipped)\n\t  3 - b (Failed)\n'
  expect(tallyOf(output)).toEqual({passed: 2, failed: 1, skipped: 1})
  expect(countsWholeFiles(output)).toBe(true)
})

test.each([
  'go: example.com/a@v1.0.0: module lookup disabled by GOPROXY=off',
  "error: no matching package named `a` found\nAs a reminder, you're using offline mode (--offline)",
])('a dependency that is not to be had offline is no failure of the code: %s', (output) => {
  expect(findingOf(output, 1)).toBe('no-service')
})

test.each([
  ['FAILED tests/test_a.py::test_sum - assert 2 == 3', ['tests/test_a.py::test_sum']],
  [' FAIL  a.test.ts > sum > adds\n FAIL  a.test.ts > sum > adds', ['a.test.ts > sum > adds']],
  ['test a::sum ... FAILED\ntest a::other ... ok', ['a::sum']],
  ['--- FAIL: TestSum (0.00s)\nFAIL\texample.com/a', ['TestSum']],
  ['ok 1 - other\nnot ok 2 - sum', ['sum']],
  ['\t  3 - sum (SEGFAULT)', ['sum']],
  ['error: it does not compile', []],
])('%j names the failed tests %j', (output, names) => {
  expect(failedTestsIn(output)).toEqual(names)
})
