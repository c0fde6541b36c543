import {join} from 'node:path'
import fc from 'fast-check'
import {expect, test} from 'vitest'
import {WerkError} from '../../src/engine/errors.ts'
import {updatesFromHook} from '../../src/engine/gate/push/updates.ts'
import {judgeStop} from '../../src/guards/stop.ts'
import {tempDir} from '../support/sandbox.ts'
import {oversizedCalls} from './fuzz/oversized.ts'
import {commandLines} from './fuzz/shell-grammar.ts'
import {compareWithBash} from './fuzz/shell-oracle.ts'
import {captured, guardedRepo, UI_BEAT} from './support.ts'

// For a deep run: FUZZ_TIMES=100 FUZZ_SEED=2
const TIMES = Number(process.env.FUZZ_TIMES ?? 1)
const runs = (count) => ({seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: count * TIMES})
const PATIENT = {timeout: 120_000 * TIMES}

const EDITS = [
  ...['write', 'edit', 'notebookedit'].map((tool) => `claude-pretooluse-${tool}`),
  ...['codex-pretooluse-apply_patch', 'gemini-beforetool-write_file', 'gemini-beforetool-replace'],
]
const OTHERS = [
  ...['bash', 'agent', 'skill', 'monitor'].map((tool) => `claude-pretooluse-${tool}`),
  ...['codex-pretooluse-bash', 'gemini-beforetool-run_shell_command'],
]
const STOPS = ['claude-stop-none', 'codex-stop-none', 'gemini-afteragent-none']
const EVERYTHING = {id: 'all', paths: ['*'], skills: ['*'], commands: ['*'], require: '.takt/never'}

const splices = fc.array(
  fc.tuple(
    fc.nat(),
    fc.nat(3),
    fc.constantFrom('', ...'"\\{}[],:\n\0\ufeff\ud800\ufffc/', '\\u0000', '\\ud800', 'null'),
  ),
  {minLength: 1, maxLength: 3},
)
const spliced = (text, edits) =>
  edits.reduce(
    (each, [at, cut, put]) => each.slice(0, at % each.length) + put + each.slice((at % each.length) + cut),
    text,
  )

function parsed(text) {
  try {
    return JSON.parse(text.trim())
  } catch {
    return undefined
  }
}

test('whatever Bash writes, werk has named it or cannot tell', PATIENT, () => {
  const root = join(tempDir(), 'project')
  let exact = 0
  fc.assert(
    fc.property(commandLines, (command) => {
      const {changed, missed, isExact} = compareWithBash(command, root)
      if (changed.length > 0 && isExact) exact += 1
      expect(missed).toEqual([])
    }),
    runs(100),
  )
  // Not being able to tell would always do.
  expect(exact).toBeGreaterThan(40 * TIMES)
})

test(
  'a payload with damaged bytes is denied, unless it is whole and names another tool or folder',
  PATIENT,
  async () => {
    const repo = guardedRepo([EVERYTHING])
    const texts = EDITS.map((name) => captured(name, repo.root))
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...texts), splices, async (text, edits) => {
        const damaged = spliced(text, edits)
        const verdict = await repo.verdict(damaged)
        const [was, is] = [parsed(text), parsed(damaged)]
        const isElsewhere = ['tool_name', 'cwd'].some((key) => typeof is?.[key] === 'string' && is[key] !== was[key])
        if (!isElsewhere) expect(verdict).toBe('deny')
      }),
      runs(300),
    )
  },
)

test('a payload in which any value is of another type is denied', PATIENT, async () => {
  const repo = guardedRepo([EVERYTHING])
  const payloads = [...EDITS, ...OTHERS].map((name) => JSON.parse(captured(name, repo.root)))
  const anyButText = fc.option(
    fc.jsonValue().filter((value) => typeof value !== 'string'),
    {nil: undefined},
  )
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...payloads), fc.nat(), anyButText, async (original, at, value) => {
      const payload = structuredClone(original)
      const places = [payload, payload.tool_input].flatMap((owner) => Object.keys(owner).map((key) => [owner, key]))
      const [owner, key] = places[at % places.length]
      owner[key] = value
      // A Monitor may watch a socket instead of a command.
      fc.pre(payload.tool_name !== 'Monitor' || !['command', 'tool_input'].includes(key))
      expect(await repo.verdict(JSON.stringify(payload))).toBe('deny')
    }),
    runs(300),
  )
})

