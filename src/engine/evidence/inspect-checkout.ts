import {inspectPage, type PageRequest} from '../browser/inspect.ts'
import type {Inspection} from '../browser/inspection.ts'
import {loadSettings} from '../config/settings.ts'
import {temporaryStore} from '../git/object-store.ts'
import type {Repo} from '../git/repo.ts'
import {snapshot} from '../git/snapshot.ts'
import {openPool} from '../slots/pool.ts'
import {evidenceDir} from './folder.ts'
import {saveEvidence} from './records.ts'

/** Measures a page of the working tree, and keeps the result for the report. */
export async function inspectCheckout(repo: Repo, request: PageRequest, signal: AbortSignal): Promise<Inspection> {
  using store = temporaryStore(repo)
  const revision = await snapshot(store)
  const pool = await openPool(store, loadSettings(repo))
  const inspection = await inspectPage({pool, revision, dir: evidenceDir(repo, revision.tree), signal}, request)
  saveEvidence(repo, revision.tree, {kind: 'browser', ...inspection})
  return inspection
}
