import assert from 'node:assert/strict'
import {publish} from '../src/publish/index.js'

assert.equal(publish('p1,acme,2,kg\np2,globex,500,g'), 'p1 contract-17 2.40\np2 contract-42 0.60')
