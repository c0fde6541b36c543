import {expect, test} from 'vitest'
import {regressionsOf} from '../../../src/engine/plan/finals/regressions.ts'

/** "unit:a+" is a unit job "a" that passed. */
const jobs = (text) =>
  (text.match(/\S+/g) ?? []).map((word) => {
    const [, stage, command, sign] = /(\w+):(\w+)([+-])/.exec(word)
    return {stage, folder: '.', command, passed: sign === '+'}
  })

test.each([
  ['what stays green', 'unit:a+', 'unit:a+', []],
  ['what turns red', 'unit:a+ lint:b+', 'unit:a- lint:b+', ['a']],
  ['what was red already', 'unit:a- unit:b+', 'unit:a- unit:b+', []],
  ['a new red job in a green stage', 'unit:a+', 'unit:a+ unit:b-', ['b']],
  ['a new red job in a red stage', 'unit:a-', 'unit:a- unit:b-', []],
  ['a new red stage', 'unit:a+', 'unit:a+ lint:b-', []],
  ['a green stage that is gone', 'unit:a+ lint:b+', 'lint:b+', ['a']],
])('%s', (_, base, now, broken) => {
  expect(regressionsOf(jobs(now), jobs(base)).map(({command}) => command)).toEqual(broken)
})
