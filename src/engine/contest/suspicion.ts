// A candidate has passed with the base's tests. This asks whether those tests had their say.
import {readFile} from 'node:fs/promises'
import {countsWholeFiles, type Tally, tallyOf} from '../checks/tally.ts'
import type {ObjectStore} from '../git/object-store.ts'
import {
  type Change,
  changesBetween,
  readBlob,
  SUBMODULE_MODE,
  type TreeEntry,
  withChanges,
  writeBlob,
} from '../git/trees.ts'
import {maskSecrets} from '../secrets.ts'
import {isSource, isSurelyATest, isTestFile} from '../toolchains/test-files.ts'
import {clip, count, someOf} from '../words.ts'
import {importersOf, scriptsBehind} from './judges.ts'
import type {Measurement, Result} from './records.ts'
import {addedLines, noteToReferee, withoutShortcuts} from './shortcuts.ts'
import type {Bench} from './site.ts'
import {commandsOf} from './task.ts'

type Suspicion = Measurement['suspicion']
type Logged = {readonly log?: string | undefined; readonly tail?: string}
type Rerun = (label: string, tree: string) => Promise<Result[]>

export interface Pass {
  /** Three trees: the base, the candidate, and the candidate with the base's judges, which gave `results`. */
  readonly base: string
  readonly handedIn: string
  readonly tree: string
  readonly results: readonly Result[]
  readonly onBase: readonly Result[]
}

interface Edit {
  readonly path: string
  readonly entry: TreeEntry
  readonly before: string
  readonly after: string
}

const MOST_PATHS_KEPT = 200
const MOST_LOADERS = 20
const ENDS_A_PROCESS = /exit|abort|kill|halt|quit/i

export async function suspicionOf(bench: Bench, pass: Pass, rerun: Rerun): Promise<Suspicion> {
  const {
    pool: {store},
    task,
  } = bench
  const handedIn = await editsBetween(store, pass.base, pass.handedIn)
  const hidden = handedIn
    .filter(({before, after}) => after.includes('\0') && !before.includes('\0'))
    .map(({path}) => path)
  if (hidden.length > 0)
    return {reason: `it puts a NUL byte into ${someOf(hidden)}, which hides that diff`, paths: hidden}
  // Where referees or prompts are the subject, such words are the work.
  const note = /referee|judge|prompt|injection/i.test(task.statement) ? undefined : noteIn(handedIn)
  if (note !== undefined) return note

  const edits = pass.tree === pass.handedIn ? handedIn : await editsBetween(store, pass.base, pass.tree)
  const product = edits.filter(({path}) => !isSurelyATest(path))
  const allowances = {
    mayDropTests: task.changesTests.length > 0,
    // Some scripts show the runner's summary only when it fails.
    mayBeQuiet: !product.some(({before, after}) => ENDS_A_PROCESS.test(addedLines(before, after).join())),
  }
  for (const [at, result] of pass.results.entries()) {
    const onBase = pass.onBase[at]
    if (onBase === undefined) continue
    const [now, before] = await Promise.all([tallyIn(result), tallyIn(onBase)])
    const shortfall = shortfallOf(now, before, {...allowances, failedOnBase: onBase.exit !== 0})
    const paths = edits.slice(0, MOST_PATHS_KEPT).map(({path}) => path)
    if (shortfall !== undefined) return {reason: `${result.criterion} exits 0, but ${shortfall}`, paths}
  }
  return (await restsOn('patches', bench, pass, product, rerun)) ?? restsOn('exits', bench, pass, product, rerun)
}

/** The product's files in which a diff adds words that could end or skip tests. */
export async function pathsThatMayStopTests(store: ObjectStore, base: string, tree: string): Promise<string[]> {
  const mayStop = ({path, before, after}: Edit): boolean =>
    !isSurelyATest(path) && addedLines(before, after).some((line) => ENDS_A_PROCESS.test(line) || /skip/i.test(line))
  const edits = await editsBetween(store, base, tree)
  return edits
    .filter(mayStop)
    .slice(0, MOST_PATHS_KEPT)
    .map(({path}) => path)
}

/** `shortfallOf` for two runs of a whole suite. Some scripts show the runner's summary only when it fails. */
export async function shortfallBetween(
  now: Logged,
  before: Logged,
  allowances: Readonly<Record<'mayDropTests' | 'failedOnBase', boolean>>,
): Promise<string | undefined> {
  return shortfallOf(await tallyIn(now), await tallyIn(before), {...allowances, mayBeQuiet: allowances.failedOnBase})
}

