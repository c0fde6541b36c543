import assert from 'node:assert/strict'
import {score} from '../src/score/index.js'

const sources = score('p1,acme,2,kg\np2,nobody,1,kg').map(({source}) => source)
assert.deepEqual(sources, ['contract-17'], 'a parcel without a contract was priced')
