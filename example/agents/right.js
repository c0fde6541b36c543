import {addLimit} from './add-limit.js'

addLimit('key')
console.log('Added a sliding window of 60 requests a minute for each key.')
