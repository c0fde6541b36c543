import {ingest} from '../ingest/index.js'

const KILOGRAMS_PER = {kg: 1, g: 0.001, lb: 2.20462262}

/** The parcels of a feed, weighed in kilograms. */
export function normalize(feed) {
  return ingest(feed).map(({weight, unit, ...parcel}) => ({...parcel, kg: weight * KILOGRAMS_PER[unit]}))
}
