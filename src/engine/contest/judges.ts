import {type Change, changesBetween, readBlob, reversed, writeBlob} from '../git/trees.ts'
import {globMatcher} from '../globs.ts'
import type {Pool} from '../slots/pool.ts'
import {isManifest, withTestSettingsOf} from '../toolchains/manifests.ts'
import {isRunnerConfig, isTestFile, judgingScripts} from '../toolchains/test-files.ts'
import type {Bench} from './site.ts'
import {commandsOf} from './task.ts'

/**
 * The changes that put the files that judge a candidate back as they are in the base: tests, runner configuration,
 * check scripts, and a manifest's scripts but not its dependencies. Tests that the task means to change stay.
 */
export function judgesRestored({pool, task}: Bench, baseTree: string, tree: string): Promise<Change[]> {
  return restoreJudges(pool, {scripts: judgingScripts(commandsOf(task)), exempt: task.changesTests}, baseTree, tree)
}

export async function restoreJudges(
  {store, traits}: Pool,
  {scripts, exempt}: {readonly scripts: readonly string[]; readonly exempt: readonly string[]},
  baseTree: string,
  tree: string,
): Promise<Change[]> {
  const isMeantToChange = globMatcher(exempt, traits)
  const restored: Change[] = []

  for (const change of await changesBetween(store, baseTree, tree)) {
    const {path, before, after} = change
    if (isMeantToChange(path)) continue
    if (isTestFile(path) || isRunnerConfig(path) || scripts.includes(path)) restored.push(reversed(change))
    else if (isManifest(path) && before !== undefined && after !== undefined) {
      const text = withTestSettingsOf(path, await readBlob(store, before.id), await readBlob(store, after.id))
      if (text !== undefined) restored.push({path, before: after, after: {...before, id: await writeBlob(store, text)}})
    }
  }
  return restored
}
