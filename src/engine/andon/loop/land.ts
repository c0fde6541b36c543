// A candidate lands only if it reaches no further than is allowed, and every wire that it touches is green on it.

import {WerkError} from '../../errors.ts'
import {carryOver, changesBetween, commitTree} from '../../git/trees.ts'
import type {Gap} from '../../ledger/docs.ts'
import {judgingAFix} from '../../ledger/landing.ts'
import {readLedger} from '../../ledger/ledger.ts'
import {andonCommand, decisionCommand, placedWires} from '../../ledger/line.ts'
import {stageMatcher, type Wire, wiresOf} from '../../ledger/stream.ts'
import {isWider, REOPEN_LIMIT} from '../../ledger/terms.ts'
import {landRun} from '../../plan/land/land.ts'
import {builtCandidate} from '../../plan/record/candidates.ts'
import {baseOf} from '../../plan/record/record.ts'
import type {Run} from '../../plan/record/runs.ts'
import {benchOf} from '../../plan/record/terms.ts'
import type {Pool} from '../../slots/pool.ts'
import {clip, someOf} from '../../words.ts'
import {isProduct, reachOfDiff} from '../propose/radius.ts'
import {TreeContent} from '../record/content.ts'
import {failuresOf, fixOf} from '../record/proposal.ts'
import type {NewEvidence} from '../record/schemas.ts'
import {requestFor, type Survey, survey} from '../site.ts'
import {forgetAnswers} from '../verify/answers.ts'
import {evidenceOf} from '../verify/describe.ts'
import {proveWire} from '../verify/prove.ts'
import {type Contested, MOST_STAGES_BACK} from './build.ts'
import {type Halt, setBack, stopped, waiting} from './halt.ts'
import {closeGap, logFailure, logReopening} from './passes.ts'
import type {Session} from './session.ts'
import type {Job} from './state.ts'

const LONGEST_FAILURE = 1500

export interface Fix extends Contested {
  readonly run: Run
  readonly gap: Gap
  readonly wire: Wire
}

/** Takes the next step with the best candidate that is not refuted yet. */
export async function landProven(session: Session, fix: Fix): Promise<Halt | undefined> {
  const {run, gap, wire} = fix
  const job = session.state.job as Job
  const update = (change: Partial<Job>): undefined => void session.save({job: {...job, ...change}})
  if (job.proven !== undefined && (run.state.landing ?? run.state.underway)) return land(session, fix, job.proven)
  // A person landed one by hand. The checkout is proven as it is, like any other change.
  if (run.state.landing !== undefined) return void giveUp(session, gap, 'A person landed a candidate by hand.')
  const id = fix.accepted.find((each) => !job.refuted.some((refuted) => refuted.id === each))
  if (id === undefined) return fail(session, fix, job)

  const {pool} = await benchOf(run, session.pool.settings, session.signal)
  const diff = {from: baseOf(run).tree, to: builtCandidate(run, id).build.tree}
  const changes = await changesBetween(pool.store, diff.from, diff.to)
  const paths = changes.map(({path}) => path)
  const judges = judgingAFix(paths, session.place.settings)
  if (judges.length > 0) return refute(session, id, `it changes what a fix is judged by: ${someOf(judges)}`)
  const seen = await survey({...session, pool})
  const {stages} = seen.ledger
  const {radius, why} = await reachOfDiff(pool.store, changes, stages)
  if (isWider(radius, gap.radius ?? 'local+reversible')) {
    session.onProgress(`${gap.slug}: raised to ${radius}, because ${why}`)
    const proposal = {
      ...gap.proposal,
      blast_radius: radius,
      files_touched: paths,
      raised_because: `in the real diff ${why}`,
    }
    return void session.writer.changeGap(gap.slug, {proposal, radius})
  }

  const code = paths.filter(isProduct)
  const upstream = wiresOf(stages)
    .map((each, at) => ({...each, depth: stages.findIndex(({title}) => title === wire.from.title) - at}))
    .filter(({from, depth}) => depth > 0 && code.some(stageMatcher(from)))
  const tooFar = upstream.find(({depth}) => depth > MOST_STAGES_BACK)
  if (tooFar !== undefined)
    return refute(session, id, `it changes ${tooFar.from.title}, more than ${MOST_STAGES_BACK} stages back`)
  const reopened = upstream.find((each) => !job.reopened.includes(each.id))
  if (reopened !== undefined) {
    update({reopened: [...job.reopened, reopened.id]})
    return void logReopening(session, gap, reopened.id, reopened.depth)
  }

  const merge = await carryOver(pool.store, {...diff, onto: seen.revision.tree})
  if ('conflicts' in merge)
    return refute(session, id, `it conflicts with what changed since in ${someOf(merge.conflicts)}`)
  if (job.proven?.id === id && job.proven.tree === merge.tree) return land(session, fix, job.proven)
  const evidence = await proveAll(session, {...fix, id, pool, seen, tree: merge.tree, code, reopened: upstream})
  if ('state' in evidence) return evidence
  const last = evidence.at(-1)
  if (last?.verdict !== 'green') return refute(session, id, `${last?.wire} is ${last?.verdict}: ${last?.title}`, last)
  const held = evidence.find((each) => seen.line.wires.get(each.wire)?.hold !== undefined && each.tier !== 1)
  if (held !== undefined) {
    const reason = `${id} makes ${held.wire} green, but only at Tier ${held.tier ?? 2}, and its hold takes an index.`
    return stopped(reason, andonCommand('preflight'))
  }
  return update({proven: {id, tree: merge.tree, evidence}})
}

