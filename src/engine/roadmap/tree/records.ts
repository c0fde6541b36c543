// Proposals and recalibrations are kept beside the tree, one file each, so that a root's links can name them.

import {randomBytes} from 'node:crypto'
import {join} from 'node:path'
import type * as z from 'zod'
import {WerkError} from '../../errors.ts'
import type {Repo} from '../../git/repo.ts'
import {ROADMAP_FOLDER} from '../../project/roadmap-folder.ts'
import {namesIn, writeAtomically} from '../../store/files.ts'
import {readStored} from '../../store/stored.ts'
import {idMeant} from '../../suggest.ts'
import {treeText} from './read.ts'

export type RecordKind = 'proposal' | 'recalibration'

/** Ids sort by the time at which they were made, which a checkout does not keep for files. */
export function newRecordId(): string {
  const time = new Date().toISOString().replace(/[-:.Z]/g, '')
  return `${time.replace('T', '-')}-${randomBytes(2).toString('hex')}`
}

/** From the root of the checkout. */
export function recordPath(kind: RecordKind, id: string): string {
  return `${ROADMAP_FOLDER}/${kind}s/${id}.json`
}

export function saveRecord(repo: Repo, kind: RecordKind, record: {readonly version: 1; readonly id: string}): void {
  writeAtomically(join(repo.root, recordPath(kind, record.id)), treeText(record))
}

/** Newest first. */
export function recordIds(repo: Repo, kind: RecordKind): string[] {
  const names = namesIn(join(repo.root, ROADMAP_FOLDER, `${kind}s`)).filter((name) => name.endsWith('.json'))
  return names
    .map((name) => name.slice(0, -'.json'.length))
    .sort()
    .reverse()
}

/** The record of that id or path, or of the only id that ends so, or else the newest. */
export function findRecordId(repo: Repo, kind: RecordKind, typed: string | undefined): string | undefined {
  const ids = recordIds(repo, kind)
  return ids.find((id) => typed?.endsWith(recordPath(kind, id))) ?? idMeant(typed, ids)
}

export function readRecord<T>(repo: Repo, kind: RecordKind, typed: string | undefined, schema: z.ZodType<T>): T {
  const id = findRecordId(repo, kind, typed)
  const record =
    id && readStored(join(repo.root, recordPath(kind, id)), schema, 'Correct the file, or restore it from git.')
  if (record) return record
  const make = kind === 'proposal' ? 'propose "your idea"' : 'recalibrate --dry-run'
  throw new WerkError(`There is no ${kind}${typed ? ` "${typed}"` : ''} in ${ROADMAP_FOLDER}/${kind}s`, {
    code: `no-${kind}`,
    hint: `To make one, run: werk roadmap ${make}`,
  })
}
