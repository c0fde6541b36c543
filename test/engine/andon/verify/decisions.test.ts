import fc from 'fast-check'
import {describe, expect, test} from 'vitest'
import {claimHash, parseContract} from '../../../../src/engine/andon/contract/contract.ts'
import {personaIn} from '../../../../src/engine/andon/contract/persona.ts'
import {CLASSIFIER_ORDER, classify} from '../../../../src/engine/andon/verify/classifier.ts'
import {parseScip} from '../../../../src/engine/andon/verify/edges/scip.ts'
import {settle} from '../../../../src/engine/andon/verify/panel/ruling.ts'
import {judgeOutput} from '../../../../src/engine/andon/verify/strategies/numeric.ts'
import {holds} from '../../../support/properties.ts'

const parse = (text) => parseContract(text, 'c.yaml')

describe('a contract', () => {
  test('means the same however it is laid out', () => {
    const tidy =
      'edges:\n  - src/a calls src/b.ts#f\nchecks:\n  - run: npm test\nnumeric: {quantity: q, technique: synthetic-recovery, run: x, tolerance: 1e-9}\n'
    const typed =
      '# Mine\r\nNumeric:\r\n  Tolerance: "1E-9"\r\n  run: x\r\n  technique: Synthetic recovery\r\n  quantity: q\r\n\r\nCHECKS: npm test\r\nEdges: ./src/a/  Calls src\\b.ts#f().\r\ncriteria:\r\n'
    for (const text of [typed, tidy.replaceAll('\n', '\r')]) expect(claimHash(parse(text))).toBe(claimHash(parse(tidy)))
    expect(claimHash(parse(tidy.replace('1e-9', '1e-3')))).not.toBe(claimHash(parse(tidy)))
  })

  test('claims the same with its edges in any order, and with any index', () => {
    const hash = claimHash(parse('edges: [a imports b, b never calls a]'))
    expect(claimHash(parse('edges: [b must not call a, a imports b]\nindex: other.scip'))).toBe(hash)
    expect(claimHash(parse('edges: [a imports b, b calls a]'))).not.toBe(hash)
  })

  test.each([
    ['', 'c.yaml:1: the contract states nothing to prove'],
    ['description: only this', 'states nothing to prove'],
    ['checks: make\nedgse: a imports b', 'c.yaml:2: unknown key "edgse"; did you mean "edges"?'],
    ['edges:\n  - a imports b\n  - a should not import b', 'c.yaml:3: edges[1]: "a should not import b" is not'],
    ['edges: a imports nothing from b', 'is not "A imports B"'],
    ['edges: a imports b#f', 'an import is between files'],
    ['edges: a calls b #f', 'c.yaml:1: "#f" after a space is a comment'],
    ['edges: a imports ../b', 'leads out of the repository'],
    ['numeric: {quantity: q, technique: cross-implementation, run: x}', 'needs either a "tolerance" or "digits"'],
    ['numeric: {quantity: q, technique: eyeballing, run: x, digits: 3}', 'manufactured-solutions'],
    [
      'numeric:\n  quantity: q\n  technique: cross-implementation\n  run: x\n  tolerance: 0,01',
      'c.yaml:5: numeric.tolerance: expected a number',
    ],
    ['criteria:\n  - Uncle Bob would approve', 'leans on a person'],
    ['criteria:\n  - Every row has: an id', 'put it in quotes'],
    ['version: 2\nchecks: make', 'reads version 1'],
  ])('%j is refused', (text, message) => {
    expect(() => parse(text)).toThrow(message)
  })
})

describe('the classifier', () => {
  test.each([
    ['', '', 'a', null, 'ebfgdca'],
    ['cgb', '', 'b', null, 'eb'],
    ['e', 'fd', 'e', null, 'e'],
    ['fc', 'f', 'c', 'f', 'ebf'],
    ['fd', 'fd', 'a', 'f', 'ebf'],
    ['gd', 'd', 'g', null, 'ebfg'],
  ])('signals %j lacking %j go to %s', (signals, lacking, strategy, degradedFrom, checked) => {
    const lacks = Object.fromEntries([...lacking].map((each) => [each, 'missing']))
    expect(classify([...signals], lacks)).toMatchObject({strategy, degradedFrom, checkedOrder: [...checked]})
  })

  test('never passes over a signal without saying why', () => {
    const some = fc.shuffledSubarray(CLASSIFIER_ORDER.slice(0, -1))
    holds(
      fc.property(some, some, (signals, lacking) => {
        const {strategy, degraded} = classify(signals, Object.fromEntries(lacking.map((each) => [each, 'missing'])))
        const passedOver = signals.filter((each) => CLASSIFIER_ORDER.indexOf(each) < CLASSIFIER_ORDER.indexOf(strategy))
        expect(degraded.map((each) => each.strategy)).toEqual(expect.arrayContaining(passedOver))
        expect(lacking).not.toContain(strategy)
      }),
    )
  })
})

