// A parser's own words for an unresolved merge name no cause.
export const CONFLICT_MARKER = /^(?:<{7}|>{7}|\|{7})(?: |$)/m
export const CONFLICT_WORDS = 'a merge conflict marker: keep one side, and remove the markers'
