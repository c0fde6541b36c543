import type {Measurement, Probe} from './records.ts'

/** What two measurements of one tree come to. A check whose result flipped is flaky, and counts neither way. */
export function reconcile(first: Measurement, second: Measurement, probe: Probe): Measurement {
  const flipped = first.results.filter(({status}, at) => {
    const both = [status, second.results[at]?.status]
    return both.includes('passed') && both.includes('failed')
  })
  const flaky = flipped.map(({command}) => command)
  if (flaky.length === 0) return {...first, repeat: {flaky, isShown: true}}

  // Only a measurement that passed has been repeated with the base's tests.
  const passing = [first, second].find(({results}) => results.every(({status}) => status === 'passed'))
  const isShownByAnother = probe.results.some(({command, status}) => status !== 'passed' && !flaky.includes(command))
  if (passing !== undefined) return {...passing, repeat: {flaky, isShown: isShownByAnother}}
  const steady = first.results.filter(({command}) => !flaky.includes(command))
  if (steady.some(({status}) => status !== 'passed')) return {...first, repeat: {flaky, isShown: isShownByAnother}}
  return {...first, repeat: {flaky, isShown: false, neverPassed: true}}
}
