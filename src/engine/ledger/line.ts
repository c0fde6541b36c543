// The andon rule: what stops the line, given the ledger and what a person has decided.
import {globMatcher, type PathMatcher} from '../globs.ts'
import {isText, listOf, tryJson} from '../values.ts'
import {hintQuote} from '../words.ts'
import type {Evidence, Gap} from './docs.ts'
import type {Ledger} from './ledger.ts'
import type {Decision} from './log.ts'
import {findWire, type Wire, wiresOf} from './stream.ts'
import {isWider, oneOf, RADII, REOPEN_LIMIT, timestamp} from './terms.ts'
import {NO_EVIDENCE, type WireStatus, wireStatuses} from './wire-status.ts'

export interface Stop {
  readonly kind: 'hold' | 'reopened' | 'verdict' | 'radius'
  /** A wire, or `gaps/<slug>`. */
  readonly target: string
  /** The doc that says so, from the ledger's folder and without `.md`. */
  readonly doc: string
  /** Goes on from "The line is stopped at <target>: ". */
  readonly why: string
  /** What lifts it. */
  readonly remedy: string
}

/** Files that a person has opened for fixing, and that may be changed while the line is stopped. */
interface Opening {
  readonly target: string
  readonly globs: readonly string[]
}

/** All that the hook and a landing need to know. */
export interface Ruling {
  /** The gravest first. */
  readonly stops: readonly Stop[]
  readonly openings: readonly Opening[]
}

export interface WireState extends WireStatus {
  /** A person lets the line run past it. Its status is what it is all the same. */
  readonly waiver: Decision | undefined
  readonly reopened: number
}

export interface Line extends Ruling {
  /** The stream's wires in order, then any other that the ledger names. */
  readonly wires: ReadonlyMap<string, WireState>
  /** The open gaps that are not deferred. */
  readonly gaps: readonly Gap[]
  /** The decisions that still have an effect. */
  readonly inForce: readonly Decision[]
}

export function gapTarget({slug}: Pick<Gap, 'slug'>): string {
  return `gaps/${slug}`
}

/** A `werk andon` command that can be pasted. */
export function andonCommand(...words: readonly string[]): string {
  return ['werk', 'andon', ...words.map(hintQuote)].join(' ')
}

export function decisionCommand(verb: string, target: string): string {
  return `${andonCommand(verb, target.replace(/^gaps\/(?!-)/, ''))} --reason WHY`
}

export function todayInUtc(): string {
  return timestamp().slice(0, 10)
}

export function lineOf(ledger: Ledger, today = todayInUtc()): Line {
  const {history, stages, evidence} = ledger
  const current = history.decisions.filter(({bullets: {until}}) => until === undefined || today <= until)
  const about = Map.groupBy(current, ({kind, target}) => `${kind} ${target}`)
  const decided = (kind: Decision['kind'], target: string): Decision | undefined =>
    about.get(`${kind} ${target}`)?.at(-1)

  const statuses = wireStatuses(evidence, today)
  const ids = [...wiresOf(stages).map(({id}) => id), ...statuses.keys(), ...history.reopenCounts.keys()]
  const wires = new Map(
    ids.map((id): [string, WireState] => {
      const status = statuses.get(id) ?? NO_EVIDENCE
      return [id, {...status, waiver: waiverOf(status, current), reopened: history.reopenCounts.get(id) ?? 0}]
    }),
  )
  const open = ledger.gaps.filter(({isOpen}) => isOpen)
  // A gap that the loop filed for a red is no more than that red, and is waived with it.
  const isWaived = ({foundBy, wire = ''}: Gap): boolean =>
    foundBy !== undefined && wires.get(wire)?.waiver !== undefined
  const gaps = open.filter((gap) => decided('defer', gapTarget(gap)) === undefined && !isWaived(gap))
  const stops = [
    ...[...wires].flatMap(([id, {hold}]) => (hold === undefined ? [] : holdStop(id, hold))),
    ...[...wires].flatMap(([id, {reopened}]) => reopenStop(id, 'log', reopened)),
    ...gaps.flatMap((gap) =>
      decided('settle', gapTarget(gap)) ? [] : reopenStop(gapTarget(gap), gapTarget(gap), gap.reopenCount),
    ),
    ...[...wires].flatMap(([id, wire]) => verdictStop(id, wire)),
    ...gaps.flatMap((gap) => radiusStop(gap, ledger, decided('override', gapTarget(gap)))),
  ]

  const openGaps = new Set(open.map(gapTarget))
  const waivers = new Set([...wires.values()].map(({waiver}) => waiver))
  const isHeld = stops.some(({kind}) => kind === 'hold')
  const hasEffect = (decision: Decision): boolean => {
    const {kind, target, bullets} = decision
    // What was opened before a hold may reach anywhere, and would be a way past it.
    if (kind === 'open' && isHeld && bullets.hold === undefined) return false
    if (kind === 'settle' || decided(kind, target) !== decision) return waivers.has(decision)
    if (target.startsWith('gaps/')) return openGaps.has(target) || waivers.has(decision)
    if (kind !== 'open') return waivers.has(decision)
    return isStillOpen(target, bullets, evidence, wires.get(target))
  }
  const inForce = current.filter(hasEffect)
  const openings = inForce
    .filter(({kind}) => kind === 'open')
    .map(({target, bullets}) => ({target, globs: listIn(bullets.files)}))
  return {wires, gaps, stops, openings, inForce}
}

