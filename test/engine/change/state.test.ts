import fc from 'fast-check'
import {expect, test} from 'vitest'
import {nextStep} from '../../../src/engine/change/state.ts'
import {holds} from '../../support/properties.ts'

const outcomes = fc.infiniteStream(fc.constantFrom('gate', 'gate', 'gate', 'survivors', 'repeat', 'tests', undefined))

test('whatever the tries come to, the loop ends within its bounds, and lands only what passed after a proof', () =>
  holds(
    fc.property(outcomes, (stream) => {
      const state = {drafts: [], attempts: []}
      const settle = (tries, key) => {
        const kind = stream.next().value
        if (kind === undefined) state[key] = {}
        else tries.at(-1).failure = {kind}
      }
      const steps = {
        'write-tests': () => state.drafts.push({}),
        'prove-tests': () => settle(state.drafts, 'proof'),
        build: () => state.attempts.push({}),
        measure: () => settle(state.attempts, 'mutation'),
      }
      for (let step = 0; step < 22 && steps[nextStep(state)]; step++) steps[nextStep(state)]()

      expect(nextStep(state)).toBe(state.mutation ? 'land' : 'give-up')
      expect(state.attempts.length).toBeLessThanOrEqual(state.proof ? 8 : 0)
      expect(state.drafts.length).toBeLessThanOrEqual(3)
    }),
  ))
