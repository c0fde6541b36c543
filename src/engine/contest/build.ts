import {fenced, fillBrief} from '../agents/brief.ts'
import {fileStats} from '../git/patch.ts'
import {commitTree, type Revision} from '../git/trees.ts'
import {globMatcher} from '../globs.ts'
import {ROADMAP_FILES} from '../project/roadmap-folder.ts'
import {isBelow} from '../slots/prepare.ts'
import template from './builder.md' with {type: 'text'}
import type {Build, Probe} from './records.ts'
import type {Bench} from './site.ts'
import {type Task, taskForBrief} from './task.ts'

const MOST_PATHS_KEPT = 200
// The base may not get far enough to leave these, and has none for a new source file.
const COMPILED = /\.(?:o|lo|a|so|dylib|gch|class|pyc)$/

export function builderBrief(task: Task, angle: string, builders: number): string {
  const exempt =
    task.changesTests.length > 0
      ? `\n- These tests are meant to change:\n\n${fenced(task.changesTests.join('\n'))}\n`
      : ''
  const company =
    builders > 1
      ? 'You are one of several builders, who each make the same change from another angle. One entry is kept.'
      : 'You are the only builder of this change, so what you leave out is done by nobody else.'
  return fillBrief(template, {...taskForBrief(task), company, angle: fenced(angle), changesTests: exempt})
}

/**
 * What a build leaves is no part of a builder's work, unless the scope names that very file. In a candidate it would
 * look up to date, and be tested in place of its source.
 */
export function noiseOf({task}: Bench, {byproducts}: Probe): (path: string) => boolean {
  const isByproduct = isBelow(byproducts)
  return (path) => (isByproduct(path) || COMPILED.test(path)) && !task.scope.includes(path)
}

/** Commits a captured tree, and judges its scope on the real diff: renames, deletions, modes and links included. */
export async function buildOf({pool, task}: Bench, base: Revision, tree: string): Promise<Omit<Build, 'rationale'>> {
  const [revision, stats] = await Promise.all([
    commitTree(pool.store, tree, base.commit, 'Candidate'),
    fileStats(pool.store, base.tree, tree),
  ])
  const paths = stats.map(({path}) => path)
  const inScope = globMatcher(task.scope, pool.traits)
  return {
    ...revision,
    files: paths.length,
    added: stats.reduce((sum, {added}) => sum + added, 0),
    removed: stats.reduce((sum, {removed}) => sum + removed, 0),
    outOfScope: paths.filter((path) => !inScope(path)).slice(0, MOST_PATHS_KEPT),
    protectedTouched: paths
      .filter(globMatcher([...task.protect, ROADMAP_FILES], pool.traits))
      .slice(0, MOST_PATHS_KEPT),
  }
}
