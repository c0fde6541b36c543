import {normalize} from '../normalize/index.js'

const CONTRACTS = {acme: 'contract-17', globex: 'contract-42'}

/** Each parcel, with the contract that it came in under. */
export function enrich(feed) {
  return normalize(feed).map((parcel) => ({...parcel, source: CONTRACTS[parcel.carrier] ?? ''}))
}