test('a gated file is found anywhere in a patch, however its header is spaced', PATIENT, async () => {
  const repo = guardedRepo([UI_BEAT])
  const space = fc.string({unit: fc.constantFrom(...' \t\r\u0085\u00a0\u2028\u3000'), maxLength: 2})
  const noise = fc.array(fc.constantFrom('*** Add File: a.md', '+*** Add File: b.tsx', '@@', '-x', '', '*** End Patch'))
  const action = fc.constantFrom('Add File', 'Update File', 'Delete File', 'Move to')
  const name = fc.string({unit: fc.constantFrom(...'a é"\'-*\r\u2028\u2029')})
  await fc.assert(
    fc.asyncProperty(noise, space, action, name, space, noise, async (above, indent, verb, stem, end, below) => {
      const verdictOn = (type) => {
        const lines = ['*** Begin Patch', ...above, `${indent}*** ${verb}: x${stem}.${type}${end}`, ...below]
        return repo.verdict({turn_id: '1', tool_name: 'apply_patch', tool_input: {command: lines.join('\n')}})
      }
      expect([await verdictOn('tsx'), await verdictOn('md')]).toEqual(['deny', 'pass'])
    }),
    runs(100),
  )
})

test('a damaged stop is refused in an open phase if it can be read, and never otherwise', PATIENT, async () => {
  const repo = guardedRepo()
  repo.write({'analysis/arbeitsplan/run_scope.json': JSON.stringify({runId: 'r1', phase: 'build'})})
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...STOPS), splices, async (name, edits) => {
      const text = spliced(captured(name, repo.root), edits)
      const answer = await judgeStop({readInput: () => text, cwd: repo.root, env: repo.env})
      if (parsed(text) === undefined) expect(answer).toBeUndefined()
      else if (parsed(text).cwd === repo.root) expect(answer?.kind).toBe('deny')
    }),
    runs(150),
  )
})

test('no damaged line of a pre-push hook is passed over', PATIENT, () => {
  const line = `refs/heads/a ${'1a'.repeat(20)} refs/heads/b ${'0'.repeat(40)}\n`
  fc.assert(
    fc.property(splices, (edits) => {
      const input = spliced(line.repeat(2), edits)
      try {
        return updatesFromHook(input).length === input.split('\n').filter((each) => each.trim() !== '').length
      } catch (error) {
        return error instanceof WerkError
      }
    }),
    runs(300),
  )
})

test('a call that is too deep to follow is denied', PATIENT, async () => {
  const repo = guardedRepo([UI_BEAT])
  const costly = /^(?:variables and forks|functions|paths|wildcards|trimming|removals|splitting|loops|brace products)$/
  const passed = []
  for (const [name, call] of Object.entries(oversizedCalls(300)))
    if ((TIMES > 1 || !costly.test(name)) && (await repo.verdict(call)) !== 'deny') passed.push(name)
  expect(passed).toEqual([])
})

test.each([
  [{command: '"$('.repeat(50_000)}, 'more than 2000000 steps'],
  [{command: `cat ${'<<A '.repeat(5001)}`}, 'more than 5000 here-documents'],
  [{command: ' '.repeat(262_145)}, 'more than 262144 characters'],
  [{command: `touch ${'a/'.repeat(2048)}`}, 'longer than 4096 characters'],
  [{command: 'ls', more: Array(1_000_000).fill(0)}, 'more than 1000000 commas'],
])('what would take long to parse is refused unread: %#', async (tool_input, cause) => {
  expect((await guardedRepo([UI_BEAT]).judge({tool_name: 'Bash', tool_input})).reason).toContain(cause)
})
