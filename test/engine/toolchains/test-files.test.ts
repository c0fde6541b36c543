import {expect, test} from 'vitest'
import {isTestFile, testFilesNamedIn} from '../../../src/engine/toolchains/test-files.ts'

test('test files are told from source files', () => {
  const tests = [
    'tests/a.py',
    'test_a.py',
    'pkg/a_test.go',
    'a.spec.tsx',
    'test.js',
    'src/FooTest.java',
    'src/__snapshots__/a.snap',
    ...[
      'app.e2e-spec.ts',
      'lib/a_spec.rb',
      'spec/aSpec.js',
      'spec/fixtures/a.json',
      'a.test-d.ts',
      'src/setupTests.ts',
    ],
  ]
  const sources = [
    'src/latest.py',
    'contest/a.ts',
    'attestation.go',
    'src/Manifest.java',
    'inspect.js',
    'src/openapi-spec.ts',
    'api/spec_loader.py',
    'src/TypeSpec.java',
    'src/spec/parser.ts',
    'spec/openapi.yaml',
    'specs/1/plan.md',
    'api.spec.json',
    'docs/test-plan.md',
  ]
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
