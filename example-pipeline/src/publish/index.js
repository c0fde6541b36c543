import {score} from '../score/index.js'

/** The invoice, a line for each parcel. */
export function publish(feed) {
  return score(feed)
    .map(({id, source, cents}) => `${id} ${source} ${(cents / 100).toFixed(2)}`)
    .join('\n')
}
