// What was measured on a tree beside the gate. A record is found by its tree, so it can never speak for another.
import {statSync} from 'node:fs'
import {join} from 'node:path'
import * as z from 'zod'
import {inspectionSchema} from '../browser/inspection.ts'
import type {Repo} from '../git/repo.ts'
import {mutationSchema} from '../mutation/mutate.ts'
import {namesIn, remove, writeAtomically} from '../store/files.ts'
import {sha256} from '../store/hash.ts'
import {readStored} from '../store/stored.ts'
import {allEvidenceDir, evidenceDir, sectionFile} from './folder.ts'
import {proofSchema} from './proof.ts'

const MOST_TREES = 200

const recordSchema = z.discriminatedUnion('kind', [
  z.object({kind: z.literal('mutation'), ...mutationSchema.shape}),
  z.object({kind: z.literal('browser'), ...inspectionSchema.shape}),
  z.object({kind: z.literal('change'), description: z.string(), attempts: z.number(), proof: proofSchema}),
])
export type Evidence = z.infer<typeof recordSchema>

const storedSchema = z.object({version: z.literal(1), record: recordSchema})

/** Replaces only a record of the same subject, so a pass on a few lines cannot hide survivors on the others. */
export function saveEvidence(repo: Repo, tree: string, record: Evidence): void {
  const subject = record.kind === 'mutation' ? record.scope : record.kind === 'browser' ? record.page : ''
  const name = `${record.kind}-${sha256(subject).slice(0, 12)}.json`
  writeAtomically(join(evidenceDir(repo, tree), name), JSON.stringify({version: 1, record}))
  remove(sectionFile(repo, tree)) // It no longer tells all that is known.
  forgetOldTrees(repo)
}

export function evidenceOf(repo: Repo, tree: string): Evidence[] {
  const dir = evidenceDir(repo, tree)
  return namesIn(dir)
    .filter((name) => name.endsWith('.json'))
    .sort()
    .flatMap((name) => readStored(join(dir, name), storedSchema, 'Delete that file, and measure again.')?.record ?? [])
}

function forgetOldTrees(repo: Repo): void {
  const dirs = namesIn(allEvidenceDir(repo)).map((tree) => evidenceDir(repo, tree))
  if (dirs.length <= MOST_TREES) return
  const dated = dirs.map((dir) => ({dir, ms: statSync(dir, {throwIfNoEntry: false})?.mtimeMs ?? 0}))
  for (const {dir} of dated.sort((a, b) => b.ms - a.ms).slice(MOST_TREES)) remove(dir)
}
