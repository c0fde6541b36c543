/** One parcel for each line of a carrier's feed. */
export function ingest(feed) {
  return feed
    .split('\n')
    .filter((line) => line.trim() !== '')
    .map((line) => {
      const [id, carrier, weight, unit] = line.trim().split(',')
      return {id, carrier, weight: Number(weight), unit}
    })
}