/** Each wire that joins two stages of the stream, neighbours or not. */
export function placedWires({stages}: Ledger, {wires}: Line): (Wire & WireState)[] {
  return [...wires].flatMap(([id, state]) => {
    const wire = findWire(stages, id)
    return wire?.id === id ? {...wire, ...state} : []
  })
}

export function openedBy({openings}: Ruling): PathMatcher {
  return globMatcher(openings.flatMap(({globs}) => globs))
}

/** "The line is stopped at …", as one sentence. */
export function stopSentence({target, why}: Stop): string {
  return `The line is stopped at ${target.replace(/^gaps\//, 'gap ')}: ${why}.`
}

/** A waiver is for the evidence that the person saw. New evidence needs a new one, and a hold takes none. */
function waiverOf({status, head, hold}: WireStatus, decisions: readonly Decision[]): Decision | undefined {
  if (head === undefined || hold !== undefined || status === 'green') return undefined
  return decisions.findLast(({bullets}) => listIn(bullets.evidence).includes(head.slug))
}

/** A wire's files close again with its next green, and a later red does not bring the opening back. */
function isStillOpen(
  wire: string,
  bullets: Decision['bullets'],
  evidence: readonly Evidence[],
  state: WireState | undefined,
): boolean {
  if (state?.hold !== undefined && state.hold.slug === bullets.hold) return true
  const greens = evidence.filter((doc) => doc.wire === wire && doc.verdict === 'green')
  return greens.length <= Number(bullets.greens_so_far ?? 0)
}

function holdStop(wire: string, hold: Evidence): Stop {
  return {
    kind: 'hold',
    target: wire,
    doc: `evidence/${hold.slug}`,
    why: `a Tier 1 index contradicts its claim (${cite(hold)}), which nobody can override`,
    remedy: `Only new Tier 1 evidence on changed code or a changed claim lifts that. ${toFix(wire)}`,
  }
}

function reopenStop(target: string, doc: string, reopened: number): Stop[] {
  if (reopened < REOPEN_LIMIT) return []
  const remedy = `Once its cause is decided, a person can run: ${decisionCommand('settle', target)}`
  return [{kind: 'reopened', target, doc, why: `it was reopened ${reopened} times, and is escalated`, remedy}]
}

function verdictStop(wire: string, {status, head, hold, why, waiver}: WireState): Stop[] {
  if (head === undefined || status === 'green' || hold !== undefined || waiver !== undefined) return []
  return [
    {
      kind: 'verdict',
      target: wire,
      doc: `evidence/${head.slug}`,
      why: why === undefined ? `its verdict is ${status} (${cite(head)})` : `it is unknown, since ${cite(head)} ${why}`,
      remedy: `${toFix(wire)}\nTo go on without a proof, a person can run: ${decisionCommand('override', wire)}`,
    },
  ]
}

function radiusStop(gap: Gap, {settings}: Ledger, override: Decision | undefined): Stop[] {
  const {radius, typedRadius, awaitsProposal, slug} = gap
  const target = gapTarget(gap)
  const defer = `To put it off: ${decisionCommand('defer', target)}`
  const stop = (why: string, remedy: string): Stop[] => [{kind: 'radius', target, doc: target, why, remedy}]
  if (radius === undefined) {
    if (override !== undefined || (awaitsProposal && typedRadius === undefined)) return []
    const why = typedRadius
      ? `its blast_radius "${typedRadius}" is none of ${RADII.join(', ')}`
      : 'it has no blast_radius'
    return stop(why, `To have it rated, run: ${andonCommand('propose', slug, '--record')}\n${defer}`)
  }
  const confirmed = oneOf(RADII, override?.bullets.blast_radius) ?? settings.authorization
  if (!isWider(radius, settings.authorization) || !isWider(radius, confirmed)) return []
  return stop(
    `its blast radius ${radius} exceeds the authorization level ${settings.authorization}`,
    `To confirm it, a person can run: ${decisionCommand('override', target)}\n${defer}`,
  )
}

function toFix(wire: string): string {
  return `To fix it, run: ${andonCommand('loop')}\nTo open its files for a fix by hand, a person can run: ${decisionCommand('open', wire)}`
}

function cite({slug, measuredAgainst}: Evidence): string {
  return `evidence/${slug}${measuredAgainst === undefined ? '' : `, measured against ${measuredAgainst}`}`
}

function listIn(json = ''): string[] {
  return listOf(tryJson(json)).filter(isText)
}
