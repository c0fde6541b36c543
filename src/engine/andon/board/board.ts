import {asWerkError} from '../../errors.ts'
import type {Evidence, Gap} from '../../ledger/docs.ts'
import {type Ledger, readLedger} from '../../ledger/ledger.ts'
import {andonCommand, decisionCommand, type Line, lineOf, type Stop, stopSentence} from '../../ledger/line.ts'
import type {Decision} from '../../ledger/log.ts'
import {ANDON_SETTINGS} from '../../ledger/settings.ts'
import {wiresOf} from '../../ledger/stream.ts'
import {GAP_KINDS, type GapKind, RADII, type Radius, STRATEGIES, type Strategy} from '../../ledger/terms.ts'
import type {WireStatus} from '../../ledger/wire-status.ts'
import {projectAt} from '../../project/project.ts'
import {pausedUntil} from '../../project/switches.ts'
import {count, someOf} from '../../words.ts'
import type {Andon} from '../record/open.ts'
import {needsProposal, pendingAsk} from '../record/proposal.ts'
import {type Cursor, cursorOf, describeCursor} from './cursor.ts'
import {staleIn} from './staleness.ts'

export interface WireRow {
  readonly wire: string
  readonly status: WireStatus['status']
  /** Its stages have changed since it was measured. */
  readonly stale: boolean
  /** A person lets the line run past it. */
  readonly overridden: boolean
  readonly reopened: number
  /** Why it is unknown, where its evidence does not say so itself. */
  readonly why: string | undefined
  readonly evidence: Pick<Evidence, 'slug' | 'title' | 'strategy' | 'tier' | 'measuredAgainst'> | null
}

export interface GapRow extends Pick<Gap, 'slug' | 'title' | 'stage' | 'kind' | 'onConstraint'> {
  readonly blastRadius: Radius | undefined
  readonly deferred: boolean
}

/** The ledger as `status` shows it, in text and in JSON. */
export interface Board {
  readonly neverRun: boolean
  readonly ledger: string
  /** One sentence on where the line is stopped, and why. */
  readonly summary: string
  readonly stops: readonly Stop[]
  readonly stages: readonly string[]
  readonly wires: readonly WireRow[]
  readonly openGaps: readonly GapRow[]
  readonly gapsByKind: Readonly<Record<GapKind, number>>
  readonly gapsByRadius: Readonly<Record<Radius, number>>
  readonly holds: readonly {readonly wire: string; readonly slug: string}[]
  readonly decisions: readonly (Omit<Decision, 'bullets'> & Record<'by' | 'reason' | 'until' | 'files', unknown>)[]
  readonly cursor: string | null
  readonly counters: Readonly<Record<'cycle' | 'passInCycle' | 'passes' | 'cyclesConverged' | 'retired', number>>
  readonly constraint: string
  readonly strategyMix: Readonly<Record<Strategy, number>>
  readonly warnings: readonly string[]
  /** The one command that takes the line further. */
  readonly next: string | null
}

export async function readBoard({repo, place}: Andon, ledger = readLedger(place)): Promise<Board> {
  const line = lineOf(ledger)
  const paused = pausedUntil(projectAt(repo?.root ?? place.root, repo))
  const notes = paused === undefined ? [] : [`The hook is paused until ${paused}.`]
  const stale = await staleIn(repo, ledger, line).catch((error: unknown) => {
    notes.push(`There is no telling which evidence is stale: ${asWerkError(error).message}.`)
    return new Set<string>()
  })
  return boardOf(ledger, line, stale, notes)
}

