import assert from 'node:assert/strict'
import {test} from 'node:test'
import {createSearch} from '../src/search.js'

test('finds the documents that hold the query', () => {
  assert.deepEqual(createSearch()({key: 'ann', query: 'code'}).hits, ['code decides'])
})

test('needs a key', () => {
  assert.equal(createSearch()({query: 'code'}).status, 401)
})
