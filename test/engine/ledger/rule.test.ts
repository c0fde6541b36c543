import fc from 'fast-check'
import {describe, expect, test} from 'vitest'
import {cursorOf, describeCursor} from '../../../src/engine/andon/board/cursor.ts'
import {readEvidence} from '../../../src/engine/ledger/docs.ts'
import {wireStatuses} from '../../../src/engine/ledger/wire-status.ts'
import {doc, evidence, gap, opened, tierOne} from '../../support/ledgers.ts'
import {holds} from '../../support/properties.ts'

const inEvidence = (docs) => Object.fromEntries(Object.entries(docs).map(([slug, text]) => [`evidence/${slug}`, text]))
const at = (day) => ({timestamp: `2030-01-0${day}T00:00:00Z`})

describe('a wire', () => {
  test.each([
    ['no-evidence', 'without a doc', {}],
    ['green', 'by e10 after e9', {e9: evidence('red'), e10: evidence('green')}],
    ['red', 'by x-2 after x', {x: evidence('green'), 'x-2': evidence('red')}],
    ['red', 'by time before name', {e1: evidence('red', at(2)), e2: evidence('green', at(1))}],
    [
      'red',
      'by time across zones',
      {e1: evidence('red', at(2)), e2: evidence('green', {timestamp: '2030-01-02T01:00:00+02:00'})},
    ],
    ['red', 'by name where only one has a time', {e1: evidence('green', at(1)), e2: evidence('red')}],
    [
      'green',
      'by a dated doc that follows an undated one',
      {e1: evidence('green', {...at(1), follows: 'z'}), z: evidence('red')},
    ],
    ['unknown', 'without a verdict', {e1: evidence('green'), e2: evidence(undefined)}],
    ['unknown', 'with a verdict that is none', {e1: evidence('green or red')}],
    [
      'green',
      'by the head of a chain',
      {e1: evidence('green'), e2: evidence('red', {superseded_by: 'e1'}), e3: evidence('red', {superseded_by: 'e2'})},
    ],
    ['unknown', 'when a link dangles', {e1: evidence('green', {superseded_by: 'gone'})}],
    [
      'unknown',
      'when links go round',
      {e1: evidence('green', {superseded_by: 'e2'}), e2: evidence('green', {superseded_by: 'e1'})},
    ],
    [
      'red',
      "when another wire's green claims to supersede",
      {e1: evidence('red', {superseded_by: 'e2'}), e2: evidence('green', {wire: 'b->c'})},
    ],
    ['green', 'on the last valid day', {e1: evidence('green', {valid_until: '2030-06-01'})}],
    ['unknown', 'the day after', {e1: evidence('green', {valid_until: '2030-05-31'})}],
    ['unknown', 'with a date that is none', {e1: evidence('green', {valid_until: '2031-02-30'})}],
    [
      'green',
      'whatever an older doc says of dates',
      {e1: evidence('red', {valid_until: 'soon'}), e2: evidence('green')},
    ],
    ['red', 'however its name is spelled', {e1: evidence('green'), e2: evidence('RED # sadly', {wire: 'A → b'})}],
    [
      'red',
      'in legacy form',
      {e1: doc({type: 'evidence', tags: '["strategy:a"]'}, '- Wire: a -> b\n* **Verdict:** red\n')},
    ],
    ['red', 'with a BOM, CRLF and a title', {e1: `\ufeff# Proof\n\n${evidence('red')}`.replaceAll('\n', '\r\n')}],
    ['red', 'with CR alone, and pasted spaces', {e1: evidence('red').replaceAll('\n', '\r').replaceAll(' ', '\u00a0')}],
  ])('is %s %s', (status, _, docs) => {
    const {line, stops} = opened(inEvidence(docs))
    expect(line.wires.get('a->b').status).toBe(status)
    expect(stops).toEqual(status === 'red' || status === 'unknown' ? ['verdict a->b'] : [])
  })
})

