// One step of a fix: propose it, else wait for a person, else build it, prove it and land it.
import {existsSync} from 'node:fs'
import type {Gap} from '../../ledger/docs.ts'
import {decisionCommand} from '../../ledger/line.ts'
import {lockRun, runDir} from '../../plan/record/runs.ts'
import {clip} from '../../words.ts'
import {proposeFix} from '../propose/propose.ts'
import {needsProposal, pendingAsk} from '../record/proposal.ts'
import {type Survey, wireToProve} from '../site.ts'
import {compete, compileFix} from './build.ts'
import {asking, type Halt, setBack, stopped, waiting} from './halt.ts'
import {landProven} from './land.ts'
import type {Session} from './session.ts'

/**
 * The gap whose fix was under way. If it has been closed, deferred or retired since, or a hold on another wire now
 * comes first, its run is left as it is.
 */
export function jobInHand(session: Session, {ledger, line}: Survey): Gap | undefined {
  const {job} = session.state
  if (job === undefined) return undefined
  const isHere = job.root === session.repo.root && existsSync(runDir(session.repo, job.runId))
  const gap = isHere ? line.gaps.find(({slug}) => slug === job.gap) : undefined
  if (gap === undefined || needsProposal(gap)) return void session.save({job: undefined})
  const held = line.stops.flatMap(({kind, target}) => (kind === 'hold' ? target : []))
  const isHeldUp = held.length > 0 && !held.includes(wireToProve(ledger, gap).id)
  return isHeldUp ? void session.save({job: undefined}) : gap
}

export async function fixGap(session: Session, seen: Survey, gap: Gap): Promise<Halt | undefined> {
  const wire = wireToProve(seen.ledger, gap)
  if (session.agent === undefined || !session.request.fix) {
    const why = session.request.fix ? ' There is no agent to fix it.' : ''
    return stopped(`The loop stops at the gap ${gap.slug}: ${gap.title}.${why}`, decisionCommand('open', gap.slug))
  }
  if (needsProposal(gap)) return propose(session, seen, gap)
  const ask = pendingAsk(seen.line, gap)
  if (ask !== undefined) return asking(ask)

  const job = session.state.job ?? {
    gap: gap.slug,
    root: session.repo.root,
    runId: await compileFix(session, seen, gap, wire),
    reopened: [],
    refuted: [],
  }
  session.save({job})
  using run = lockRun(session.repo, job.runId)
  const contested = await compete(session, run, gap)
  return 'state' in contested ? contested : await landProven(session, {run, gap, wire, ...contested})
}

async function propose(session: Session, seen: Survey, gap: Gap): Promise<Halt | undefined> {
  session.onProgress(`${gap.slug}: proposing a fix`)
  const proposed = await proposeFix(session, seen, gap)
  if ('setback' in proposed) return setBack(`No fix was proposed for ${gap.slug}`, proposed.setback)
  // A model's word closes no gap.
  if ('unnecessary' in proposed)
    return waiting(
      `The proposer finds nothing to fix in ${gap.slug}: ${clip(proposed.unnecessary, 500)}`,
      decisionCommand('retire', gap.slug),
    )
  const {proposal} = proposed
  session.writer.changeGap(gap.slug, {proposal, radius: proposal.blast_radius})
  session.onProgress(
    `${gap.slug}: ${proposal.blast_radius}: ${clip(proposal.fix_description.replace(/\s+/g, ' '), 200)}`,
  )
  return undefined
}
