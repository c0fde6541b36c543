// The stop rule on a ledger in memory: what each stop says, and which of a person's decisions still count.
import {describe, expect, test} from 'vitest'
import {readEvidence, readGap} from '../../../src/engine/ledger/docs.ts'
import {lineOf, openedBy, placedWires, stopSentence, todayInUtc} from '../../../src/engine/ledger/line.ts'
import {parseLog} from '../../../src/engine/ledger/log.ts'
import {oldestFirst} from '../../../src/engine/ledger/wire-status.ts'
import {evidence, gap, tierOne} from '../../support/ledgers.ts'

/** `docs` are in natural order. `g` is a gap, `log` the log, and any other is evidence. */
function ledgerOf({g, log = '', ...docs}, authorization = 'local+reversible') {
  return {
    stages: ['a', 'b', 'c'].map((title, order) => ({slug: title, title, order, paths: []})),
    gaps: g ? [readGap('g', g)] : [],
    evidence: Object.entries(docs).map(([slug, text]) => readEvidence(slug, text)),
    history: parseLog(log),
    settings: {authorization},
  }
}
const lineWith = (...args) => lineOf(ledgerOf(...args), '2030-06-01')
const entry = (heading, bullets = {}) =>
  `### ${heading}\n${Object.entries(bullets)
    .map(([key, value]) => `- ${key}: ${value}\n`)
    .join('')}\n`
const reopened = (wire = 'a->b') => entry(`Sub-cycle: ${wire} reopened (count 3)`)
const overridden = (more) => entry('Override: a->b', {evidence: '["e1"]', ...more})
const opened = (target, more) => entry(`Opened: ${target}`, {files: '["a/**", 1]', ...more})
const [RED, GREEN, HOLD] = [evidence('red'), evidence('green'), tierOne('red', {content: 'c1'})]
const WIDE = gap({blast_radius: 'hard-to-reverse'})
const LEGACY = gap({tags: '["reopen-count:4"]'})
const at = (day) => ({timestamp: `2030-01-0${day}T00:00:00Z`})

