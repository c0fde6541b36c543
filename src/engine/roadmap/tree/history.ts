import {join} from 'node:path'
import * as z from 'zod'
import {WerkError} from '../../errors.ts'
import type {Repo} from '../../git/repo.ts'
import {readJournal} from '../../store/journal.ts'
import {HISTORY_FILE} from './place.ts'
import type {Tree} from './tree.ts'

const fields = z.record(z.string(), z.unknown()).optional()
/** Without `from` and `to`, the node was created. */
const changeSchema = z.object({node: z.string(), revision: z.int(), from: fields, to: fields})
export type NodeChange = z.infer<typeof changeSchema>

const entrySchema = z.object({
  version: z.literal(1),
  at: z.string(),
  by: z.enum(['person', 'run', 'planner']),
  action: z.string(),
  changes: z.array(changeSchema),
})
export type Entry = z.infer<typeof entrySchema>

/** The writes that made the tree, or one node of it, oldest first. */
export function historyOf(repo: Repo, tree: Tree, id?: string): Entry[] {
  const entries = readJournal(join(repo.root, HISTORY_FILE)).map((line, index) => {
    const {data} = entrySchema.safeParse(line)
    if (data !== undefined) return data
    const hint = 'Restore the file, or delete that line.'
    throw new WerkError(`Entry ${index + 1} of ${HISTORY_FILE} cannot be read`, {code: 'damaged-record', hint})
  })
  // A kill can come between an entry and its write. That revision is then never reached, or is given out again.
  const keyOf = ({node, revision}: NodeChange): string => `${node}@${revision}`
  const latest = new Map(entries.flatMap(({changes}) => changes.map((change) => [keyOf(change), change])))
  const wanted = id === undefined ? undefined : tree.get(id).id
  const isShown = (change: NodeChange): boolean =>
    (wanted === undefined || change.node === wanted) &&
    latest.get(keyOf(change)) === change &&
    change.revision <= (tree.find(change.node)?.revision ?? 0)
  return entries
    .map((entry) => ({...entry, changes: entry.changes.filter(isShown)}))
    .filter(({changes}) => changes.length > 0)
}
