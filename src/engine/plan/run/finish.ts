import type {Conclusion, Halt} from '../../contest/conclusion.ts'
import {standingOf} from '../../contest/standing.ts'
import {readablePatch} from '../../git/patch.ts'
import {maskSecrets} from '../../secrets.ts'
import {clip} from '../../words.ts'
import {doubtsOf} from '../doubts.ts'
import {journal, markPhase, phaseId} from '../journal.ts'
import {baseOf, recordCandidate} from '../record.ts'
import {rulesOf} from '../terms.ts'
import type {Session} from './session.ts'

const LONGEST_TEST_CHANGES = 4000

/** Stores what a run has come to. */
export async function finish(session: Session, conclusion: Conclusion): Promise<void> {
  const {run, pool} = session
  const rules = rulesOf(run)
  const isWon = 'pick' in conclusion
  const settled = run.state.candidates.filter((candidate) => {
    const {due} = standingOf(candidate, rules)
    return isWon || due === undefined || due === 'referee'
  })
  await Promise.all(settled.map((candidate) => recordCandidate(run, pool.store, candidate)))
  if (settled.length === run.state.candidates.length) markPhase(run, 'build', 'closed')

  const open = run.workflow.phases.findLast(({id}) => run.state.phases[id] === 'opened')?.id
  const node = open ?? phaseId(run, 'build')
  if (!isWon) {
    journal(run, {span: 'halt', node, status: 'halted', detail: {reason: conclusion.halt.reason}})
    session.save({status: 'halted', halt: await withTestChanges(session, conclusion.halt), pick: undefined})
    return
  }
  const {winner, reasons} = conclusion.pick
  markPhase(run, 'referee', 'closed')
  journal(run, {span: 'evaluation', node, status: 'accepted', detail: {winner, reasons}})
  // In this format a halt stands until something is pending after it.
  journal(run, {span: 'plan_node', node: phaseId(run, 'land'), status: 'pending'})
  session.save({status: 'won', pick: {winner, reasons: [...reasons]}})
  for (const {doubt, resolvesIf} of doubtsOf(run, rules)) {
    journal(run, {span: 'evaluation', node, status: 'doubt', detail: {evidence: doubt, resolves_if: resolvesIf}})
  }
}

/** A person who is asked to accept a candidate is shown what it did to the tests. */
async function withTestChanges({run, pool}: Session, halt: Halt): Promise<Halt> {
  const held = run.state.candidates.find((candidate) => standingOf(candidate, rulesOf(run)).needsPerson)
  const paths = (held?.gate?.propped ?? held?.measurement?.suspicion ?? held?.measurement?.withBaseJudges)?.paths
  if (halt.kind !== 'needs-person' || held?.build === undefined || paths === undefined) return halt
  const patch = await readablePatch(pool.store, baseOf(run).tree, held.build.tree, paths)
  return {...halt, changes: clip(maskSecrets(patch), LONGEST_TEST_CHANGES)}
}
