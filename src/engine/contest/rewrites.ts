import {changesBetween, type Revision, withChanges} from '../git/trees.ts'
import {globMatcher} from '../globs.ts'
import {buildOf} from './build.ts'
import type {Build, Measurement, Probe} from './records.ts'
import type {Bench} from './site.ts'

/**
 * A check that formats or generates code has passed on another tree than it was given. This is the candidate with those
 * changes made its own, so that what lands is what passed. Undefined if none of them can be.
 */
export async function withRewrites(
  bench: Bench,
  {base, probe}: {readonly base: Revision; readonly probe: Probe},
  build: Build,
  {rewritten}: Measurement,
): Promise<Build | undefined> {
  if (rewritten === undefined || build.handedIn !== undefined) return undefined
  const {pool, task} = bench
  const [isInScope, isProtected] = [globMatcher(task.scope, pool.traits), globMatcher(task.protect, pool.traits)]
  const touched = new Set((await changesBetween(pool.store, base.tree, build.tree)).map(({path}) => path))
  // What the checks rewrite on the base too has nothing to do with the change.
  const follows = (path: string): boolean => touched.has(path) || !probe.rewritten?.paths.includes(path)
  const changes = await changesBetween(pool.store, build.tree, rewritten.tree)
  const own = changes.filter(({path}) => follows(path) && isInScope(path) && !isProtected(path))
  if (own.length === 0) return undefined
  return {
    ...build,
    ...(await buildOf(bench, base, await withChanges(pool.store, build.tree, own))),
    handedIn: build.tree,
  }
}