function boardOf(ledger: Ledger, line: Line, stale: ReadonlySet<string>, notes: readonly string[] = []): Board {
  const {stages, gaps, evidence, history} = ledger
  const neverRun = !ledger.hasRun && stages.length + gaps.length + evidence.length === 0
  const cursor = cursorOf(ledger, line, stale)
  const active = new Set(line.gaps)
  const open = gaps.filter(({isOpen}) => isOpen)
  const wires = wireRows(line, stale)
  const cycle = history.passes.at(-1)?.cycle ?? (history.convergedCycles.at(-1) ?? 0) + 1
  return {
    neverRun,
    ledger: ledger.dir,
    summary: neverRun ? 'andon has never run here.' : summaryOf(ledger, line, wires, cursor),
    stops: line.stops,
    stages: stages.map(({title}) => title),
    wires,
    openGaps: open.map((gap) => {
      const {slug, title, stage, kind, radius, onConstraint} = gap
      return {slug, title, stage, kind, blastRadius: radius, onConstraint, deferred: !active.has(gap)}
    }),
    gapsByKind: tally(GAP_KINDS, open, ({kind}) => kind),
    gapsByRadius: tally(RADII, open, ({radius}) => radius),
    holds: [...line.wires].flatMap(([wire, {hold}]) => (hold === undefined ? [] : {wire, slug: hold.slug})),
    decisions: line.inForce.map(({bullets: {by, reason, until}, ...decision}) => {
      const files = decision.kind === 'open' ? line.openings.find(({target}) => target === decision.target) : undefined
      return {...decision, by, reason, until, files: files?.globs}
    }),
    cursor: neverRun ? null : describeCursor(cursor),
    counters: {
      cycle,
      passInCycle: history.passes.filter((pass) => pass.cycle === cycle).length,
      passes: history.passes.length,
      cyclesConverged: history.convergedCycles.length,
      retired: history.retired,
    },
    constraint: constraintOf(line, cursor),
    strategyMix: tally(STRATEGIES, evidence, ({strategy}) => strategy),
    warnings: [...warningsOf(ledger), ...notes],
    next: neverRun ? andonCommand('loop') : nextCommand(line, cursor),
  }
}

function wireRows(line: Line, stale: ReadonlySet<string>): WireRow[] {
  return [...line.wires].map(([wire, {status, head, why, waiver, reopened}]) => {
    const {slug = '', title = '', strategy, tier, measuredAgainst} = head ?? {}
    const evidence = head === undefined ? null : {slug, title, strategy, tier, measuredAgainst}
    return {wire, status, stale: stale.has(wire), overridden: waiver !== undefined, reopened, why, evidence}
  })
}

function summaryOf(
  {stages, history}: Ledger,
  line: Line,
  rows: readonly WireRow[],
  cursor: Cursor | undefined,
): string {
  const [stop] = line.stops
  if (stop !== undefined) return stopSentence(stop)
  if (stages.length === 0) return 'Nothing stops the line, and the ledger has no stages.'
  if (cursor === undefined)
    return `The line is clear: cycle ${history.convergedCycles.at(-1)} converged, with every wire green.`
  const stream = new Set(wiresOf(stages).map(({id}) => id))
  const proven = rows.filter(({wire, status, stale}) => stream.has(wire) && status === 'green' && !stale).length
  const wires = `${proven} of ${count(stream.size, 'wire')} proven`
  return `The line is running, at ${cursor.stage}: ${wires}, ${count(line.gaps.length, 'gap')} to fix.`
}

function constraintOf({wires, stops}: Line, cursor: Cursor | undefined): string {
  const [most] = [...wires].filter(([, {reopened}]) => reopened > 0).sort(([, a], [, b]) => b.reopened - a.reopened)
  const unsettled = most !== undefined && (most[1].status !== 'green' || stops.some(({target}) => target === most[0]))
  if (unsettled) return `${most[0]} (reopened ${most[1].reopened}x)`
  if (cursor?.gap !== undefined) return `${cursor.stage} / ${cursor.gap.slug} (next open gap)`
  return stops[0]?.target ?? 'none'
}

/** What the loop would wait for comes before the loop itself. */
function nextCommand(line: Line, cursor: Cursor | undefined): string | null {
  const {stops} = line
  const escalated = stops.find(({kind}) => kind === 'reopened')
  if (escalated !== undefined) return decisionCommand('settle', escalated.target)
  const ask = cursor?.gap && !needsProposal(cursor.gap) ? pendingAsk(line, cursor.gap) : undefined
  if (ask !== undefined) return ask.command
  return cursor === undefined && stops.length === 0 ? null : andonCommand('loop')
}

function warningsOf({settings, strays, hasRun, stages}: Ledger): string[] {
  return [
    ...settings.problems.map((problem) => `${ANDON_SETTINGS}: ${problem}.`),
    ...(settings.enforced ? [] : [`The hook enforces nothing: enforcement is off in ${ANDON_SETTINGS}.`]),
    ...(hasRun || stages.length === 0 ? [] : ['The ledger has no log.md, so no loop has run on it.']),
    ...(strays.every((name) => /\/readme\b/i.test(name))
      ? []
      : [`Not ledger docs, and passed over: ${someOf(strays)}.`]),
  ]
}

function tally<Key extends string, T>(
  keys: readonly Key[],
  items: readonly T[],
  keyOf: (item: T) => Key | undefined,
): Record<Key, number> {
  const counts = keys.map((key) => [key, items.filter((item) => keyOf(item) === key).length])
  return Object.fromEntries(counts) as Record<Key, number>
}
