// One step at the cursor's stage: prove its wire, else fix a gap, else scan for gaps, else move on.

import {join, relative} from 'node:path'
import {WerkError} from '../../errors.ts'
import type {Gap, Stage} from '../../ledger/docs.ts'
import {andonCommand, decisionCommand, placedWires, stopSentence, type WireState} from '../../ledger/line.ts'
import {type Wire, wireOfGap} from '../../ledger/stream.ts'
import {byPriority} from '../board/cursor.ts'
import {claimHash} from '../contract/contract.ts'
import {contractName, contractsDir, findContract} from '../contract/contract-file.ts'
import {contractOf, requestFor, type Survey} from '../site.ts'
import {forgetAnswers} from '../verify/answers.ts'
import {mayRunModelCommands} from '../verify/availability.ts'
import {describeStrategy, evidenceOf} from '../verify/describe.ts'
import {proveWire} from '../verify/prove.ts'
import {fixGap} from './fix.ts'
import {type Halt, setBack, stopped, unmeasured} from './halt.ts'
import {closeGap, moveOn} from './passes.ts'
import {isScanDue, scan} from './scan.ts'
import type {Session} from './session.ts'

type Standing = Wire & WireState

export async function visit(
  session: Session,
  seen: Survey,
  stage: Stage,
  gap: Gap | undefined,
): Promise<Halt | undefined> {
  for (const wire of wiresOutOf(seen, stage)) {
    if (isDue(session, seen, wire)) return prove(session, seen, wire)
    const mended = seen.line.gaps.find((each) => each.wire === wire.id && each.foundBy !== undefined)
    if (mended !== undefined && wire.status === 'green' && wire.head !== undefined) {
      session.onProgress(`${mended.slug}: closed, since ${wire.id} is green now`)
      return void closeGap(session, mended, wire.head)
    }
    const stop = seen.line.stops.find(({target}) => target === wire.id)
    if (stop === undefined) continue
    const halt = whyStuck(session, seen, wire, stopSentence(stop))
    if (halt !== undefined) return halt
    const gaps = byPriority(gapsOn(seen, wire))
    const first = gaps.find(({kind}) => kind === 'wire' || wire.status !== 'red')
    return first === undefined ? void fileGap(session, wire) : fixGap(session, seen, first)
  }
  if (gap !== undefined) return fixGap(session, seen, gap)
  return isScanDue(session, seen, stage) ? scan(session, seen, stage) : moveOn(session, seen, stage)
}

export function isProofDue(session: Session, seen: Survey, stage: Stage): boolean {
  return wiresOutOf(seen, stage).some((wire) => isDue(session, seen, wire))
}

/** A held wire comes first, since no other fix may land past it. */
function wiresOutOf({ledger, line}: Survey, stage: Stage): Standing[] {
  return placedWires(ledger, line)
    .filter(({from}) => from === stage)
    .sort((a, b) => Number(b.hold !== undefined) - Number(a.hold !== undefined))
}

function gapsOn({ledger, line}: Survey, {id}: Wire): Gap[] {
  return line.gaps.filter((gap) => (wireOfGap(ledger.stages, gap)?.id ?? id) === id)
}

/** A red that werk measured on this very code is not rolled again. Evidence that it did not measure is earned anew. */
function isDue(session: Session, seen: Survey, wire: Standing): boolean {
  const {id, status, head, waiver} = wire
  if (session.tried.get(id) === subjectOf(session, seen, wire)) return false
  if (head === undefined || seen.stale.has(id)) return true
  if (waiver !== undefined) return false
  if (status === 'unknown') return true
  if (head.claim !== undefined) return false
  const mayGoToTribunal = status === 'green' && session.agent !== undefined && mayRunModelCommands(session.pool)
  return mayGoToTribunal || findContract(contractsDir(session.place), id) !== undefined
}

function subjectOf(session: Session, seen: Survey, wire: Wire): string {
  return `${seen.content.fingerprint(wire.from, wire.to)} ${claimHash(contractOf(session, seen, wire))}`
}

async function prove(session: Session, seen: Survey, wire: Wire): Promise<Halt | undefined> {
  const {place, agent, onProgress} = session
  const {id, from, to} = wire
  const empty = [from, to].find((stage) => seen.content.fingerprint(stage) === undefined)
  if (empty !== undefined) {
    const hint = `List its folders or files under "paths" in ${place.dir}/stages/${empty.slug}.md.`
    throw new WerkError(`No file belongs to the stage ${empty.title}`, {code: 'empty-stage', hint})
  }
  if (agent === undefined && from !== to && findContract(contractsDir(place), id) === undefined)
    return unmeasured(`${id} has no contract, and there is no agent to judge it. Write ${contractFile(session, id)}.`)

  onProgress(`${id}: proving`)
  const proof = await proveWire(requestFor(session, seen, wire))
  session.signal.throwIfAborted()
  if (proof.setback !== undefined) return setBack(`${id} could not be proven`, proof.setback)
  session.writer.addEvidence(evidenceOf(proof, seen.content.fingerprint(from, to)))
  forgetAnswers(session.repo, [id])
  session.hasMeasured = true
  session.tried.set(id, subjectOf(session, seen, wire))
  onProgress(`${id}: ${proof.verdict}, by ${describeStrategy(proof.strategy)}: ${proof.summary}`)
  return undefined
}

/** Why no fix can get a stopped wire going, if none can. */
function whyStuck(session: Session, seen: Survey, wire: Standing, sentence: string): Halt | undefined {
  const {id, status, hold, head} = wire
  const gaps = gapsOn(seen, wire)
  if (status === 'unknown' && gaps.length === 0)
    return unmeasured(
      `${sentence}\n${head?.title}\nPut that right. To go on without a proof, run: ${decisionCommand('override', id)}`,
    )

  const hasEdges = Boolean(findContract(contractsDir(session.place), id)?.edges.length)
  const latest = seen.ledger.evidence.findLast(
    (doc) => doc.wire === id && doc.content === seen.content.fingerprint(wire.from, wire.to),
  )
  if (hold !== undefined && (!hasEdges || latest?.verdict === 'green')) {
    const lacking = hasEdges
      ? 'The wire holds now, but no index of this code says so'
      : `${contractFile(session, id)} has to claim an edge`
    return stopped(`${sentence}\nOnly Tier 1 evidence lifts that. ${lacking}.`, andonCommand('verify', id))
  }
  const deferred = seen.ledger.gaps.find((gap) => gap.isOpen && gap.wire === id && !gaps.includes(gap))
  if (status === 'red' && deferred !== undefined && gaps.length === 0)
    return stopped(`${sentence} Its gap is deferred.`, decisionCommand(hold ? 'revoke' : 'defer', deferred.slug))
  return undefined
}

function fileGap({writer, onProgress}: Session, {id, from, head}: Standing): void {
  const title = `${id} is red: ${head?.title}`
  const body = `From [[evidence/${head?.slug}]].\n\n${head?.body.trim()}`
  const name = `${from.title} ${id.split('->')[1]} handoff`
  onProgress(
    `${id}: filed the gap ${writer.addGap({title, stage: from.title, kind: 'wire', proves: id, foundBy: head?.slug, body}, name)}`,
  )
}

function contractFile({place}: Session, wire: string): string {
  return relative(place.root, join(contractsDir(place), contractName(wire)))
}
