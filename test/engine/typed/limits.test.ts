import {expect, test} from 'vitest'
import {schemaFaults} from '../../../src/engine/scripts/output-schema.ts'
import {strict} from '../../support/designs.ts'
import {readerOf, TYPED_FILES} from '../../support/typed-files.ts'

const times = (count, make) => Array.from({length: count}, (_, at) => make(at))
const doubling = times(40, (at) => `a${at + 1}: &a${at + 1} [*a${at}, *a${at}]`).join('\n')
const braces = JSON.stringify(times(300, (at) => `${at}/${'{a,b}'.repeat(9)}`))
const beat = (paths) => `{"beats": [{"require": "x", "paths": ${paths}}]}`

test.each([
  ['settings', `setup: ${'['.repeat(100_000)}`, 'werk.yaml:1: it nests more than 64 levels deep'],
  ['settings', times(70, (at) => `${' '.repeat(at)}a:`).join('\n'), 'it nests more than 64 levels deep'],
  ['settings', `a0: &a0 [x]\n${doubling}`, 'its aliases stand for more than 1000000 characters'],
  ['settings', 'setup: &a [*a]', '*a is inside what it stands for'],
  ['settings', `a: &a 1\nb: [${'*a,'.repeat(5000)}]`, 'werk.yaml:2: it has more than 5000 anchors and aliases'],
  ['settings', `gate:\n  exempt: ${braces}`, 'werk.yaml:2: the braces of its globs stand for more than'],
  ['proposal', '\n'.repeat(500_001), 'it has more than 500000 tokens'],
  ['design', `\n${'{"a":'.repeat(65)}`, 'design.json:2: it nests more than 64 levels deep'],
  ['matrix', `[${'1,'.repeat(20_000)}1]`, 'a list has more than 20000 items'],
  ['contract', `checks:\n${'- a\n'.repeat(20_002)}`, 'a list has more than 20000 items'],
  ['contract', `checks: [${'a,'.repeat(20_001)}]`, 'a list has more than 20000 items'],
  ['matrix', `[${times(11, () => `[${'1,'.repeat(19_000)}1]`)}]`, 'it has more than 200000 values'],
  ['workflow', JSON.stringify({phases: times(13, () => ({}))}), 'phases: there are more than 12'],
  ['beats', beat(braces), 'the braces of its globs stand for more than'],
  ['beats', beat(`"${'@('.repeat(300)}"`), 'has more than 64 groups'],
  ['planDocument', `# Plan\n${'- '.repeat(65)}x`, 'plan.md:2: it nests more than 64 levels deep'],
  ['planDocument', `\n\n${'>'.repeat(65)}`, 'plan.md:3: it nests more than 64 levels deep'],
  ['planDocument', `${'*a '.repeat(70)}${' a*'.repeat(70)}`, 'it nests more than 64 levels deep'],
  ['planDocument', `${'|a'.repeat(400)}\n${'|-'.repeat(400)}\n${'a\n'.repeat(400)}`, 'more than 100000 paragraphs'],
])('a %s past a limit is refused (%#)', async (name, content, cause) => {
  await expect(readerOf(TYPED_FILES[name]).read(content)).rejects.toThrow(cause)
})

test('an anchor may be used by every step of a large plan', async () => {
  const step = (at) => `{id: s${at}, goal: g, estimate: e, criteria: [c], scope: ${at === 0 ? '&s [src/**]' : '*s'}}`
  const plan = `goal: g\nphases: [{id: p, title: t, exit: e, steps: [${times(150, step)}]}]`
  const {phases} = await readerOf(TYPED_FILES.proposal).read(plan)
  expect(phases[0].steps[149].scope).toEqual(['src/**'])
})

test('an output schema may be recursive, but not endless or explosive for one value', () => {
  const ref = (at) => ({$ref: `#/$defs/${at}`})
  const faults = (parts) =>
    [...schemaFaults({...strict({value: ref(0)}), $defs: {...parts}})].map(({message}) => message)
  const refused = [expect.stringContaining('leads back to itself, or holds one value to more than 1000')]
  expect(faults([{type: 'array', items: ref(0)}])).toEqual([])
  expect(faults([{anyOf: [ref(0)]}])).toEqual(refused)
  expect(faults([...times(30, (at) => ({anyOf: [ref(at + 1), ref(at + 1)]})), {type: 'null'}])).toEqual(refused)
})
