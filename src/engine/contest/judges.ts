import {posix} from 'node:path'
import type {ObjectStore} from '../git/object-store.ts'
import {
  type Change,
  changesBetween,
  pathsIn,
  pathsMatching,
  readBlob,
  readFileIn,
  reversed,
  SUBMODULE_MODE,
  type TreeEntry,
  writeBlob,
} from '../git/trees.ts'
import {globMatcher} from '../globs.ts'
import {INSTALL_INPUTS} from '../toolchains/installs.ts'
import {type Invocation, judgingScripts} from '../toolchains/judging-scripts.ts'
import {isManifest, withTestSettingsOf} from '../toolchains/manifests.ts'
import {isRunnerConfig, isSurelyATest, isTestData, isTestFile} from '../toolchains/test-files.ts'
import {mayHoldTests, withInlineTestsOf} from './inline-tests.ts'
import type {Bench} from './site.ts'
import {commandsOf} from './task.ts'

const INSTALLED = /(?:^|\/)(?:node_modules|site-packages)\//
const VENDORED = /(?:^|\/)(?:vendor\/|\.yarn\/(?:releases|patches|plugins)\/|patches\/.+\.patch$)/

/**
 * The changes that put what judges a candidate back as it is in the base: tests, runner configuration, the scripts
 * behind the checks and `further` commands, edited dependencies, and the judging parts of manifests and source files.
 * Tests that the task means to change stay.
 */
export async function judgesRestored(
  bench: Bench,
  baseTree: string,
  tree: string,
  further: readonly Invocation[] = [],
): Promise<Change[]> {
  const {store, traits} = bench.pool
  const isMeantToChange = globMatcher(bench.task.changesTests, traits)
  const changes = await changesBetween(store, baseTree, tree)
  const scripts = await scriptsBehind(bench, baseTree, further)
  // Adding or updating a dependency changes its vendored copy, and says so in a manifest or a lockfile.
  const isInstallInput = globMatcher([...INSTALL_INPUTS, 'go.mod', 'Cargo.lock'])
  const changesDependencies = changes.some(({path}) => isInstallInput(path) && !VENDORED.test(path))

  const judges = async ({path, before}: Change): Promise<boolean> => {
    if (isSurelyATest(path) || isTestData(path) || isRunnerConfig(path) || scripts.has(path)) return true
    if (INSTALLED.test(path) || (VENDORED.test(path) && !changesDependencies)) return true
    if (!isTestFile(path)) return false
    const importers = await importersOf(store, before === undefined ? tree : baseTree, path)
    return importers.every((each) => isTestFile(each) || isRunnerConfig(each) || scripts.has(each))
  }
  const restored: Change[] = []
  for (const change of changes) {
    if (isMeantToChange(change.path)) continue
    const undo = (await judges(change)) ? reversed(change) : await partRestored(store, change)
    if (undo !== undefined) restored.push(undo)
  }
  return restored
}

/** The files of a tree that do the judging for the checks and for `further` commands. */
export async function scriptsBehind(
  {pool: {store}, task}: Bench,
  tree: string,
  further: readonly Invocation[] = [],
): Promise<Set<string>> {
  const checks = commandsOf(task).map((command) => ({command, folder: '.'}))
  const paths = new Set(await pathsIn(store, tree))
  return judgingScripts([...checks, ...further], {paths, read: (path) => readFileIn(store, tree, path)})
}

/** Whether a restoring change only takes away a test that the candidate added. */
export function removesNewTest({path, after}: Change): boolean {
  return after === undefined && (isTestFile(path) || isTestData(path)) && !isRunnerConfig(path)
}

/** The source files that seem to import one, going by its name. */
export async function importersOf(store: ObjectStore, tree: string, path: string): Promise<string[]> {
  const {name, dir, ext} = posix.parse(path)
  const stem = /^(?:index|__init__|mod)$/.test(name) && dir !== '' ? posix.basename(dir) : name
  const word = `[^[:alnum:]_-]${stem.replace(/[^\w\P{ASCII}-]/gu, '.')}([^[:alnum:]_-]|$)`
  const pattern = `(^|[^[:alnum:]_])(import|require|require_relative|from|use|mod)(${word}|[^[:alnum:]_].*${word})`
  const kin = /^\.[cm]?[jt]sx?$/.test(ext) ? ['*js', '*jsx', '*ts', '*tsx', '*.vue', '*.svelte'] : [`*${ext}`]
  return (await pathsMatching(store, tree, pattern, kin)).filter((each) => each !== path)
}

/** The change that gives a manifest or a source file the judging parts that it had before, if they differ. */
export async function partRestored(store: ObjectStore, {path, before, after}: Change): Promise<Change | undefined> {
  const isFile = (entry: TreeEntry | undefined): entry is TreeEntry =>
    entry !== undefined && entry.mode !== SUBMODULE_MODE
  // Without its settings a tool is lenient. A manifest further down may have gone with its package.
  if (after === undefined && isManifest(path) && !path.includes('/')) return reversed({path, before, after})
  if (!isFile(after) || !(isManifest(path) || (mayHoldTests(path) && isFile(before)))) return undefined
  // A new package brings its own scripts. Any other new manifest may hold settings for the tests that are there.
  if (!isFile(before) && path.includes('/')) return undefined
  const [old, changed] = await Promise.all([isFile(before) ? readWhole(store, before) : '', readWhole(store, after)])
  const text = isManifest(path) ? withTestSettingsOf(path, old, changed) : await withInlineTestsOf(path, old, changed)
  if (text === undefined) return undefined
  return {path, before: after, after: {mode: after.mode, id: await writeBlob(store, text)}}
}

async function readWhole(store: ObjectStore, {id}: TreeEntry): Promise<string> {
  return `${await readBlob(store, id)}\n`
}
