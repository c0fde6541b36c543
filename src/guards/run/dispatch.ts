import {join} from 'node:path'
import {appendToJournal} from '../../engine/store/journal.ts'
import type {Case} from '../case.ts'
import {isDelegation, judgeDelegation, readRecords} from './delegation.ts'
import {claimDispatch, signatureOf} from './dispatch-log.ts'
import type {RunLock} from './run-lock.ts'

/** Records a dispatch in an open run, or says why it may not happen. */
export async function dispatchProblem(
  lock: RunLock,
  stateDir: string,
  {call, isDryRun}: Case,
): Promise<string | undefined> {
  const {runId, phase, folder, budget} = lock
  if (budget === undefined) return 'the lock has no budget: "budget.totalDispatches" must be a whole number above 0.'
  const log = {
    folder: join(folder, 'dispatch'),
    lock: join(stateDir, 'guards/dispatch.lock'),
    phase,
    budget: budget.totalDispatches,
  }
  const handoff = {
    parent: lock.delegationParent ?? null,
    source: lock.delegationSource || lock.plugin || 'arbeitsplan',
    target: call.dispatch?.name ?? '',
  }
  if (!isDelegation(handoff)) return claimDispatch(log, call, {isDryRun})

  const journal = join(folder, 'delegation.jsonl')
  const {depth, problem} = judgeDelegation(readRecords(journal), handoff)
  const record = (): void => {
    const id = `d-${signatureOf(phase, call.payload.toolName ?? call.tool, call.payload.input).slice(0, 12)}`
    const status = problem === undefined ? 'in_progress' : 'denied'
    const timestamp = `${new Date().toISOString().slice(0, 19)}Z`
    appendToJournal(journal, {
      id,
      runId,
      ...handoff,
      depth,
      pattern: 'serial',
      chain: [handoff.target],
      merge: null,
      status,
      timestamp,
    })
  }
  if (problem === undefined) return claimDispatch(log, call, {isDryRun, onClaim: record})
  // A delegation that is refused costs nothing of the budget.
  if (!isDryRun) record()
  return problem
}
