// What passed before a fixer, a script or a person changed the tree has to pass on the tree that lands.
import type {CheckRun} from '../../checks/check-run.ts'
import {describeReading} from '../../checks/finding.ts'
import {runCheck} from '../../checks/run-check.ts'
import {freshLog} from '../../contest/site.ts'
import {type Revision, treeOf} from '../../git/trees.ts'
import {jobOf, type Node} from '../design/design.ts'
import {resultOf} from '../record/runs.ts'
import type {Result} from '../record/state.ts'
import {isRed} from './gates.ts'
import {scriptNode} from './script.ts'
import {Halted, type Session} from './session.ts'
import {smokeNode} from './smoke.ts'
import {inSlot, poolFor} from './workplace.ts'

/** Stops unless a finished node's own checks hold on `tip`. `gate` is the last wave's merge-gate. */
export async function recheck(session: Session, node: Node, gate: Node, tip: Revision): Promise<void> {
  const {run, graph} = session
  const result = resultOf(run, node.id)
  if (result?.status !== 'done') return
  const keep = (again: Omit<Result, 'key'>): void =>
    session.save({results: {...run.state.results, [node.id]: {...again, key: result.key}}})
  const job = jobOf(node)
  const isStale = result.passedOn !== tip.tree
  if (job === 'smoke') return isStale ? keep(await smokeNode(session, node, tip, false)) : undefined

  if (job === 'write' && result.work?.to !== tip.tree) await requireAcceptance(session, node, gate, tip)
  if (job === 'script' && isStale && graph.descends(node, gate) && isCheck(node)) {
    await scriptNode(session, node, tip)
    // Its first output stays, since that is what later nodes have acted on.
    keep({...result, passedOn: tip.tree})
  }
  if (node.role === 'smoke') await smokeNode(session, node, tip, false)
}

/** A script that writes is no check, and one that has to fail shows what a later node is to fix. */
function isCheck({writeScope = [], script}: Node): boolean {
  return writeScope.length === 0 && script?.expectExit.includes(0) === true
}

async function requireAcceptance(session: Session, node: Node, gate: Node, tip: Revision): Promise<void> {
  const {run, pool, signal} = session
  const {branch, target} = run.design.integration
  const commit = String(resultOf(run, gate.id)?.output?.integrationSha)
  const waves = node.wave === undefined ? undefined : {commit, tree: await treeOf(pool.store, commit)}
  if (waves?.tree === tip.tree) return
  const runOn = (revision: Revision, command: string): Promise<CheckRun> =>
    inSlot(session, {name: node.id, revision, commands: [command], pool: poolFor(session, node)}, (slot) =>
      runCheck(slot, {command, log: freshLog(session, `${node.id}.again`), signal}),
    )

  for (const {command} of node.acceptance ?? []) {
    const proof = `${tip.tree} ${JSON.stringify([command, node.setup])}`
    if (session.green.has(proof) || run.design.gates.some((each) => each.command === command)) continue
    session.onProgress(node.id, 'running its acceptance again')
    const check = await runOn(tip, command)
    // Another row may be meant to undo what this one did. Between rows, the gates decide.
    if (check.finding !== 'passed' && !(waves && isRed(await runOn(waves, command)))) {
      const how = isRed(check)
        ? 'fails since the tree was changed'
        : `is unmeasured: ${describeReading(check, check.exit)}`
      const halt = {
        reason: `Its acceptance "${command}" ${how}. ${target} has not moved.`,
        tail: check.tail,
        log: check.log,
      }
      const hint = `Commit a fix to ${branch} or ${target}, or edit the design and approve it.`
      throw new Halted(isRed(check) ? {...halt, kind: 'script', hint} : {...halt, kind: 'environment'})
    }
    session.green.add(proof)
  }
}