describe('a Tier 1 contradiction', () => {
  const red = tierOne('red', {content: 'c1', claim: 'k1'})
  test.each([
    [true, 'a later green by another strategy', {e1: red, e2: evidence('green', {content: 'c2'})}],
    [true, 'a green at Tier 2', {e1: red, e2: tierOne('green', {tier: 2, content: 'c2'})}],
    [true, 'Tier 1 on the same code and claim', {e1: red, e2: tierOne('green', {content: 'c1', claim: 'k1'})}],
    [true, 'Tier 1 that does not say what it measured', {e1: red, e2: tierOne('green')}],
    [true, 'an earlier Tier 1 green', {e0: tierOne('green', {content: 'c0'}), e1: red}],
    [true, "another wire's Tier 1", {e1: red, e2: tierOne('green', {wire: 'b->c', content: 'c2'})}],
    [true, 'its own expiry', {e1: tierOne('red', {valid_until: '2020-01-01'})}],
    [true, 'a link to a green', {e1: tierOne('red', {superseded_by: 'e2'}), e2: evidence('green')}],
    [
      true,
      'a return to the contradicted code',
      {e1: red, e2: tierOne('red', {content: 'c2', claim: 'k1'}), e3: tierOne('green', {content: 'c1', claim: 'k1'})},
    ],
    [false, 'Tier 1 on changed code', {e1: red, e2: tierOne('green', {content: 'c2', claim: 'k1'})}],
    [false, 'Tier 1 on a changed claim', {e1: red, e2: tierOne('green', {content: 'c1', claim: 'k2'})}],
    [false, "Tier 1 after one of the plugin's", {e1: tierOne('red'), e2: tierOne('green')}],
  ])('stands (%s) after %s', (stands, _, docs) => {
    const log = '### Override: a->b\n- evidence: ["e1", "e2"]\n'
    const {line, stops} = opened({...inEvidence(docs), log})
    expect(stops).toEqual(stands ? ['hold a->b'] : [])
    expect(line.wires.get('a->b').status).toBe(stands ? 'red' : 'green')
  })

  test('yields to no evidence of any other kind, in any order', () => {
    const other = fc.record({
      verdict: fc.constantFrom('green', 'red', 'unknown'),
      tier: fc.constantFrom(undefined, 2, 3),
      timestamp: fc.constantFrom(undefined, at(1).timestamp, at(9).timestamp),
      superseded_by: fc.constantFrom(undefined, 'e0', 'e1'),
    })
    holds(
      fc.property(fc.array(other), fc.nat(), (others, place) => {
        const texts = others.map(({verdict, ...more}) => evidence(verdict, {strategy: 'e', ...more}))
        texts.splice(place % (texts.length + 1), 0, tierOne('red', at(5)))
        const docs = texts.map((text, index) => readEvidence(`e${index}`, text))
        expect(wireStatuses(docs, '2030-06-01').get('a->b').status).toBe('red')
      }),
    )
  })
})

