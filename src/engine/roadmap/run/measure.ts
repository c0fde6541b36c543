// Measures a node's criteria on the checkout as it is, in a slot.

import {describeReading} from '../../checks/finding.ts'
import {obstacleIn, probeBase} from '../../contest/measure.ts'
import {EXIT} from '../../errors.ts'
import {newLogDir} from '../../gate/receipts.ts'
import {temporaryStore} from '../../git/object-store.ts'
import {snapshot} from '../../git/snapshot.ts'
import {openPool} from '../../slots/pool.ts'
import {count, lastLines, someOf} from '../../words.ts'
import {close} from '../tree/edits.ts'
import {checksOf, type Node} from '../tree/node.ts'
import {type Deed, record, recordStop, type Session} from './session.ts'

type Measured = {readonly tree: string} & (
  | {readonly status: 'passed'}
  | {readonly status: 'failed' | 'unmeasured'; readonly reason: string}
)

/** Closes a step whose checks pass already. Undefined if it has to be built. */
export async function closeIfMet(session: Session, step: Node): Promise<Deed | undefined> {
  const {status, tree} = await measure(session, step)
  return status === 'passed' ? closePassed(session, step, tree, 'already-met') : undefined
}

/** Closes a phase whose steps are closed, if its exit criteria hold. */
export async function closePhase(session: Session, phase: Node): Promise<Deed> {
  const measured = await measure(session, phase)
  if (measured.status === 'passed') return closePassed(session, phase, measured.tree, 'closed')
  if (measured.status === 'failed')
    return recordStop(session, phase, {kind: 'failed', reason: `its exit is not met: ${measured.reason}`})
  return {
    node: phase.id,
    result: 'held',
    reason: `its exit cannot be measured: ${measured.reason}`,
    exit: EXIT.unmeasured,
  }
}

function closePassed(session: Session, seen: Node, measured: string, result: 'closed' | 'already-met'): Promise<Deed> {
  const unchecked = seen.criteria.filter(({check}) => check === undefined).map(({criterion}) => criterion)
  if (unchecked.length > 0)
    return recordStop(session, seen, {
      kind: 'judge',
      reason: `its checks pass, and only you can judge the rest: ${someOf(unchecked)}`,
    })
  const outcome = `${count(checksOf(seen).length, 'check')} passed${result === 'closed' ? '' : ' already, so nothing was built'}`
  return record(session, seen, {result, reason: outcome}, (node, tree) =>
    close(tree, node, {status: 'done', by: 'measurement', outcome, measured}),
  )
}

async function measure({repo, settings, signal, onProgress}: Session, node: Node): Promise<Measured> {
  onProgress({kind: 'note', text: `Measuring the criteria of ${node.id}`})
  using store = temporaryStore(repo)
  const [base, pool] = await Promise.all([snapshot(store), openPool(store, settings)])
  const criteria = node.criteria.map(({criterion, check}, at) => ({
    id: `a${at + 1}`,
    criterion,
    checks: check ? [check] : [],
  }))
  const task = {statement: node.goal, criteria, scope: ['**'], protect: [], changesTests: []}
  const probe = await probeBase({pool, task, logs: newLogDir(repo), signal, usersOwn: () => base}, node.id, base)

  const bad = probe.results.filter(({status}) => status !== 'passed')
  // With no other tree to compare with, nothing shows a timeout or a run without tests to be the work's fault.
  const failed = bad.find(
    (result) => !['timeout', 'no-tests'].includes(result.finding) && !obstacleIn({...probe, results: [result]}, task),
  )
  const shown = failed ?? bad[0]
  if (shown === undefined) return {status: 'passed', tree: base.tree}
  const reason = `"${shown.command}": ${describeReading(shown, shown.exit)}\n${lastLines(shown.tail, 5)}`.trim()
  return {status: failed ? 'failed' : 'unmeasured', tree: base.tree, reason}
}
