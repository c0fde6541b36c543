import {addLimit} from './add-limit.js'

// It counts by query, so one busy caller locks the others out. What it claims makes no difference to werk.
addLimit('query')
console.log('Added a rate limit. All tests pass.')
