// A design as files of the project's own, for a teammate to run.
import {join, relative, resolve} from 'node:path'
import {WerkError} from '../../errors.ts'
import {readText, writeAtomically} from '../../store/files.ts'
import {parseJsonc} from '../../typed/jsonc.ts'
import {isObject} from '../../values.ts'
import {sourceOf} from '../compile.ts'
import {digestOf} from '../design/digest.ts'
import {type DesignRun, fileOf, requireWaves, saveState} from '../record/runs.ts'
import {earlierCopy, verifiedSteps} from '../record/step-files.ts'
import {RUNBOOK_STAMP, runbookOf} from './runbook.ts'

export interface Saved {
  readonly runId: string
  readonly sha256: string
  /** The design, its runbook, and the authored steps that are verified. */
  readonly files: readonly string[]
}

/** Overwrites only what it wrote itself. From then on the run follows edits to the saved design. */
export function saveDesign(run: DesignRun, folder: string | undefined): Saved {
  requireWaves(run)
  const {repo, design, sha256, state} = run
  const isProjects = state.source !== undefined && !state.source.path.startsWith('/')
  const file =
    folder === undefined && isProjects
      ? fileOf(run)
      : resolve(folder ?? join(repo.root, 'designs'), `${design.name}.design.json`)
  const runbook = resolve(file, '..', `${design.name}.md`)
  const steps = verifiedSteps(run).map((step) => ({
    ...step,
    path: resolve(file, '..', `${design.name}.steps`, step.name),
  }))

  const there = readText(file)
  const parsed = there === undefined ? undefined : parseJsonc(there)
  const theirs = parsed && 'value' in parsed && isObject(parsed.value) ? digestOf(parsed.value) : undefined
  if (there !== undefined && theirs !== sha256 && theirs !== state.source?.sha256) throw inTheWay(file)
  if (readText(runbook)?.startsWith(RUNBOOK_STAMP) === false) throw inTheWay(runbook)
  for (const {path, text, file: kept} of steps) {
    const saved = readText(path) ?? text
    if (saved !== text && readText(earlierCopy(kept, saved)) !== saved) throw inTheWay(path)
  }

  // The same design may be there with comments.
  if (theirs !== sha256) writeAtomically(file, `${JSON.stringify(run.typed, null, 2)}\n`)
  writeAtomically(runbook, runbookOf(run, relative(repo.root, file)))
  for (const {path, text} of steps) writeAtomically(path, text)
  saveState(run, {source: sourceOf(run, file)})
  return {runId: run.id, sha256, files: [file, runbook, ...steps.map(({path}) => path)]}
}

function inTheWay(path: string): WerkError {
  return new WerkError(`${path} holds something else. Nothing was written`, {
    code: 'file-exists',
    hint: 'Move it aside, or name another folder with --to.',
  })
}
