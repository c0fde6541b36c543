import {fenced, fillBrief} from '../agents/brief.ts'
import {changesBetween, commitTree, type Revision, withChanges} from '../git/trees.ts'
import {globMatcher} from '../globs.ts'
import {someOf} from '../words.ts'
import type {Halt} from './conclusion.ts'
import template from './fixture.md' with {type: 'text'}
import type {Probe} from './records.ts'
import type {Bench} from './site.ts'
import {type Task, taskForBrief} from './task.ts'

export interface Fixture extends Revision {
  readonly paths: string[]
}

export function fixtureBrief(task: Task, files: readonly string[]): string {
  return fillBrief(template, {...taskForBrief(task), files: fenced(files.join('\n'))})
}

/** The base plus the new files that were asked for. Whatever else their writer did is dropped. */
export async function fixtureOf(
  {pool}: Bench,
  base: Revision,
  tree: string,
  files: readonly string[],
): Promise<Fixture> {
  const isAskedFor = globMatcher(files, pool.traits)
  const changes = await changesBetween(pool.store, base.tree, tree)
  const added = changes.filter(({path, before}) => before === undefined && isAskedFor(path))
  const withTests = await withChanges(pool.store, base.tree, added)
  return {...(await commitTree(pool.store, withTests, base.commit, 'Tests')), paths: added.map(({path}) => path)}
}

/** New tests prove nothing unless they fail without the change. */
export function whyNotRed({results}: Probe, paths: readonly string[]): Halt | undefined {
  const naming = results.filter(({command}) => paths.some((path) => command.includes(path)))
  const relevant = naming.length > 0 ? naming : results
  if (relevant.some(({finding}) => finding !== 'passed' && finding !== 'no-tests')) return undefined
  const what = relevant.some(({finding}) => finding === 'no-tests')
    ? 'runs no test'
    : 'fails no check without the change'
  const reason = `CONTRACT PROBLEM: the new ${someOf(paths)} ${what}, so it cannot show the change.`
  return {kind: 'contract', reason, tail: relevant[0]?.tail, log: relevant[0]?.log}
}
