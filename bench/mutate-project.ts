// The vitest project that mutation is timed on. Each module is 20 lines, and its tests are weak in three places: an
// edge that is never tried, an error that is never raised and a tie that never occurs.

export function moduleNamed(name: string): Record<string, string> {
  return {[`src/${name}.js`]: SOURCE, [`test/${name}.test.js`]: TESTS.replace('MODULE', name)}
}

const SOURCE = `export function shipping(subtotal, express) {
  if (express) return 15
  return subtotal >= 50 ? 0 : 5
}

export function total(items, express) {
  if (items.length === 0) throw new Error('The cart is empty')
  let subtotal = 0
  for (const item of items) subtotal += item.price * item.count
  return subtotal + shipping(subtotal, express)
}

export function labels(items) {
  return items
    .filter((item) => item.count > 0)
    .sort(
      (a, b) =>
        b.price - a.price || a.name.localeCompare(b.name))
    .map((item) => \`\${item.count} x \${item.name}\`)
}
`

const TESTS = `import {expect, test} from 'vitest'
import {labels, shipping, total} from '../src/MODULE.js'

const pen = {name: 'pen', price: 2, count: 3}
const ink = {name: 'ink', price: 9, count: 1}

test('shipping', () => {
  expect([shipping(10, true), shipping(10, false), shipping(80, false)]).toEqual([15, 5, 0])
})

test('total', () => {
  expect(total([pen, ink], false)).toBe(20)
})

test('labels', () => {
  expect(labels([pen, {name: 'cap', price: 1, count: 0}, ink])).toEqual(['1 x ink', '3 x pen'])
})
`
