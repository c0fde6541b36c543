/** One criterion that a check measures, and one that only a referee can judge. */
export const CRITERIA = [
  {id: 'a1', criterion: 'checked', checks: ['true']},
  {id: 'a2', criterion: 'for the referee', checks: []},
]
export const RULES = {criteria: CRITERIA, hasReferee: true}

export const result = (status, more = {}) => ({
  criterion: 'a1',
  command: 'true',
  status,
  finding: 'failed',
  exit: 1,
  ...more,
})
export const row = (id, met = true) => ({id, met, evidence: 'line 3'})

/** A candidate that is accepted, unless `more` says otherwise. */
export function candidate(id, {build = {}, ...more} = {}) {
  return {
    id,
    build: build && {tree: id, files: 1, added: 1, removed: 0, outOfScope: [], protectedTouched: [], ...build},
    measurement: {results: [result('passed')]},
    review: {verdict: 'accepted', perCriterion: [row('a1'), row('a2')]},
    ...more,
  }
}
export const unbuilt = (id, kind = 'outage') => ({id, setback: {stage: 'build', kind, reason: kind}})
export const empty = (id, more = {}) => candidate(id, {build: {files: 0}, ...more})
export const failing = (id, more = {}) => candidate(id, {measurement: {results: [result('failed')]}, ...more})
