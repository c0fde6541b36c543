import {expect, test} from 'vitest'
import {cannotFail} from '../../../src/engine/checks/cannot-fail.ts'

test.each([
  ...['true', ':', 'exit 0', 'echo ok', 'a || true', 'a || exit 0', 'a && b || echo failed', 'a; true', 'a\necho done'],
  ...['a 2>&1 | tee log', 'a | tail -5', '(a || true)', '{ a; :; }', 'a &', 'grep -r x . || true'],
])('%j cannot fail', (command) => expect(cannotFail(command)).toBe(true))

test.each([
  ...['a', 'true && a', 'a && echo ok', 'true; a', 'a || true && b', '! true', 'a | grep x', 'cat file', '! a | tail'],
  ...['a || exit 1; true', 'a || exit; true', 'set -e; a; echo ok', 'set -o pipefail; a | tee log', '. ./a; true'],
  ...['exit 1', 'exit $?', 'echo x > a/b', 'if a; then exit 1; fi; true', '', 'a "'],
  ...['a | sort -c', `: "\${URL:?}"`],
])('%j can fail', (command) => expect(cannotFail(command)).toBe(false))