describe('the line', () => {
  const wide = gap({blast_radius: 'hard-to-reverse'})
  const reopened = (count) => `### Sub-cycle: a->b reopened (count ${count}) -- 2030-01-01T00:00:00Z\n- depth: 1\n\n`
  test.each([
    ['a local gap', {'gaps/g': gap()}, []],
    ['a wider gap', {'gaps/g': wide}, ['radius gaps/g']],
    ['a wider gap that is closed', {'gaps/g': gap({blast_radius: 'hard-to-reverse', status: 'Closed'})}, []],
    [
      'a reopened gap without a radius',
      {'gaps/g': gap({blast_radius: undefined, status: 'reopened'})},
      ['radius gaps/g'],
    ],
    ['a radius that is none', {'gaps/g': gap({blast_radius: 'small'})}, ['radius gaps/g']],
    ['a gap that the loop has yet to rate', {'gaps/g': gap({blast_radius: undefined, awaits_proposal: true})}, []],
    [
      'legacy tags',
      {'gaps/g': doc({type: 'gap', tags: '["status:open", "blast-radius:local+reversible", "reopen-count:3"]'})},
      ['reopened gaps/g'],
    ],
    [
      'stray files',
      {'gaps/README': '# Gaps\n', 'evidence/README': 'Write:\n- Verdict: red\n', 'gaps/notes': doc({title: 'x'})},
      [],
    ],
    ['a red that names no wire', {'evidence/e': evidence('red', {wire: undefined})}, ['verdict evidence/e']],
    [
      'a red that a closed gap names',
      {'evidence/e': evidence('red'), 'gaps/g': gap({status: 'closed', resolved_by: '"[[evidence/e]]"'})},
      ['verdict a->b'],
    ],
    ['two reopenings', {log: reopened(2)}, []],
    ['three', {log: reopened(3)}, ['reopened a->b']],
    ['three that are settled, and one more', {log: `${reopened(3)}### Settled: a->b\n\n${reopened(1)}`}, []],
    ['an override', {'evidence/e': evidence('red'), log: '### Override: a->b\n- evidence: ["e"]\n'}, []],
    [
      'an override of older evidence',
      {'evidence/e': evidence('red'), log: '### Override: a->b\n- evidence: ["d"]\n'},
      ['verdict a->b'],
    ],
    [
      'an override that ran out',
      {'evidence/e': evidence('red'), log: '### Override: a->b\n- evidence: ["e"]\n- until: 2030-05-31\n'},
      ['verdict a->b'],
    ],
    ['a confirmed radius', {'gaps/g': wide, log: '### Override: gaps/g\n- blast-radius: hard-to-reverse\n'}, []],
    [
      'a radius that has grown since',
      {
        'gaps/g': gap({blast_radius: 'shared-state-visible'}),
        log: '### Override: gaps/g\n- blast-radius: hard-to-reverse\n',
      },
      ['radius gaps/g'],
    ],
    ['a deferral', {'gaps/g': wide, log: '### Deferred: gaps/g\n'}, []],
    [
      'a deferral that is revoked',
      {'gaps/g': wide, log: '### Deferred: gaps/g\n\n### Revoked: gaps/g\n'},
      ['radius gaps/g'],
    ],
  ])('with %s', (_, docs, stops) => expect(opened(docs).stops).toEqual(stops))

  test.each([
    ['Hard-To-Reverse  # for now', []],
    ['anything', ['radius gaps/g']],
  ])('under authorization_level: %s', (authorization_level, stops) => {
    expect(opened({'gaps/g': wide}, {authorization_level}).stops).toEqual(stops)
  })

  test("closes a wire's opening at its next green, for good", () => {
    const log = '### Opened: a->b\n- files: ["a/**"]\n- greens-so-far: 0\n'
    const openings = (docs) => opened({...inEvidence(docs), log}).line.openings
    expect(openings({e1: evidence('red'), e2: evidence('red')})).toEqual([{target: 'a->b', globs: ['a/**']}])
    expect(openings({e1: evidence('red'), e2: evidence('green'), e3: evidence('red')})).toEqual([])
  })
})

describe('the cursor', () => {
  const green = {'evidence/1': evidence('green'), 'evidence/2': evidence('green', {wire: 'b->c'})}
  const pass = '### Pass 1 (cycle 1)\n- next_cursor: b::gone\n\n'
  test.each([
    ['a', {}],
    ['a::z', {'gaps/m': gap({stage: 'b'}), 'gaps/z': gap()}],
    ['b::m', {'gaps/m': gap({stage: 'b', on_constraint: true}), 'gaps/z': gap()}],
    ['a::z', {'gaps/m': gap({kind: 'feature'}), 'gaps/n': gap(), 'gaps/z': gap({kind: 'wire'})}],
    [
      'a::z',
      {'gaps/m': gap({blast_radius: undefined}), 'gaps/n': gap({blast_radius: 'hard-to-reverse'}), 'gaps/z': gap()},
    ],
    ['a', {'gaps/m': gap({stage: 'b'}), 'evidence/e': evidence('unknown')}],
    ['b', {'gaps/m': gap(), 'evidence/e': tierOne('red', {wire: 'b->c'})}],
    ['b', {...green, log: pass}],
    ['converged', {...green, log: `${pass}### Cycle 1 converged after 1 passes\n`}],
  ])('is %s', (expected, docs) => {
    const {ledger, line} = opened(docs)
    expect(describeCursor(cursorOf(ledger, line, new Set()))).toBe(expected)
  })
})
