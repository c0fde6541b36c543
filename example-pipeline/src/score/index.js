import {enrich} from '../enrich/index.js'

const CENTS_PER_KG = 120

/** Each parcel that can be billed, with its price. */
export function score(feed) {
  return enrich(feed).map((parcel) => ({...parcel, cents: Math.round(parcel.kg * CENTS_PER_KG)}))
}
