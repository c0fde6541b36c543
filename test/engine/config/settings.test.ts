import fc from 'fast-check'
import {expect, test} from 'vitest'
import {gateCommands} from '../../../src/engine/checks/project-commands.ts'
import {loadSettings, parseSettings} from '../../../src/engine/config/settings.ts'
import {WerkError} from '../../../src/engine/errors.ts'
import {holds} from '../../support/properties.ts'
import {tempDir, writeFiles} from '../../support/sandbox.ts'

const CLEAN = `agents:
  quick: {use: claude, model: haiku}
  codemod: {command: ./fix.sh}
plan:
  budgetUsd: 5
setup: npm ci
gate:
  unit: npm test
  lint: {run: [a, b]}
  e2e: false
  require: [unit]
`

function load(files) {
  const root = tempDir()
  writeFiles(root, files)
  return loadSettings({root})
}

test.each([
  ['a byte order mark and CRLF', {'werk.yaml': `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`}],
  ['a title and blank lines', {'werk.yaml': `# My settings\n\n---\n${CLEAN.replaceAll('\n', '\n\n')}`}],
  [
    'other letter case',
    {'werk.yaml': CLEAN.replace('agents', 'Agents').replace('claude', 'Claude').replace('budgetUsd', 'budget-usd')},
  ],
  ['keys with nothing under them', {'werk.yaml': `${CLEAN}env:\nchecks:\n`}],
  ['another spelling of its name', {'Werk.yml': CLEAN}],
])('a file with %s reads like a clean one', (_, files) => {
  expect(load(files)).toEqual(parseSettings(CLEAN))
  expect(gateCommands({root: '/', files: []}, load(files)).sort()).toEqual(['a', 'b', 'npm test'])
})

test.each([
  ['setup: a\nagnts: {}', 'werk.yaml:2: unknown key "agnts"; did you mean "agents"?'],
  ['plan:\n  candidates: many', 'werk.yaml:2: plan.candidates: expected number, received string'],
  ['agents:\n\tx: 1', 'werk.yaml:2: Tabs are not allowed as indentation'],
  ['setup: a\nSetup: b', '"setup" is given twice'],
  ['agents:\n  x: {command: a, model: b}', 'werk.yaml:2: agents.x: an agent with a "command" takes no'],
  ['agents:\n  x: {comand: a}', 'did you mean "command"?'],
  ['agents:\n  x:\n  command: ./fix.sh', 'werk.yaml:2: agents.x: an agent needs a "command"'],
])('a mistake is named with its line (%#)', (text, message) => {
  expect(() => parseSettings(text)).toThrow(message)
})

test('two settings files are ambiguous', () => {
  expect(() => load({'werk.yaml': '', 'werk.yml': ''})).toThrow('holds both')
})

test('a damaged file gives settings or a werk error, never a crash', () => {
  holds(
    fc.property(
      fc.nat(CLEAN.length),
      fc.nat(20),
      fc.string({unit: fc.constantFrom(...':-{}[]&*!|>"\'\n \t#a1%')}),
      (at, removed, added) => {
        try {
          expect(parseSettings(CLEAN.slice(0, at) + added + CLEAN.slice(at + removed))).toHaveProperty('checks.confine')
        } catch (error) {
          expect(error).toBeInstanceOf(WerkError)
        }
      },
    ),
    1000,
  )
})

test('a variable is the text that was typed', () => {
  const text =
    'checks: {timeoutSeconds: &t 060}\nEnv:\n  A: &a 1.10\n  B: 007\n  C: 1e3\n  D: TRUE\n  E: "x\\ty"\n  F: *a\n  G:\n  H: *t\n'
  expect(parseSettings(text)).toMatchObject({
    env: {A: '1.10', B: '007', C: '1e3', D: 'TRUE', E: 'x\ty', F: '1.10', G: '', H: '060'},
    checks: {timeoutSeconds: 60},
  })
})
