import fc from 'fast-check'
import {expect, test} from 'vitest'
import {WerkError} from '../../../src/engine/errors.ts'
import {guardedRepo, write} from '../../guards/support.ts'
import {damagedBytes, damagedValue, withEachReplaced} from '../../support/mutations.ts'
import {holds} from '../../support/properties.ts'
import {readerOf, sampleOf, TYPED_FILES} from '../../support/typed-files.ts'

// For a deep run: FUZZ_TIMES=50
const RUNS = 60 * Number(process.env.FUZZ_TIMES ?? 1)

test.each(Object.entries(TYPED_FILES))('a damaged %s is read or refused, and never crashes', async (_, kind) => {
  const {read} = readerOf(kind)
  const damaged = [damagedBytes(sampleOf(kind)), ...(kind.value ? [damagedValue(kind.value).map(kind.format)] : [])]
  await holds(
    fc.asyncProperty(fc.oneof(...damaged), async (content) => {
      await read(content).catch((error) => expect(error).toBeInstanceOf(WerkError))
    }),
    RUNS,
  )
})

test.each(['settings', 'contract', 'matrix', 'workflow', 'beats'])('no key of %s trusts its value', async (name) => {
  const {value, format} = TYPED_FILES[name]
  const {read} = readerOf(TYPED_FILES[name])
  // Even to make text of this throws.
  for (const each of withEachReplaced(value, {toString: 1}))
    await read(format(each)).catch((error) => expect(error).toBeInstanceOf(WerkError))
})

test.each([
  [
    'beats',
    [/"Write"\n {6}\],\n {6}"paths": \[\n {8}"src\/ui\/\*\*"\n {6}\],\n {6}"require": "\.takt\/design",\n.*\n {4}\}/],
  ],
  ['gap', [/^type: gap$/m, /^blast_radius: hard-to-reverse$/m]],
  ['evidence', [/^type: evidence$/m, /^verdict: red$/m]],
  ['andonSettings', [/^ledger_dir: books$/m, /^(?!.*ledger_dir.*ledger_dir)/s]],
])('while the lines that gate are left in a damaged %s, the hook denies', async (name, lines) => {
  const kind = TYPED_FILES[name]
  const repo = guardedRepo(undefined, {'books/evidence/e.md': sampleOf(TYPED_FILES.evidence)})
  const stillGating = damagedBytes(sampleOf(kind)).filter((bytes) => lines.every((line) => line.test(String(bytes))))
  await holds(
    fc.asyncProperty(stillGating, async (content) => {
      repo.write({[kind.path]: content})
      expect(await repo.verdict(write('src/ui/a.ts')), JSON.stringify(String(content))).toBe('deny')
    }),
    RUNS,
  )
})
