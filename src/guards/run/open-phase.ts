import {join} from 'node:path'
import {readJournal} from '../../engine/store/journal.ts'
import {isObject} from '../../engine/values.ts'
import type {Site} from '../watch.ts'
import {isPartOfRun, readRunLock} from './run-lock.ts'

/** Says what is missing if the locked phase has not been closed or halted since it was last opened. */
export function unfinishedPhase(file: string, cwd: string, sites: readonly Site[]): string | undefined {
  const lock = readRunLock(file)
  if (!isPartOfRun(lock, cwd, sites)) return undefined
  const record = join(lock.folder, 'run.jsonl')
  const last = readJournal(record)
    .filter(isObject)
    .findLast((event) => event.node_id === lock.phase && ['opened', 'closed', 'halted'].includes(String(event.status)))
  if (last !== undefined && last.status !== 'opened') return undefined
  return `phase '${lock.phase}' of run '${lock.runId}' is open, and ${record} has no terminal event for it. Record the phase as closed, or close it with a halt and a reason.`
}
