// When the target may move.
import type {Revision} from '../../git/trees.ts'
import {jobOf, lastWaveOf, type Node} from '../design/design.ts'
import {digestOf} from '../design/digest.ts'
import {resultOf} from '../record/runs.ts'
import {entryOf, type Result} from '../record/state.ts'
import {outputOf} from './briefing.ts'
import {requireGreen} from './gates.ts'
import {integrate, moveTarget} from './integration.ts'
import {recheck} from './recheck.ts'
import {Halted, type Session} from './session.ts'

const MOST_RACES = 3

/** Merges a wave and holds it to the gates. The last wave's move waits for all that comes after it. */
export async function mergeNode(session: Session, node: Node): Promise<Omit<Result, 'key'>> {
  const {run, graph} = session
  const {target} = run.design.integration
  const before = graph.sorted.filter((each) => graph.descends(node, each))
  const prove = (tip: Revision): Promise<void> => requireGreen(session, node.id, tip)
  const targetMoved = node.wave !== lastWaveOf(run.design)
  const tip = targetMoved ? await promote(session, before, prove) : await integrate(session, before)
  if (!targetMoved) await prove(tip)
  const facts = {green: true, integrationSha: tip.commit, targetMoved, findings: [], kept: []}
  const summary = `green at ${tip.commit.slice(0, 7)}${targetMoved ? `, and ${target} moved there` : ''}`
  return {status: 'done', summary, output: outputOf(node, facts)}
}

/** The last move. Whatever a fix or a person has added since, the gates and the nodes' checks pass on the very tree. */
export async function finish(
  session: Session,
  asNode: <T>(node: Node, work: () => Promise<T>) => Promise<T>,
): Promise<void> {
  const {graph} = session
  for (const node of graph.sorted) requireUnblocked(session, node)
  const gate = graph.sorted.findLast(({kind}) => kind === 'merge-gate')
  if (gate === undefined) throw new Error('A design with waves has no merge-gate')
  const prove = async (tip: Revision): Promise<void> => {
    await requireGreen(session, gate.id, tip)
    for (const node of graph.sorted) await asNode(node, () => recheck(session, node, gate, tip))
  }
  await asNode(gate, () => promote(session, graph.sorted, prove))
}

/** Whether another node runs on account of a field of this one's output. */
export function isHandled({run}: Session, {id}: Node, field: string, value: unknown): boolean {
  return run.design.nodes.some(({when}) => when?.node === id && when.field === field && when.equals === value)
}

async function promote(
  session: Session,
  nodes: readonly Node[],
  prove: (tip: Revision) => Promise<void>,
): Promise<Revision> {
  for (let race = 0; race < MOST_RACES; race++) {
    const tip = await integrate(session, nodes)
    await prove(tip)
    if (await moveTarget(session, tip)) return tip
  }
  const reason = `${session.run.design.integration.target} got new commits each time that the gates ran.`
  throw new Halted({kind: 'environment', reason})
}

function requireUnblocked(session: Session, node: Node): void {
  const result = jobOf(node) === 'read' ? resultOf(session.run, node.id) : undefined
  if (result?.output?.blocking !== true || isHandled(session, node, 'blocking', true)) return
  const asks = digestOf([result.key, result.output])
  if (entryOf(session.run.state.consents, node.id) === asks) return
  const reason = 'It found something blocking, and no node is there to fix that.'
  throw new Halted({kind: 'needs-person', node: node.id, reason, tail: JSON.stringify(result.output, null, 2), asks})
}
