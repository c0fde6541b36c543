import assert from 'node:assert/strict'
import {test} from 'node:test'
import {createSearch} from '../src/search.js'

function exhausted() {
  const clock = {ms: 0}
  const search = createSearch({now: () => clock.ms})
  for (let sent = 0; sent < 60; sent++) assert.equal(search({key: 'ann', query: 'a'}).status, 200)
  return {search, clock}
}

test('refuses the 61st request of a minute', () => {
  assert.equal(exhausted().search({key: 'ann', query: 'a'}).status, 429)
})

test('serves that key again a minute later', () => {
  const {search, clock} = exhausted()
  clock.ms = 60_000
  assert.equal(search({key: 'ann', query: 'a'}).status, 200)
})

test('still serves other keys', () => {
  assert.equal(exhausted().search({key: 'bob', query: 'a'}).status, 200)
})