test.each([
  [{tolerance: 0}, '{"expected": [1, [2]], "actual": [1, [2]]}', 'green'],
  [{tolerance: 0.1}, 'noise\n{"expected": 1, "actual": 1}\r\n{"error": -0.2}', 'red'],
  [{tolerance: 9}, '{"expected": 1, "actual": NaN}', 'red'],
  [{tolerance: 9}, '{"expected": null, "actual": null}', 'red'],
  [{tolerance: 9}, '{"expected": [1, 2], "actual": [1]}', 'red'],
  [{tolerance: 9}, '{"expected": [], "actual": []}', 'unknown'],
  [{tolerance: 9}, '{"error": 0}\n{"expected": 1}', 'unknown'],
  [{tolerance: 9}, '{"error": 0}\n{ expected: 1, actual: 99 }', 'unknown'],
  [{tolerance: 9}, '{"error": 0}\n[werk left out 9 bytes here]\n', 'unknown'],
  [{digits: 6}, '{"expected": 1e9, "actual": 1000000001}', 'green'],
  [{digits: 6}, '{"expected": 1e-9, "actual": 2e-9}', 'red'],
  [{tolerance: 0.01, order: 2}, '{"step": 0.2, "error": 0.04}\n{"step": 0.1, "error": 0.01}', 'green'],
  [{tolerance: 0.01, order: 2}, '{"step": 0.2, "error": 0.02}\n{"step": 0.1, "error": 0.01}', 'red'],
  [{tolerance: 0.01, order: 2}, '{"step": 0.1, "error": 0.01}', 'unknown'],
  [{tolerance: 0.01}, '{"step": 2, "error": 5}\n{"step": 1, "error": 0}', 'red'],
])('held to %j, %j is %s', (limits, output, verdict) => {
  expect(judgeOutput({technique: 'manufactured-solutions', ...limits}, output).verdict).toBe(verdict)
})

test('no ruling makes a criterion green or red without a measurement', () => {
  const claim = fc.record({
    id: fc.constantFrom('1', '2', '3'),
    side: fc.constantFrom('defender', 'challenger'),
    status: fc.constantFrom('reproduced', 'contradicted', 'unverifiable'),
  })
  const ruling = fc.option(fc.record({result: fc.constantFrom('pass', 'fail', 'neither')}), {nil: undefined})
  holds(
    fc.property(fc.array(claim, {maxLength: 3}), ruling, fc.subarray(['1', '2', '3']), (claims, ruled, irrelevant) => {
      const has = (side, status) => claims.some((each) => each.side === side && each.status === status)
      const isAgainst = has('challenger', 'reproduced') || has('defender', 'contradicted')
      const {verdict} = settle(claims, ruled, irrelevant)
      if (verdict === 'green')
        expect([has('defender', 'reproduced'), isAgainst, ruled.result]).toEqual([true, false, 'pass'])
      if (verdict === 'red') expect(isAgainst).toBe(true)
    }),
    2000,
  )
})

test.each([
  ['MARTIN FOWLER calls this a smell', true],
  ['Robert C\nMartin agrees', true],
  ['As Hoare once said, nulls are costly', true],
  ['according to Barbara H. Liskov, argued well', true],
  ['as Antoine de Saint-Exupéry put it', true],
  ['According to Leslie Lamport, this is safe', true],
  ['as the spec says, ids are unique', false],
  ['As RFC 3339 says, and as README.md says', false],
  ['as Challenger argued, and as The Contract says', false],
  ['according to Content-Type, it is JSON', false],
  ['The name `Ada Lovelace` survives', false],
  ["Dijkstra's algorithm, and the kent beckons fixture", false],
])('NO-PERSONA: %j is an appeal: %s', (text, isAppeal) => {
  expect(personaIn(text) !== undefined).toBe(isAppeal)
})

test('bytes that are no index are refused, not thrown at', () => {
  holds(fc.property(fc.uint8Array({maxLength: 40}), (bytes) => parseScip(bytes) === undefined))
})
