/** One piece of a workflow or a design. */
export interface Work<Stop> {
  readonly id: string
  /** The ids of the work that has to be through first. */
  readonly after: readonly string[]
  /** Returns at once if an earlier process has done it. What it returns stops the schedule. */
  run(): Promise<Stop | undefined>
}

/**
 * Runs each piece as soon as all that it comes after are through, side by side where they allow it. After a stop or a
 * failure nothing new starts, and what is under way ends first. The stop that is earliest in the list is returned.
 */
export async function schedule<Stop>(work: readonly Work<Stop>[]): Promise<Stop | undefined> {
  const waitingFor = new Map(work.map((each) => [each, new Set(each.after)]))
  const followers = Map.groupBy(
    work.flatMap((each) => [...new Set(each.after)].map((id) => ({id, follower: each}))),
    ({id}) => id,
  )
  const stops = new Map<Work<Stop>, Stop>()
  const failures: unknown[] = []

  const start = async (piece: Work<Stop>): Promise<void> => {
    waitingFor.delete(piece)
    try {
      const stop = await piece.run()
      if (stop !== undefined) stops.set(piece, stop)
    } catch (error) {
      failures.push(error)
    }
    if (stops.size + failures.length > 0) return
    const freed = (followers.get(piece.id) ?? []).filter(({follower}) => {
      const waiting = waitingFor.get(follower)
      return waiting?.delete(piece.id) && waiting.size === 0
    })
    await Promise.all(freed.map(({follower}) => start(follower)))
  }

  await Promise.all(work.filter(({after}) => after.length === 0).map(start))
  if (failures.length > 0) throw failures[0]
  const stopped = work.find((each) => stops.has(each))
  if (stopped !== undefined) return stops.get(stopped)
  if (waitingFor.size > 0) throw new Error(`Nothing can start ${[...waitingFor.keys()].map(({id}) => id).join(', ')}`)
  return undefined
}
