import {expect, test} from 'vitest'
import {readEnding, readFailedPreparation} from '../../../src/engine/checks/finding.ts'

test.each([
  [0, '3 passed in 0.1s', 'passed'],
  [0, '', 'passed'],
  [1, '1 failed, 2 passed in 0.1s', 'failed'],
  [5, '\nno tests ran in 0.00s', 'no-tests'],
  [0, '\u001b[33m===== 2 skipped in 0.01s =====\u001b[0m', 'no-tests'],
  [0, 'Ran 0 tests in 0.000s\n\nOK', 'no-tests'],
  [0, '# tests 0\n# suites 0\n# pass 0\n# fail 0\n# cancelled 0\n# skipped 0', 'no-tests'],
  [1, 'ℹ tests 1\nℹ pass 0\nℹ fail 0\nℹ cancelled 1', 'failed'],
  [0, 'No test files found, exiting with code 0', 'no-tests'],
  [0, 'Tests:       2 skipped, 2 total', 'no-tests'],
  [1, '  0 passing (2ms)\n  1 failing', 'failed'],
  [0, '?   \tapp\t[no test files]', 'no-tests'],
  [0, 'ok  \tapp\t0.002s [no tests to run]', 'no-tests'],
  [0, '?   \tapp/cmd\t[no test files]\nok  \tapp\t0.002s', 'passed'],
  [0, 'test result: ok. 2 passed; 0 failed\ntest result: ok. 0 passed; 0 failed', 'passed'],
  [0, 'test result: ok. 0 passed; 0 failed; 4 filtered out', 'no-tests'],
  [0, 'Ran 2 tests in 0.000s\n\nOK (skipped=2)', 'no-tests'],
  [0, 'Ran 12 tests in 0.000s\n\nOK (skipped=1)', 'passed'],
  [0, '2 examples, 0 failures, 2 pending', 'no-tests'],
  [0, '2 examples, 0 failures, 2 pending\n3 examples, 0 failures', 'passed'],
  [0, '1 runs, 0 assertions, 0 failures, 0 errors, 1 skips', 'no-tests'],
  [0, '3 tests, 0 failures, 3 excluded', 'no-tests'],
  [0, '[WARNING] Tests run: 1, Failures: 0, Errors: 0, Skipped: 1', 'no-tests'],
  [0, '[WARNING] Tests run: 10, Failures: 0, Errors: 0, Skipped: 1', 'passed'],
  [0, '[INFO] Tests are skipped.', 'no-tests'],
  [0, ' Tasks:    0 successful, 0 total\nCached:    0 cached, 0 total', 'no-tests'],
  [0, 'No projects matched the filters in "/app"', 'no-tests'],
  [0, "make: Nothing to be done for 'test'.\n", 'no-tests'],
  [0, "make[1]: Nothing to be done for 'test'.\n./run-tests\n", 'passed'],
  [
    1,
    "error: JSR package manifest for '@std/a' failed to load. Import 'https://jsr.io/@std/a/meta.json' failed.",
    'no-service',
    'The package registry',
  ],
  [127, '/bin/sh: 1: pytest: not found', 'missing-tool', 'pytest'],
  [127, 'sh: line 1: cargo: command not found', 'missing-tool', 'cargo'],
  [127, 'env: ‘ruby’: No such file or directory', 'missing-tool', 'ruby'],
  [2, 'make: go: No such file or directory\nmake: *** [Makefile:2: test] Error 127', 'missing-tool', 'go'],
  [1, '/usr/bin/python3: No module named pytest', 'missing-tool', 'pytest'],
  [1, "ModuleNotFoundError: No module named 'limits'", 'failed'],
  [127, '/bin/sh: 1: ./bin/tool: not found', 'missing-file', './bin/tool'],
  [127, 'bash: check.sh: No such file or directory', 'missing-file', 'check.sh'],
  [1, 'Error: connect ECONNREFUSED 127.0.0.1:5432', 'no-service', 'PostgreSQL'],
  [1, "OSError: [Errno 30] Read-only file system: '/opt/x'", 'read-only'],
  [1, 'FAILED handles a read-only file system', 'failed'],
  [1, 'Error: connect ECONNREFUSED 127.0.0.1:3000', 'failed'],
])('exit %i with %j is %s', (exit, output, finding, subject) => {
  expect(readEnding({exit, output, timedOut: false})).toEqual({finding, subject})
})

test('an install that cannot reach the network has not failed', () => {
  expect(readFailedPreparation('npm ci', 'npm error code EAI_AGAIN').finding).toBe('no-service')
  expect(readFailedPreparation('npm ci', 'npm error code EUSAGE').finding).toBe('not-prepared')
})
