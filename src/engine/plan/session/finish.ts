import {join} from 'node:path'
import type {Conclusion, Halt} from '../../contest/conclusion.ts'
import {standingOf} from '../../contest/standing.ts'
import {readablePatch} from '../../git/patch.ts'
import {maskSecrets} from '../../secrets.ts'
import {writeOnce} from '../../store/files.ts'
import {recordJson} from '../../store/python-json.ts'
import {clip} from '../../words.ts'
import {journal, markPhase, phaseId, timestamp} from '../record/journal.ts'
import {baseOf, recordCandidate} from '../record/record.ts'
import {rulesOf} from '../record/terms.ts'
import {doubtsOf} from '../view/doubts.ts'
import type {Session} from './session.ts'

const LONGEST_TEST_CHANGES = 4000

/** What a run comes to. One without a contest has nothing to pick, and is simply done. */
export type Ending = Conclusion | {readonly done: true}

/** Writes down the candidates that will not be tried again. Once there is a winner, that is all of them. */
export async function recordContest({run, pool}: Session, isDecided: boolean): Promise<void> {
  const settled = run.state.candidates.filter((candidate) => {
    const {due} = standingOf(candidate, rulesOf(run))
    return isDecided || due === undefined || due === 'referee'
  })
  await Promise.all(settled.map((candidate) => recordCandidate(run, pool.store, candidate)))
  if (settled.length === run.state.candidates.length) markPhase(run, 'build', 'closed')
  if (isDecided) markPhase(run, 'referee', 'closed')
}

/** Stores what a run has come to. */
export async function finish(session: Session, ending: Ending): Promise<void> {
  const {run} = session
  if ('done' in ending) {
    writeOnce(
      join(run.dir, 'complete.json'),
      recordJson({run_id: run.id, at: timestamp(), landed: null, paths: 0, diverged: false}),
    )
    return session.save({status: 'done'})
  }
  const node = run.workflow.phases.findLast(({id}) => run.state.phases[id] === 'opened')?.id ?? phaseId(run, 'build')
  if ('halt' in ending) {
    const {kind, reason, before} = ending.halt
    if (before !== undefined) journal(run, {span: 'plan_node', node: before, status: 'pending'})
    else journal(run, {span: 'halt', node, status: 'halted', detail: {kind, reason}})
    const paused = [...run.state.paused, ...(before === undefined ? [] : [before])]
    return session.save({status: 'halted', halt: await withTestChanges(session, ending.halt), pick: undefined, paused})
  }
  const {winner, reasons} = ending.pick
  journal(run, {span: 'evaluation', node, status: 'accepted', detail: {winner, reasons}})
  // In this format a halt stands until something is pending after it.
  journal(run, {span: 'plan_node', node: phaseId(run, 'land'), status: 'pending'})
  session.save({status: 'won', pick: {winner, reasons: [...reasons]}})
  for (const {doubt, resolvesIf} of doubtsOf(run, rulesOf(run))) {
    journal(run, {span: 'evaluation', node, status: 'doubt', detail: {evidence: doubt, resolves_if: resolvesIf}})
  }
}

/** A person who is asked to accept a candidate is shown what it did to the tests. */
async function withTestChanges({run, pool}: Session, halt: Halt): Promise<Halt> {
  const held = run.state.candidates.find(({id}) => id === halt.candidate)
  const paths = (held?.gate?.propped ?? held?.measurement?.suspicion ?? held?.measurement?.withBaseJudges)?.paths
  if (halt.kind !== 'needs-person' || held?.build === undefined || paths === undefined) return halt
  const patch = await readablePatch(pool.store, baseOf(run).tree, held.build.tree, paths)
  return {...halt, changes: clip(maskSecrets(patch), LONGEST_TEST_CHANGES)}
}
