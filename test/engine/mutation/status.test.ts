import {expect, test} from 'vitest'
import {languageOfFile} from '../../../src/engine/mutation/languages.ts'
import {verdictOf} from '../../../src/engine/mutation/mutate.ts'
import {statusOf} from '../../../src/engine/mutation/trials/status.ts'

test.each([
  ['a.js', 'passed', '', 'survived'],
  ['a.js', 'timeout', '', 'timeout'],
  ['a.js', 'no-service', '', undefined],
  ['a.js', 'failed', 'SyntaxError: Unexpected end of JSON input\n1 failed', 'caught'],
  ['a.js', 'failed', '✖ 1 problem (1 error, 0 warnings)', 'unviable'],
  ['a.js', 'failed', 'Tests 3 passed\nERROR: Coverage for lines (90%) does not meet global threshold', 'survived'],
  ['a.js', 'failed', 'Tests 1 failed\nERROR: Coverage for lines (90%) does not meet global threshold', 'caught'],
  [
    'a.js',
    'failed',
    '  a.js:3:6\n  ✖  3:6  Unexpected constant condition.  no-constant-condition\n\n  1 error',
    'unviable',
  ],
  ['a.js', 'failed', '[warn] Code style issues found in the above file. Run Prettier with --write to fix.', 'unviable'],
  ['a.js', 'failed', 'Found 0 warnings and 0 errors.\nTests 1 failed', 'caught'],
  ['a.js', 'failed', '# fail 0\n# Error: 80.00% line coverage does not meet threshold of 100%.', 'survived'],
  ['a.py', 'failed', "./a.py:3:5: F841 local variable 'n' is assigned to but never used", 'unviable'],
  ['a.py', 'failed', 'Coverage failure: total of 80 is less than fail-under=100', 'survived'],
  ['a.ts', 'failed', "a.ts(1,1): \u001b[91merror\u001b[0m TS2322: Type 'undefined'", 'unviable'],
  ['a.ts', 'failed', "Source Errors 1\nTypeCheckError: 'a' is possibly 'undefined'.", 'unviable'],
  ['a.py', 'no-tests', 'no tests ran in 0.01s', 'unviable'],
  ['a.go', 'failed', 'FAIL\tshop [build failed]', 'unviable'],
  ['a.go', 'failed', '--- FAIL: TestFee (0.00s)', 'caught'],
  ['a.rs', 'failed', 'error: could not compile `shop`', 'unviable'],
  ['a.java', 'failed', '[ERROR] COMPILATION ERROR :', 'unviable'],
])('%s, %s: %s', (file, finding, output, status) => {
  expect(statusOf({finding}, output, languageOfFile(file))).toBe(status)
})

test.each([
  [[], 'nothing-to-mutate'],
  [['unviable'], 'unmeasured'],
  [['unviable', 'caught', 'timeout'], 'pass'],
  [['caught', 'survived'], 'fail'],
])('%j is %s', (statuses, verdict) => {
  expect(
    verdictOf(
      statuses.map((status) => ({status})),
      [],
    ),
  ).toBe(verdict)
})