describe('a stop', () => {
  const TO_FIX =
    "To fix it, run: werk andon loop\nTo open its files for a fix by hand, a person can run: werk andon open 'a->b' --reason WHY"
  const OR_OVERRIDE = `${TO_FIX}\nTo go on without a proof, a person can run: werk andon override 'a->b' --reason WHY`
  const DEFER = 'To put it off: werk andon defer g --reason WHY'
  const RATE = `To have it rated, run: werk andon propose g --record\n${DEFER}`
  const settle = (target) => `Once its cause is decided, a person can run: werk andon settle ${target} --reason WHY`
  const unknown = (why) => [`a->b: it is unknown, since evidence/e1 ${why}`, 'evidence/e1', OR_OVERRIDE]

  test.each([
    [
      'a->b: a Tier 1 index contradicts its claim (evidence/e1), which nobody can override',
      'evidence/e1',
      `Only new Tier 1 evidence on changed code or a changed claim lifts that. ${TO_FIX}`,
      {e1: HOLD, e2: GREEN},
    ],
    [
      'a->b: its verdict is red (evidence/e1, measured against v2)',
      'evidence/e1',
      OR_OVERRIDE,
      {e1: evidence('red', {measured_against: 'v2'})},
    ],
    [...unknown('is superseded by e9, which does not exist'), {e1: evidence('green', {superseded_by: 'e9'})}],
    [...unknown('is in a cycle of superseded_by'), {e1: evidence('green', {superseded_by: 'e1'})}],
    [...unknown('has valid_until "soon", which is no YYYY-MM-DD date'), {e1: evidence('green', {valid_until: 'soon'})}],
    [...unknown('expired after 2030-05-31'), {e1: evidence('green', {valid_until: '2030-05-31'})}],
    [...unknown('has no verdict of green, red or unknown'), {e1: evidence(undefined)}],
    ['a->b: it was reopened 3 times, and is escalated', 'log', settle("'a->b'"), {log: reopened()}],
    ['gap g: it was reopened 4 times, and is escalated', 'gaps/g', settle('g'), {g: LEGACY}],
    ['gap g: it has no blast_radius', 'gaps/g', RATE, {g: gap({blast_radius: undefined})}],
    [
      'gap g: its blast_radius "small" is none of local+reversible, hard-to-reverse, shared-state-visible',
      'gaps/g',
      RATE,
      {g: gap({blast_radius: 'small', awaits_proposal: true})},
    ],
    [
      'gap g: its blast radius hard-to-reverse exceeds the authorization level local+reversible',
      'gaps/g',
      `To confirm it, a person can run: werk andon override g --reason WHY\n${DEFER}`,
      {g: WIDE},
    ],
  ])('at %s', (sentence, doc, remedy, docs) => {
    expect(lineWith(docs).stops.map((stop) => [stopSentence(stop), stop.doc, stop.remedy])).toEqual([
      [`The line is stopped at ${sentence}.`, doc, remedy],
    ])
  })

  const found = gap({blast_radius: undefined, found_by: '"[[evidence/e1]]"', proves: 'a->b'})
  test.each([
    ['hold reopened verdict radius', {e1: HOLD, e2: evidence('red', {wire: 'b->c'}), g: WIDE, log: reopened()}],
    ['', {g: LEGACY, log: entry('Settled: gaps/g')}],
    ['', {g: gap({blast_radius: undefined}), log: entry('Override: gaps/g')}],
    ['', {g: WIDE, log: entry('Override: gaps/g', {blast_radius: 'local+reversible'})}, 'hard-to-reverse'],
    ['', {e1: RED, log: overridden({until: '2030-06-01'})}],
    ['verdict', {e1: RED, log: overridden({until: '2030-05-31'})}],
    ['', {g: gap({blast_radius: undefined, awaits_proposal: true})}],
    ['', {g: WIDE, log: entry('Override: gaps/g', {blast_radius: 'hard-to-reverse'})}],
    ['verdict', {e1: evidence('red', {wire: undefined}), e2: evidence('green', {wire: undefined})}],
    ['verdict radius', {e1: RED, g: found}],
    ['', {e1: RED, g: found, log: overridden()}],
    ['radius', {e1: RED, g: gap({blast_radius: undefined, proves: 'a->b'}), log: overridden()}],
    ['hold radius', {e1: HOLD, g: found, log: overridden()}],
    ['hold', {e1: tierOne(undefined)}],
    ['verdict', {e1: tierOne(undefined, {non_overridable: false})}],
    ['verdict', {e1: tierOne('unknown')}],
    ['verdict', {e1: tierOne('red', {tier: 2})}],
    ['hold', {e1: HOLD, e2: tierOne('green', {strategy: 'f', content: 'c2'})}],
    ['hold', {e1: HOLD, e2: tierOne('unknown', {content: 'c2'})}],
    ['hold', {e1: HOLD, e2: tierOne('green', {tier: 2, content: 'c2'})}],
    ['hold', {e1: HOLD, e2: tierOne('green', {content: 'c1', claim: 'k2'})}],
    ['hold', {e1: HOLD, e2: tierOne('green')}],
    ['hold', {e1: tierOne('red', {claim: 'k1'}), e2: tierOne('green')}],
    ['', {e1: HOLD, e2: tierOne('green', {content: 'c2'})}],
    ['', {e1: tierOne('red'), e2: tierOne('green')}],
    ['hold', {e1: tierOne('green'), e2: tierOne('red')}],
    ['', {e1: tierOne('green'), e2: tierOne('red', {superseded_by: 'e1'})}],
    ['verdict', {e1: evidence('red', {superseded_by: 'e2'}), e2: evidence('green', {wire: 'b->c'})}],
    [
      'verdict',
      {
        e1: evidence('green', {superseded_by: 'e2'}),
        e2: evidence('green', {superseded_by: 'e1'}),
        e3: evidence('green', {superseded_by: 'e2'}),
      },
    ],
    ['', {e1: evidence('green', {valid_until: '2030-06-01'})}],
  ])('the stops are "%s", case %#', (kinds, docs, authorization = undefined) => {
    expect(
      lineWith(docs, authorization)
        .stops.map(({kind}) => kind)
        .join(' '),
    ).toBe(kinds)
  })
})

