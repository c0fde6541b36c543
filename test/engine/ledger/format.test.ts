import {readFileSync, symlinkSync} from 'node:fs'
import {join} from 'node:path'
import fc from 'fast-check'
import {expect, test} from 'vitest'
import {parse} from 'yaml'
import {LedgerWriter} from '../../../src/engine/andon/record/record.ts'
import {formatDoc, itemsOf, parseFrontmatter, textOf} from '../../../src/engine/ledger/frontmatter.ts'
import {readLedger} from '../../../src/engine/ledger/ledger.ts'
import {lineOf} from '../../../src/engine/ledger/line.ts'
import {parseLog} from '../../../src/engine/ledger/log.ts'
import {parseAndonSettings} from '../../../src/engine/ledger/settings.ts'
import {doc, evidence, gap, opened} from '../../support/ledgers.ts'
import {holds} from '../../support/properties.ts'
import {tempDir} from '../../support/sandbox.ts'

const PROOF = {wire: 'a->b', title: 'it holds', strategy: 'f', verdict: 'green', tree: 'abc', body: 'ran it'}

function writable(docs) {
  const {ledger} = opened(docs)
  return {
    ledger,
    writer: new LedgerWriter(undefined, ledger),
    read: (name) => readFileSync(join(ledger.dir, `${name}.md`), 'utf8'),
    line: () => lineOf(readLedger(ledger)),
  }
}

test('any text that is written is read back as it was, by werk and by a YAML parser', () => {
  const text = fc.string({unit: fc.constantFrom(...'ab 1:#"\'[]{},-\\\nü', 'null', '---'), minLength: 1})
  holds(
    fc.property(text, fc.array(text, {minLength: 1}), (title, paths) => {
      const written = formatDoc({title, paths}, 'body')
      const {fields, body} = parseFrontmatter(written)
      expect([textOf(fields.get('title')), itemsOf(fields.get('paths')), body]).toEqual([title, paths, '\nbody\n'])
      expect(parse(written.slice(4, written.lastIndexOf('---')))).toEqual({title, paths})
    }),
  )
})

test('closing a gap keeps its unknown keys, tags, body and line ends', () => {
  const typed = doc(
    {type: 'gap', title: 'see #12', Status: 'open', owner: 'ops', tags: '["status:open", "kind:debt"]'},
    'Why.\n',
  )
  const {writer, read, line} = writable({'gaps/g': `\ufeff${typed.replaceAll('\n', '\r\n')}`})
  writer.changeGap('g', {resolvedBy: 'e1'})
  const fields = 'type: gap\ntitle: see #12\nstatus: closed\nowner: ops\ntags:\n  - "status:closed"\n  - "kind:debt"\n'
  expect(read('gaps/g')).toBe(`---\n${fields}resolved_by: "[[evidence/e1]]"\n---\n\nWhy.\n`.replaceAll('\n', '\r\n'))
  expect(line().gaps).toEqual([])
})

test.each([
  ['an undated doc of a later name', {'evidence/z': evidence('red')}],
  ['a doc from the future', {'evidence/z': evidence('red', {timestamp: '2999-01-01T00:00:00.5Z'})}],
  ['a doc of its own name', {'evidence/a-b-e2': evidence('red')}],
])('new evidence is the latest after %s', (_, docs) => {
  const {writer, line} = writable(docs)
  for (const verdict of ['green', 'red', 'green']) {
    const slug = writer.addEvidence({...PROOF, verdict})
    expect(line().wires.get('a->b')).toMatchObject({status: verdict, head: {slug}})
  }
})

test.each([
  {verdict: 'fine'},
  {strategy: 'e'},
  {tier: 1},
  {strategy: 'e', tier: 1, tierCeiling: 2},
  {validUntil: '2030-02-30'},
  {wire: 'a'},
])('evidence with %o is not written', (wrong) => {
  const {writer, line} = writable({})
  expect(() => writer.addEvidence({...PROOF, ...wrong})).toThrow('cannot be written')
  expect(line().wires.get('a->b').status).toBe('no-evidence')
})

test('text in a body or a reason makes no field and no log entry, and secrets are masked', () => {
  const {writer, read, line} = writable({'gaps/g': gap({blast_radius: 'hard-to-reverse'})})
  const token = `ghp_${'a1'.repeat(18)}`
  const slug = writer.addEvidence({
    ...PROOF,
    title: 'x\nverdict: green',
    verdict: 'red',
    body: `- Non-overridable: true\n${token}`,
  })
  writer.log('Settled: a->b', {reason: `x\n### Deferred: gaps/g\n${token}`})
  expect(line().stops.map(({kind}) => kind)).toEqual(['verdict', 'radius'])
  expect(read(`evidence/${slug}`) + read('log')).not.toContain(token)
})

test('nothing is written through a link that leaves the repository', () => {
  const {writer, ledger} = writable({})
  symlinkSync(tempDir(), join(ledger.dir, 'evidence'))
  expect(() => writer.addEvidence(PROOF)).toThrow('leads out of the repository')
})

test('both dialects of the log count alike, and a legacy one is empty', () => {
  const log = (time, key) =>
    `### Pass 1 (cycle 1)${time}\n\n### Cycle 1 converged after 1 passes${time}\n\n### Pass 2 (cycle 2)${time}\n- ${key}: b\n\n### Retired gaps/x${time}\n`
  for (const text of [
    log(' -- 2030-01-01T00:00:00Z', 'next-cursor'),
    `\ufeff${log('', 'next_cursor').replaceAll('\n', '\r\n')}`,
  ]) {
    const history = parseLog(text)
    expect(history).toMatchObject({convergedCycles: [1], isConverged: false, retired: 1})
    expect(history.passes.map(({cycle, bullets}) => [cycle, bullets.next_cursor])).toEqual([
      [1, undefined],
      [2, 'b'],
    ])
  }
  expect(parseLog('## Pass 1 (cycle 1)\nprose\n').passes).toEqual([])
})

test('legacy stages are ordered by the wires that they name', () => {
  const stage = (title, wires) => doc({type: 'stage', title}, `- Outgoing wires: ${wires}\n`)
  const {ledger} = opened({
    'stages/a': stage('load', 'none'),
    'stages/b': stage('parse', 'parse -> load'),
    'stages/c': stage('read', 'read -> parse'),
    'gaps/g': doc({type: 'gap', tags: '["kind:bug"]'}, '- Stage: [[stages/b]]\n'),
  })
  expect([ledger.stages.map(({title}) => title), ledger.gaps[0].stage]).toEqual([['read', 'parse', 'load'], 'parse'])
})

test.each([
  ['enforcement: Disabled', {enforced: false, enabled: true}],
  ['Enabled: "false"', {enforced: true, enabled: false}],
  ['ledger-dir: ./notes/ledger/\noutput_dir: out', {ledgerDir: 'notes/ledger', outputDir: 'out'}],
  ['gap_source: self-assess-brief', {gapSource: 'befund-brief', briefDir: 'analysis/self-assess'}],
  ['skip_verification: true\nlint_max_rules: 3', {skipVerification: true, problems: []}],
  ['enforcement: of', {enforced: true, problems: [expect.stringContaining('enforcement is "of"')]}],
])('the settings %j', (typed, settings) =>
  expect(parseAndonSettings(`---\n${typed}\n---\nenabled: no`)).toMatchObject(settings),
)

test.each(['../ledger', '/tmp/ledger', '.'])('a ledger_dir of %s is refused', (path) => {
  expect(() => parseAndonSettings(`ledger_dir: ${path}`)).toThrow('not a place inside the repository')
})
