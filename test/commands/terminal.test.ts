import {readFileSync} from 'node:fs'
import {join} from 'node:path'
import fc from 'fast-check'
import {describe, expect, test} from 'vitest'
import {findProgram} from '../../src/engine/process/environment.ts'
import {wrapToTerminal} from '../../src/ui/text.ts'
import {project, RIGHT, WRONG} from '../support/plans.ts'
import {holds} from '../support/properties.ts'
import {WERK} from '../support/sandbox.ts'
import {openTerminal} from '../support/terminal.ts'

describe('wrapping', () => {
  test.each([
    ['  c1  It is the only one accepted of 3 candidates.', '  c1  It is the only one accepted of 3\n      candidates.'],
    ['Hint: To amend it, run: werk plan open c2 ap-1', 'Hint: To amend it, run:\nwerk plan open c2 ap-1'],
    ['  a1  $ node --test test/one.test.js test/two.test.js', '  a1  $ node --test test/one.test.js test/two.test.js'],
  ])('%s', (line, wrapped) => {
    expect(wrapToTerminal(line, {columns: 40})).toBe(wrapped)
    expect(wrapToTerminal(line, {})).toBe(line)
  })

  test('keeps every word, and every line within the width', () => {
    const words = fc.array(fc.stringMatching(/^ {1,3}[a-z]{1,12}$/), {minLength: 1, maxLength: 40})
    const property = fc.property(words, fc.integer({min: 24, max: 100}), (parts, columns) => {
      const wrapped = wrapToTerminal(parts.join(''), {columns})
      expect(wrapped.trim().split(/\s+/)).toEqual(parts.map((part) => part.trim()))
      expect(wrapped.split('\n').filter((line) => line.length > columns)).toEqual([])
    })
    holds(property)
  })
})

describe.runIf(findProgram('tmux'))('on a terminal', () => {
  test('a run fits 44 columns', async () => {
    const repo = project({right: RIGHT, wrong: WRONG})
    await repo.contest({checks: ['grep -qx 42 src/value.txt', 'true']})
    using terminal = openTerminal(repo, `${WERK} plan status; read _`, {columns: 44})
    await terminal.shows(/Next/)
    const unbroken = terminal.screen('-J').split('\n')
    expect(unbroken.filter((line) => line.trimEnd().length > 44 && !line.endsWith('.log'))).toEqual([])
    expect(terminal.screen()).toMatch(/c2 +✗ rejected +✗ +✓/)
  })

  test.each([
    ['TERM=xterm', true],
    ['TERM=xterm NO_COLOR=1', false],
    ['TERM=dumb', false],
  ])('with %s, colour is %s', async (variables, isColoured) => {
    const repo = project({right: RIGHT})
    await repo.compile()
    const commands = ['--help', 'plan run', 'nonsense'].map((args) => `${variables} ${WERK} ${args}`)
    using terminal = openTerminal(repo, `${commands.join(';')}; read _`)
    await terminal.shows(/c1 wins[\s\S]+Hint/)
    expect(terminal.screen('-e').includes('\u001b[')).toBe(isColoured)
  })
})

test.each([
  ['plan run', 0],
  ['--help', 0],
  ['schema', 0],
  ['nonsense', 2],
])('werk %s exits %i though its readers have gone', async (args, exit) => {
  const repo = project({right: RIGHT})
  await repo.compile()
  const gone = 'exec <&-; touch "$HOME/gone"'
  repo.sh(
    `{ until [ -e "$HOME/gone" ]; do sleep 0.05; done; set +e; ${WERK} ${args} 2>&1; echo $? > "$HOME/exit"; } | { ${gone}; }`,
  )
  expect(Number(readFileSync(join(repo.env.HOME, 'exit'), 'utf8'))).toBe(exit)
})
