import {expect, test} from 'vitest'
import {withTestSettingsOf} from '../../../src/engine/toolchains/manifests.ts'
import {isTestFile, judgingScripts, testFilesNamedIn} from '../../../src/engine/toolchains/test-files.ts'

test('test files are told from source files', () => {
  const tests = [
    'tests/a.py',
    'test_a.py',
    'pkg/a_test.go',
    'a.spec.tsx',
    'test.js',
    'src/FooTest.java',
    'src/__snapshots__/a.snap',
  ]
  const sources = ['src/latest.py', 'contest/a.ts', 'attestation.go', 'src/Manifest.java', 'inspect.js']
  expect([...tests, ...sources].filter(isTestFile)).toEqual(tests)
})

test.each([
  ['add a limit, covered by tests/test_ratelimit.py.', ['tests/test_ratelimit.py']],
  ['pytest -q "./tests/test_a.py::test_one" tests/', ['tests/test_a.py']],
  ['fix src/a.js (see `a.test.js`)', ['a.test.js']],
  ['node --test tests/*.test.js /tmp/a.test.js ../b.test.js $DIR/c.test.js', []],
])('%s names %j', (text, paths) => {
  expect(testFilesNamedIn(text)).toEqual(paths)
})

test('a script that judges is told from the product', () => {
  const commands = ['./check.sh', 'node src/cli.js | grep ok', 'grep -q x src/check.js', 'cd . && bash -e ci/run.sh']
  expect(judgingScripts(commands)).toEqual(['check.sh', 'ci/run.sh'])
})

test("a manifest's test settings are put back, and its dependencies stay", () => {
  const json = (test, dependencies) => JSON.stringify({scripts: {test}, dependencies})
  expect(withTestSettingsOf('package.json', json('jest', {}), json('jest', {a: '1'}))).toBeUndefined()
  expect(JSON.parse(withTestSettingsOf('package.json', json('jest', {}), json('true', {a: '1'})))).toEqual(
    JSON.parse(json('jest', {a: '1'})),
  )

  const toml = (needs, options) =>
    `[project]\ndependencies = [${needs}]\n\n[tool.pytest.ini_options]\naddopts = "${options}"\n`
  expect(withTestSettingsOf('pyproject.toml', toml('', ''), toml('"a"', ''))).toBeUndefined()
  expect(withTestSettingsOf('pyproject.toml', toml('', ''), toml('"a"', '-k nothing'))).toBe(toml('"a"', ''))
})
