// The takt markers of a run: a file for each phase that is closed.

import {join, resolve} from 'node:path'
import {ignoreFolder, remove, writeOnce} from '../../store/files.ts'
import {isWithin, statOf} from '../../store/links.ts'
import {fileNameOf} from '../../store/names.ts'
import {MARKER_FOLDER} from '../../takt/beat.ts'
import {readBeats} from '../../takt/read-beats.ts'
import type {Phase} from '../workflow/workflow.ts'
import {declaredAt} from './declared-beats.ts'
import type {Run} from './runs.ts'

export function markerFolder({repo, id}: Pick<Run, 'repo' | 'id'>): string {
  return join(repo.root, MARKER_FOLDER, id)
}

/** A marker of somebody else's may have the same name as that folder. */
export function hasOwnMarkers(run: Pick<Run, 'repo' | 'id'>): boolean {
  return statOf(join(markerFolder(run), '.gitignore')) !== undefined
}

/** For a declaration that is written once a run is under way. */
export function catchUpMarkers(run: Run): void {
  for (const phase of run.workflow.phases) if (run.state.phases[phase.id] === 'closed') createMarker(run, phase)
}

/** A checkout without beats gets no markers. */
export function createMarker(run: Run, phase: Phase): void {
  const marker = declaredAt(run.repo) && ownMarker(run, phase)
  if (marker === undefined) return
  ignoreFolder(markerFolder(run))
  const receipt = {version: 1, writtenBy: 'werk plan', phase: phase.id, at: new Date().toISOString()}
  writeOnce(marker, `${JSON.stringify(receipt)}\n`)
}

/** For a phase that was closed and no longer is. */
export function withdrawMarker(run: Run, phase: Phase): void {
  const marker = ownMarker(run, phase)
  if (marker !== undefined && statOf(marker)?.isFile()) remove(marker)
}

/** Whoever wrote the plan chose these names. They must not stand in for a proof, nor disturb a marker that is there. */
function ownMarker(run: Run, phase: Phase): string | undefined {
  const {root} = run.repo
  const folder = markerFolder(run)
  const marker = join(folder, fileNameOf(phase.marker))
  const {beats} = readBeats(declaredAt(run.repo)?.json, [root])
  const needsProof = beats.some((beat) => beat.proof !== undefined && isWithin(marker, resolve(root, beat.marker)))
  const isObstructed = [join(root, MARKER_FOLDER), folder].some((path) => statOf(path)?.isDirectory() === false)
  return needsProof || isObstructed ? undefined : marker
}
