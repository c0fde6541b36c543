// What the loop writes to log.md: passes, reopenings, and the end of a cycle.
import type {Gap, Stage} from '../../ledger/docs.ts'
import {type Ledger, readLedger} from '../../ledger/ledger.ts'
import {andonCommand, lineOf, placedWires} from '../../ledger/line.ts'
import {nextCycle} from '../../ledger/log.ts'
import {wireOfGap} from '../../ledger/stream.ts'
import {REOPEN_LIMIT} from '../../ledger/terms.ts'
import {count, someOf} from '../../words.ts'
import {byPriority} from '../board/cursor.ts'
import type {Survey} from '../site.ts'
import {type Halt, stopped, unmeasured} from './halt.ts'
import {isScanDue} from './scan.ts'
import type {Session} from './session.ts'

const NONE = 'none'
const MOST_IDLE_ROUNDS = 3

interface Finding {
  readonly wire: string | undefined
  readonly strategy: string | undefined
  readonly verdict: string | undefined
  readonly run?: string
}

/** The pass is logged first: while the gap is open, a resumed loop comes back here. */
export function closeGap(
  {place, writer}: Session,
  gap: Gap,
  {slug, wire, strategy, verdict, run}: Finding & {slug: string},
): void {
  const ledger = readLedger(place)
  const [other] = byPriority(lineOf(ledger).gaps.filter((each) => each.stage === gap.stage && each.slug !== gap.slug))
  const next = other === undefined ? stageAfter(ledger, gap.stage) : `${gap.stage}::${other.slug}`
  const last = ledger.history.passes.at(-1)?.bullets
  if (last?.gap !== gap.slug || last.evidence !== slug)
    writer.log(heading(ledger), {...bulletsOf(gap.stage, gap, {wire, strategy, verdict, run}, next), evidence: slug})
  writer.changeGap(gap.slug, {resolvedBy: slug})
}

export function logFailure({place, writer}: Session, gap: Gap, finding: Finding): void {
  writer.log(heading(readLedger(place)), bulletsOf(gap.stage, gap, finding, `${gap.stage}::${gap.slug}`))
}

/** `depth` is how many stages back from the gap's own wire. At the limit the wire becomes the constraint. */
export function logReopening({place, writer, onProgress}: Session, gap: Gap, wire: string, depth: number): void {
  const reopened = (readLedger(place).history.reopenCounts.get(wire) ?? 0) + 1
  const escalated = reopened >= REOPEN_LIMIT
  writer.log(`Sub-cycle: ${wire} reopened (count ${reopened})`, {depth, escalated, gap: gap.slug})
  if (escalated) writer.changeGap(gap.slug, {onConstraint: true})
  onProgress(`${wire}: reopened (${reopened} of ${REOPEN_LIMIT})`)
}

/** Logs a pass that found nothing to do. After the last stage, the cycle converges if no stage had anything. */
export function moveOn(session: Session, seen: Survey, stage: Stage): Halt | undefined {
  const {ledger, line, stale} = seen
  const wire = wireOfGap(ledger.stages, {stage: stage.title, wire: undefined})?.id
  const {status, head} = line.wires.get(wire ?? '') ?? {}
  const finding = {wire, strategy: head?.strategy, verdict: status === 'no-evidence' ? undefined : status}
  session.writer.log(heading(ledger), bulletsOf(stage.title, undefined, finding, stageAfter(ledger, stage.title)))
  if (stage !== ledger.stages.at(-1)) return undefined

  const cycle = nextCycle(ledger.history)
  const passes = ledger.history.passes.filter((pass) => pass.cycle === cycle).map(({bullets}) => bullets)
  const quiet = new Set(passes.slice(passes.findLastIndex(({gap}) => gap !== NONE) + 1).map((pass) => pass.stage))
  const wires = placedWires(ledger, line).filter(({from, to}) => from !== to)
  const isQuiet = ledger.stages.every(
    (each) => (each === stage || quiet.has(each.title)) && !isScanDue(session, seen, each),
  )
  if (!isQuiet) return undefined
  const unsettled = wires.filter(({id, status}) => stale.has(id) || status === 'no-evidence').map(({id}) => id)
  if (unsettled.length > 0) {
    const isRestless = ++session.idleRounds > MOST_IDLE_ROUNDS
    return isRestless
      ? unmeasured(`The stages of ${someOf(unsettled)} keep changing while they are proven.`)
      : undefined
  }

  const unproven = wires.filter(({status}) => status !== 'green').map(({id}) => id)
  if (unproven.length > 0) {
    const reason = `Nothing is left to do, but the cycle has not converged: a person let the line run past ${someOf(unproven)}.`
    return stopped(reason, andonCommand('verify', unproven[0] ?? ''))
  }
  const total = passes.length + 1
  const summary = {'stream-state': 'all wires green', 'sub-cycle-count': ledger.history.subCycles}
  session.writer.log(`Cycle ${cycle} converged after ${total} passes`, summary)
  const left = ledger.gaps.filter(({isOpen}) => isOpen).length
  const deferred = left > 0 ? `, and ${count(left, 'deferred gap')}` : ''
  return {
    state: 'converged',
    reason: `Cycle ${cycle} converged after ${count(total, 'pass')}, with every wire green${deferred}.`,
    next: null,
  }
}

function heading({history}: Ledger): string {
  return `Pass ${(history.passes.at(-1)?.number ?? 0) + 1} (cycle ${nextCycle(history)})`
}

function bulletsOf(
  stage: string | undefined,
  gap: Gap | undefined,
  finding: Finding,
  next: string,
): Record<string, string | undefined> {
  const {wire = NONE, strategy = NONE, verdict = NONE, run} = finding
  return {stage, wire, gap: gap?.slug ?? NONE, strategy, verdict, 'next-cursor': next, run}
}

function stageAfter({stages}: Ledger, title: string | undefined): string {
  return stages[(stages.findIndex((stage) => stage.title === title) + 1) % stages.length]?.title ?? NONE
}
