const DOCUMENTS = ['a model proposes', 'code decides', 'measure, then land']

/** Returns a request handler. `now` gives the time in milliseconds. */
export function createSearch({now = Date.now} = {}) {
  return function search({key, query}) {
    if (!key) return {status: 401}
    return {status: 200, at: now(), hits: DOCUMENTS.filter((text) => text.includes(query))}
  }
}
