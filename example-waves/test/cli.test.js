import assert from 'node:assert/strict'
import {execFileSync} from 'node:child_process'
import {test} from 'node:test'

const tally = (...args) => execFileSync('node', ['src/cli/main.js', ...args], {encoding: 'utf8'})

test('counts words', () => assert.equal(tally('a', 'b', 'a'), 'a 2\nb 1\n'))
test('prints JSON', () => assert.equal(tally('--json', 'a'), '{"a":1}\n'))