test.each([
  ['e2', {e1: GREEN, e2: GREEN}],
  ['e1', {e1: evidence('green', at(2)), e2: evidence('green', at(1))}],
  ['e1', {e1: evidence('green', at(3)), e2: evidence('green', at(1)), e3: evidence('green', at(2))}],
  ['e2', {e1: GREEN, e2: evidence('green', at(1))}],
  ['e3', {e1: GREEN, e2: evidence('green', at(1)), e3: GREEN}],
  ['e1', {e1: evidence('green', {...at(1), follows: 'e2'}), e2: GREEN}],
  ['e2', {e1: HOLD, e2: HOLD, e3: GREEN}],
])('a wire goes by %s, case %#', (slug, docs) => expect(lineWith(docs).wires.get('a->b').head.slug).toBe(slug))

test('evidence without a time stands before or after the rest, by its name', () => {
  const {evidence: docs} = ledgerOf({e1: GREEN, e2: evidence('red', at(2)), e3: evidence('red', at(1)), e4: GREEN})
  expect(oldestFirst(docs).map(({slug}) => slug)).toEqual(['e1', 'e3', 'e2', 'e4'])
})

test.each([
  ['override', {e1: RED, log: overridden()}],
  ['override', {e1: RED, log: overridden() + overridden()}],
  ['', {e1: GREEN, log: overridden()}],
  ['', {e1: RED, e2: RED, log: overridden()}],
  ['', {log: overridden()}],
  ['', {g: LEGACY, log: entry('Settled: gaps/g')}],
  ['defer', {g: WIDE, log: entry('Deferred: gaps/g') + entry('Deferred: gaps/g')}],
  ['', {g: gap({status: 'closed'}), log: entry('Deferred: gaps/g')}],
  ['defer', {e1: RED, g: gap({status: 'closed'}), log: entry('Deferred: gaps/g', {evidence: '["e1"]'})}],
  ['defer defer', {e1: RED, g: WIDE, log: entry('Deferred: gaps/g', {evidence: '["e1"]'}) + entry('Deferred: gaps/g')}],
  ['open', {g: WIDE, log: opened('gaps/g')}],
  ['open', {log: opened('x->y')}],
  ['open', {e1: GREEN, e2: RED, log: opened('a->b', {greens_so_far: 1})}],
  ['', {e1: GREEN, e2: RED, log: opened('a->b')}],
  ['open', {e1: RED, e2: evidence('green', {wire: 'b->c'}), log: opened('a->b')}],
  ['defer', {e1: HOLD, g: WIDE, log: opened('a->b') + opened('gaps/g') + entry('Deferred: gaps/g')}],
  ['open', {e1: HOLD, e2: GREEN, log: opened('a->b', {hold: 'e1'})}],
  ['', {e1: HOLD, e2: GREEN, log: opened('a->b', {hold: 'e0'})}],
])('the decisions in force are "%s", case %#', (kinds, docs) => {
  const line = lineWith(docs)
  expect(line.inForce.map(({kind}) => kind).join(' ')).toBe(kinds)
  expect(line.openings.map(({globs}) => globs)).toEqual(kinds === 'open' ? [['a/**']] : [])
  expect(['a/x', 'b/x'].filter(openedBy(line))).toEqual(kinds === 'open' ? ['a/x'] : [])
})

test('a wire has a place only between two stages of the stream', () => {
  const ledger = ledgerOf({
    e1: evidence('red', {wire: 'a->c'}),
    e2: evidence('red', {wire: 'a->x'}),
    log: reopened('a--b'),
  })
  expect(placedWires(ledger, lineOf(ledger)).map(({id, status}) => `${id} ${status}`)).toEqual([
    'a->b no-evidence',
    'b->c no-evidence',
    'a->c red',
  ])
})

test('today is a date', () => expect(todayInUtc()).toMatch(/^\d{4}-\d\d-\d\d$/))