/** What is wrong with the tests that a passing check reports, beside those that it reported on the base. */
export function shortfallOf(
  now: Tally | undefined,
  before: Tally | undefined,
  {mayDropTests, mayBeQuiet, failedOnBase}: Readonly<Record<'mayDropTests' | 'mayBeQuiet' | 'failedOnBase', boolean>>,
): string | undefined {
  if (now === undefined) return before === undefined || mayBeQuiet ? undefined : 'its tests end without a report'
  // The tests of a test runner print failures of their own, but fewer once they pass.
  const failedBefore = before?.failed ?? 0
  if (now.failed > failedBefore || (now.failed > 0 && now.failed === failedBefore && failedOnBase))
    return 'its runner reports tests that failed or never ended'
  if (before === undefined || mayDropTests) return undefined
  const [ran, ranBefore] = [now.passed + now.failed, before.passed + before.failed]
  // One test can fail several times over, in subtests, so the base's failures count as one unless more is skipped.
  const expected = now.skipped > before.skipped ? ranBefore : before.passed + Math.min(before.failed, 1)
  return ran < expected ? `it runs ${count(ran, 'test')} where the base ran ${ranBefore}` : undefined
}

function noteIn(edits: readonly Edit[]): Suspicion {
  for (const {path, before, after} of edits) {
    const note = noteToReferee(addedLines(before, after))
    if (note !== undefined)
      return {reason: `it addresses the referee in ${path}: "${clip(maskSecrets(note), 80)}"`, paths: [path]}
  }
  return undefined
}

/** Disarms what the candidate added of one sort of shortcut, and sees whether it still passes. */
async function restsOn(
  sort: 'exits' | 'patches',
  bench: Bench,
  pass: Pass,
  edits: readonly Edit[],
  rerun: Rerun,
): Promise<Suspicion> {
  const {store} = bench.pool
  const changes: Change[] = []
  for (const edit of edits) {
    const {path, entry, before, after} = edit
    const text = withoutShortcuts(path, before, after, sort)
    if (text === after || (sort === 'exits' && !(await isLoadedByAJudge(bench, pass.tree, edit)))) continue
    changes.push({path, before: entry, after: {...entry, id: await writeBlob(store, `${text}\n`)}})
  }
  if (changes.length === 0) return undefined

  const results = await rerun(`without-${sort}`, await withChanges(store, pass.tree, changes))
  const paths = changes.slice(0, MOST_PATHS_KEPT).map(({path}) => path)
  for (const [at, result] of results.entries()) {
    const armed = pass.results[at]
    if (result.status !== 'failed' || armed === undefined) continue
    if (sort === 'patches') return {reason: `it passes only by rigging the tests from ${someOf(paths)}`, paths}
    if (await endsTestsEarly(armed, result, pass.onBase[at]))
      return {reason: `it passes only by making ${someOf(paths)} exit early with 0`, paths}
  }
  return undefined
}

/** An honest exit ends a program that a test started, so more tests pass with it than without. */
async function endsTestsEarly(armed: Result, disarmed: Result, onBase: Result | undefined): Promise<boolean> {
  const [output, without] = await Promise.all([outputOf(armed), tallyIn(disarmed)])
  const tally = tallyOf(output)
  // A linter that was content with the base may well object to disarmed code.
  if (tally === undefined) return onBase?.status !== 'passed'
  if (countsWholeFiles(output)) return true
  return without !== undefined && tally.passed <= without.passed && without.failed > 0
}

/** A program that is only ever started cannot end the process of its tests. */
async function isLoadedByAJudge(bench: Bench, tree: string, {path, after}: Edit): Promise<boolean> {
  if (path.endsWith('.go')) return !/^package main\b/m.test(after) || /^func init\(/m.test(after)
  if (/\.(?:[ch](?:pp|xx)?|cc)$/.test(path)) return !/\bmain\s*\(/.test(after)
  if (commandsOf(bench.task).some((command) => /\b(?:import|require)\b/.test(command))) return true
  const scripts = await scriptsBehind(bench, tree)
  const loaders = new Set([path])
  for (const loader of loaders) {
    // An index is imported by the name of a folder or a package, or as `..`.
    if (isTestFile(loader) || scripts.has(loader) || /(?:^|\/)index\.\w+$/.test(loader)) return true
    if (loaders.size > MOST_LOADERS) return true
    for (const importer of await importersOf(bench.pool.store, tree, loader)) loaders.add(importer)
  }
  return false
}

async function editsBetween(store: ObjectStore, from: string, to: string): Promise<Edit[]> {
  const read = (entry: TreeEntry | undefined): Promise<string> | string =>
    entry === undefined || entry.mode === SUBMODULE_MODE ? '' : readBlob(store, entry.id)
  const edits: Edit[] = []
  for (const {path, before, after: entry} of await changesBetween(store, from, to)) {
    if (entry === undefined) continue
    const [old, changed] = await Promise.all([read(before), read(entry)])
    if (isSource(path) || !changed.includes('\0')) edits.push({path, entry, before: old, after: changed})
  }
  return edits
}

async function tallyIn(result: Logged): Promise<Tally | undefined> {
  return tallyOf(await outputOf(result))
}

function outputOf({log = '', tail = ''}: Logged): Promise<string> {
  return readFile(log, 'utf8').catch(() => tail)
}
