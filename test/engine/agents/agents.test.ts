import {readFileSync} from 'node:fs'
import {join} from 'node:path'
import fc from 'fast-check'
import {describe, expect, test} from 'vitest'
import {fenced, fillBrief} from '../../../src/engine/agents/brief.ts'
import {Budget, NOTHING_SPENT} from '../../../src/engine/agents/budget.ts'
import {ClaudeTranscript} from '../../../src/engine/agents/claude/transcript.ts'
import {jsonIn} from '../../../src/engine/agents/dispatch.ts'
import {holds} from '../../support/properties.ts'
import {PROJECT} from '../../support/sandbox.ts'

describe('captured endings of Claude Code', () => {
  function read(name, stopped = false) {
    const transcript = new ClaudeTranscript('/repo', 'write')
    const lines = readFileSync(join(PROJECT, 'test/fixtures/claude-results', `claude-${name}`), 'utf8').split('\n')
    const actions = lines.flatMap((line) => transcript.read(line) ?? [])
    return {actions, ...transcript.ending({stopped, exit: 1, lastWords: ''})}
  }

  test.each([
    ['401', 'login'],
    ['not-logged-in', 'login'],
    ['429', 'usage-limit'],
    ['500', 'outage'],
    ['529', 'outage'],
    ['connection-refused', 'outage'],
    ['structured-invalid', 'no-answer'],
    ['sigint', 'crash'],
    ['max-budget', undefined],
    ['max-turns', undefined],
    ['permission-denied', undefined],
  ])('%s is the setback %s', (name, kind) => {
    expect(read(`${name}.json`).setback?.kind).toBe(kind)
  })

  test('give the answer, the cost and the actions', () => {
    expect(read('structured.json')).toMatchObject({data: {winner: 'A'}, usd: 0.0008})
    expect(read('sigint.json', true)).toMatchObject({setback: {kind: 'stopped'}, usd: 0.0008})
    expect(read('success-stream.jsonl')).toMatchObject({
      actions: ['Write /repo/b.txt'],
      text: 'Added b.txt.',
      notional: false,
    })
  })
})

describe('briefs', () => {
  test('no text can close its fence', () => {
    holds(
      fc.property(fc.string({unit: fc.constantFrom('`', '```', '\n', 'a')}), (text) => {
        const [opening, ...rest] = fenced(text).split('\n')
        expect(text).not.toContain(rest.at(-1))
        expect(opening).toBe(`${rest.at(-1)}text`)
      }),
    )
  })

  test('a value is never read as a template', () => {
    expect(fillBrief('{{a}} {{b}}', {a: '{{b}} $&', b: 'two'})).toBe('{{b}} $& two')
  })
})

test('an answer is found after chatter, and in a fence', () => {
  holds(
    fc.property(
      fc.dictionary(fc.string(), fc.array(fc.dictionary(fc.string(), fc.string()))),
      fc.constantFrom('', 'Sure:\n', '{"log": 1}\n'),
      fc.boolean(),
      (value, chatter, isFenced) => {
        const json = JSON.stringify(value, null, 2)
        expect(jsonIn(chatter + (isFenced ? `\`\`\`json\n${json}\n\`\`\`\n` : json))).toEqual(JSON.parse(json))
      },
    ),
  )
  expect(jsonIn('{"verdict": "accepted"} but on second thought, no')).toBeUndefined()
})

test('dispatches that keep to their grants never pass the budget, in any order', () => {
  const step = fc.record({
    wanted: fc.integer({min: 1, max: 6}),
    settles: fc.boolean(),
    fair: fc.boolean(),
    used: fc.constantFrom(0, 0.5, 1),
  })
  holds(
    fc.property(fc.array(step, {size: 'medium'}), (steps) => {
      const budget = new Budget({dispatches: 4, usd: 10, minutes: 1}, NOTHING_SPENT)
      const running = []
      let fairTries = 0
      const settle = ({used, fair}) => {
        const grant = running.shift()
        grant.settle({usd: grant.maxUsd * used}, fair)
        grant[Symbol.dispose]()
        fairTries += Number(fair)
      }
      for (const each of steps) {
        const grant = budget.request(each.wanted)
        if ('maxUsd' in grant) running.push(grant)
        if (each.settles && running.length > 0) settle(each)
      }
      while (running.length > 0) settle({used: 1, fair: true})
      expect(budget.spent.dispatches).toBe(fairTries)
      expect(fairTries).toBeLessThanOrEqual(4)
      expect(budget.spent.usd).toBeLessThanOrEqual(10.0001)
    }),
  )
})
