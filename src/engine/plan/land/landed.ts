// landed.json and complete.json, in the arbeitsplan plugin's format.
import {existsSync, mkdirSync, renameSync} from 'node:fs'
import {join} from 'node:path'
import type {ObjectStore} from '../../git/object-store.ts'
import {exactPatch, patchSections} from '../../git/patch.ts'
import type {Move} from '../../git/transition.ts'
import {changesBetween} from '../../git/trees.ts'
import {remove, writeAtomically} from '../../store/files.ts'
import {sha256} from '../../store/hash.ts'
import {recordJson, spacedJson} from '../../store/python-json.ts'
import {builtCandidate} from '../record/candidates.ts'
import {timestamp} from '../record/journal.ts'
import {baseOf} from '../record/record.ts'
import type {Run} from '../record/runs.ts'
import type {Landing} from '../record/state.ts'

const MOST_LINES_LISTED = 40

type LinesByPath = ReadonlyMap<string, readonly string[]>

/** Writes down what landed, and how that differs from what the builder made. */
export async function recordLanding(
  run: Run,
  store: ObjectStore,
  {candidate, transition}: Landing,
): Promise<{paths: string[]; diverged: boolean}> {
  const {build} = builtCandidate(run, candidate)
  const [recorded, applied] = await Promise.all([
    changedLines(store, {from: baseOf(run).tree, to: build.amendedFrom ?? build.tree}),
    // A commit has the whole change, even if the working tree had some of it already.
    changedLines(store, transition.head ?? transition.files),
  ])
  const paths = [...applied.keys()]
  const [recordedSha256, appliedSha256] = [recorded, applied].map(landingHash)
  const diverged = (paths.length > 0 && recordedSha256 !== appliedSha256) || build.amendedFrom !== undefined
  const differing = [...new Set([...recorded.keys(), ...paths])].filter(
    (path) => spacedJson(recorded.get(path) ?? null) !== spacedJson(applied.get(path) ?? null),
  )
  const divergedFrom = {
    candidate,
    paths: differing,
    onlyRecorded: onlyIn(recorded, applied),
    onlyApplied: onlyIn(applied, recorded),
  }

  const landed = {
    runId: run.id,
    candidate,
    paths,
    recordedSha256,
    appliedSha256,
    ...(diverged && {divergedFrom}),
    tree: transition.files.to,
    commit: transition.head?.to,
  }
  writeAtomically(join(run.dir, 'landed.json'), recordJson(landed))
  writeAtomically(
    join(run.dir, 'complete.json'),
    recordJson({run_id: run.id, at: timestamp(), landed: candidate, paths: paths.length, diverged}),
  )
  return {paths, diverged}
}

/** Sets the record of a landing aside, so that the run can land again. */
export function recordUndoing(run: Run): void {
  remove(join(run.dir, 'complete.json'))
  if (!existsSync(join(run.dir, 'landed.json'))) return
  mkdirSync(join(run.dir, 'undone'), {recursive: true})
  renameSync(join(run.dir, 'landed.json'), join(run.dir, 'undone', `landed-${Date.now()}.json`))
}

export function landingHash(lines: LinesByPath): string {
  return sha256(spacedJson([...lines].toSorted(([a], [b]) => (a < b ? -1 : 1))))
}

async function changedLines(store: ObjectStore, {from, to}: Move): Promise<LinesByPath> {
  const [changes, patch] = await Promise.all([changesBetween(store, from, to), exactPatch(store, from, to)])
  // Both are in the same order. A file that becomes a link has two sections with the same first line.
  const byHeader = Map.groupBy(patchSections(patch.toString()), (section) => section.slice(0, section.indexOf('\n')))
  const hunkLines = (section: string): string[] =>
    (section.split(/\n@@ [^\n]*(.*)/s)[1] ?? '').split('\n').filter((line) => /^[+-]/.test(line))
  return new Map([...byHeader.values()].map((sections, at) => [changes[at]?.path ?? '', sections.flatMap(hunkLines)]))
}

function onlyIn(these: LinesByPath, those: LinesByPath): string[] {
  return [...these]
    .flatMap(([path, lines]) => {
      const others = new Set(those.get(path))
      return lines.filter((line) => !others.has(line))
    })
    .slice(0, MOST_LINES_LISTED)
}