function refute(session: Session, id: string, why: string, evidence?: NewEvidence): undefined {
  const job = session.state.job as Job
  session.save({job: {...job, refuted: [...job.refuted, {id, why, evidence}]}})
}

interface Trial extends Fix {
  readonly id: string
  readonly pool: Pool
  readonly seen: Survey
  /** The checkout with the candidate in it. */
  readonly tree: string
  /** The files that it changes, tests and prose aside. */
  readonly code: readonly string[]
  readonly reopened: readonly Wire[]
}

/** The gap's own wire, then each that the fix reopens or could break, up to the first that is not green. */
async function proveAll(
  session: Session,
  {id, gap, wire, pool, seen, tree, code, reopened}: Trial,
): Promise<NewEvidence[] | Halt> {
  const revision = await commitTree(pool.store, tree, seen.revision.commit, 'To prove')
  const content = await TreeContent.of(pool.store, tree, session.place.settings)
  // Any stage may use what lies outside them all, and no fingerprint would show that change.
  const isShared = !code.every(stageMatcher(...seen.ledger.stages))
  const atRisk = placedWires(seen.ledger, seen.line).filter(
    ({status, from, to}) =>
      status === 'green' && (isShared || content.fingerprint(from, to) !== seen.content.fingerprint(from, to)),
  )
  const evidence: NewEvidence[] = []
  for (const each of new Map([wire, ...reopened, ...atRisk].map((one) => [one.id, one])).values()) {
    session.onProgress(`${each.id}: proving it on ${id}`)
    const proof = await proveWire({...requestFor(session, seen, each), pool, revision})
    session.signal.throwIfAborted()
    if (proof.setback !== undefined) return setBack(`${each.id} could not be proven`, proof.setback)
    session.onProgress(`${each.id}: ${proof.verdict} on ${id}: ${proof.summary}`)
    evidence.push({...evidenceOf(proof, content.fingerprint(each.from, each.to)), gap: gap.slug})
    if (proof.verdict !== 'green') break
  }
  forgetAnswers(
    session.repo,
    evidence.map((each) => each.wire),
  )
  return evidence
}

/** The evidence follows the landing, so that the ledger never shows a green for code that is not there. */
async function land(
  session: Session,
  {run, gap}: Fix,
  {id, tree, evidence}: NonNullable<Job['proven']>,
): Promise<undefined> {
  const {signal, writer, onProgress, request} = session
  try {
    if (run.state.landing === undefined) {
      const landing = {candidate: id, provenTree: tree, vouch: request.vouch === id}
      const {paths} = await landRun(run, {...landing, signal, onProgress: () => {}})
      session.closed.push({gap: gap.slug, runId: run.id, paths})
      onProgress(`${gap.slug}: landed ${id}, which changes ${someOf(paths)}`)
    }
  } catch (error) {
    if (!(error instanceof WerkError)) throw error
    // The next step proves it on the checkout as it is now.
    if (error.code === 'checkout-moved') return undefined
    if (error.code === 'landing-failed' || error.code === 'candidate-rejected')
      return refute(session, id, error.message)
    throw error
  }
  const known = readLedger(session.place).evidence.filter((doc) => doc.gap === gap.slug && doc.verdict === 'green')
  const recorded = evidence.map((each) => {
    const earlier = known.find(({wire, content}) => wire === each.wire && content === each.content)
    return {...each, slug: earlier?.slug ?? writer.addEvidence(each), run: run.id}
  })
  if (recorded[0] !== undefined) closeGap(session, gap, recorded[0])
  return void session.save({job: undefined})
}

/** Nothing lands. The wire that refuted the best candidate is reopened, and the next loop proposes another fix. */
function fail(session: Session, {run, gap, wire, rejections}: Fix, {refuted, reopened}: Job): Halt {
  const best = refuted.find(({evidence}) => evidence !== undefined)
  const reasons = [...refuted.map(({id, why}) => `${id}: ${why}`), ...rejections]
  const {wire: failed = wire.id, strategy, verdict = 'red'} = best?.evidence ?? {}
  giveUp(session, gap, reasons.join('\n'))
  if (best?.evidence !== undefined)
    session.writer.addEvidence({...best.evidence, measuredAgainst: `${best.id} of run ${run.id}, which did not land`})
  logFailure(session, gap, {wire: failed, strategy, verdict, run: run.id})
  if (!reopened.includes(failed)) logReopening(session, gap, failed, failed === wire.id ? 0 : 1)

  const reason = [`No fix of ${gap.slug} was proven, so nothing landed. Its run is ${run.id}.`, ...reasons].join('\n')
  if ((readLedger(session.place).history.reopenCounts.get(failed) ?? 0) >= REOPEN_LIMIT)
    return waiting(`${reason}\n${failed} is escalated, and is not tried again.`, decisionCommand('settle', failed))
  return {...stopped(reason), state: verdict === 'red' ? 'stopped' : 'unmeasured'}
}

function giveUp(session: Session, gap: Gap, why: string): void {
  const failure = `${clip(fixOf(gap) ?? '', LONGEST_FAILURE)}\nResult: ${clip(why, LONGEST_FAILURE)}`
  const proposal = {...gap.proposal, failed: true, failures: [...failuresOf(gap), failure]}
  session.writer.changeGap(gap.slug, {proposal, radius: gap.radius ?? 'local+reversible'})
  session.save({job: undefined})
}
