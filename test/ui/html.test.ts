import fc from 'fast-check'
import {expect, test} from 'vitest'
import {html, idOf, markupOf} from '../../src/ui/report/kit/html.ts'
import {prose} from '../../src/ui/report/kit/parts.ts'
import {holds} from '../support/properties.ts'

const text = fc.string({unit: fc.constantFrom(...'<>"&`*#_.- \nab', '```', '**', '&lt;')})

test('text makes no tag and ends no attribute', () => {
  holds(
    fc.property(text, (typed) => {
      expect(markupOf(html`${[typed, [typed]]}`)).not.toMatch(/[<>"]/)
      expect(markupOf(prose(typed)).replace(/<\/?(?:p|pre|code|b)>|<p class="prose">/g, '')).not.toMatch(/[<>"]/)
    }),
  )
})

test('different names never share an id', () => {
  const names = fc.array(fc.string({unit: fc.constantFrom(...'_.-2ea '), maxLength: 4}), {minLength: 1, maxLength: 2})
  const samples = new Map(fc.sample(names, {seed: 42, numRuns: 5000}).map((each) => [JSON.stringify(each), each]))
  const ids = [...samples.values()].map((each) => idOf('x', ...each))
  expect(new Set(ids).size).toBe(ids.length)
  expect(ids.join('')).toMatch(/^[\w.-]+$/)
})
