import type {ObjectStore} from '../git/object-store.ts'
import {type Change, changesBetween, commitTree, type Revision, reversed, withChanges} from '../git/trees.ts'
import {isTestFile} from '../toolchains/test-files.ts'
import {mayHoldTests} from './inline-tests.ts'
import {partRestored} from './judges.ts'
import {measureTree} from './measure.ts'
import type {Bench} from './site.ts'

export interface Rival {
  readonly id: string
  readonly tree: string
}

/** Those who wrote tests of their own. */
export async function testAuthors<T extends Rival>({pool}: Bench, base: Revision, rivals: readonly T[]): Promise<T[]> {
  const changes = await Promise.all(rivals.map(({tree}) => testsFrom(pool.store, tree, base.tree)))
  return rivals.filter((_, at) => changes[at]?.some(({after}) => after !== undefined))
}

/**
 * Runs `commands` on each rival with the author's tests in place of its own. Returns the ids of those that fail a
 * command which passes for the author.
 */
export async function failingTestsOf(
  bench: Bench,
  base: Revision,
  {
    author,
    rivals,
    commands,
  }: {readonly author: Rival; readonly rivals: readonly Rival[]; readonly commands: readonly string[]},
): Promise<string[]> {
  const {store} = bench.pool
  const task = {...bench.task, criteria: [{id: 'tests', criterion: '', checks: commands}]}
  const passed = await Promise.all(
    [author, ...rivals].map(async ({id, tree}) => {
      const tests = await testsFrom(store, author.tree, tree)
      const revision = await commitTree(
        store,
        await withChanges(store, tree, tests),
        base.commit,
        'With the tests of a rival',
      )
      const subject = {name: `${id}.with-${author.id}`, revision, head: base.commit}
      return (await measureTree({...bench, task}, subject, undefined)).results.map(({status}) => status)
    }),
  )
  const [own = [], ...theirs] = passed
  const fails = (statuses: readonly string[] = []): boolean =>
    statuses.some((status, at) => status === 'failed' && own[at] === 'passed')
  return rivals.filter((_, at) => fails(theirs[at])).map(({id}) => id)
}

/** The changes that give a tree the tests of `author`, those inside source files included. */
async function testsFrom(store: ObjectStore, author: string, tree: string): Promise<Change[]> {
  const tests: Change[] = []
  for (const change of await changesBetween(store, author, tree)) {
    if (isTestFile(change.path)) tests.push(reversed(change))
    else if (mayHoldTests(change.path)) tests.push(...[(await partRestored(store, change)) ?? []].flat())
  }
  return tests
}
