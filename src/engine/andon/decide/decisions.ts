// What a person decides. Each decision is an entry in log.md, where the hook, the loop and landing all find it.

import {userInfo} from 'node:os'
import {join} from 'node:path'
import {badUsage, EXIT, WerkError} from '../../errors.ts'
import {globProblem, hasWildcard, normalizeGlob} from '../../globs.ts'
import type {Gap} from '../../ledger/docs.ts'
import type {Value} from '../../ledger/frontmatter.ts'
import {type Ledger, readLedger} from '../../ledger/ledger.ts'
import {andonCommand, decisionCommand, gapTarget, type Line, lineOf, todayInUtc} from '../../ledger/line.ts'
import {DECISIONS, type DecisionKind} from '../../ledger/log.ts'
import {findStage, findWire, globsOf, stageMatcher, wireOfGap} from '../../ledger/stream.ts'
import {isDate, LEDGER_FORMAT} from '../../ledger/terms.ts'
import {oldestFirst, standingHolds} from '../../ledger/wire-status.ts'
import {isFolder, statOf} from '../../store/links.ts'
import {type Board, readBoard} from '../board/board.ts'
import type {Andon} from '../record/open.ts'
import {openQuestion, questionsOf} from '../record/proposal.ts'
import {LedgerWriter} from '../record/record.ts'
import {findDoc, findGap, findTarget, type Target} from './targets.ts'

export interface DecisionRequest {
  readonly kind: DecisionKind
  readonly target: string
  readonly reason: string
  /** The last day on which it holds. */
  readonly until?: string | undefined
  /** For `open`, in place of the target's own. */
  readonly files?: readonly string[] | undefined
}

/** What was recorded, and how the line stands afterwards. */
export interface Decided extends Pick<Board, 'summary' | 'stops' | 'next'> {
  readonly decision: DecisionKind | 'retire' | 'answer'
  readonly target: string
  readonly effect: string
}

/** The bullets of an entry, and its effect in a sentence. */
interface Entry {
  readonly bullets?: Readonly<Record<string, Value | undefined>>
  readonly effect: string
}

interface Facts {
  readonly ledger: Ledger
  readonly line: Line
  readonly target: Target
  readonly id: string
  readonly request: DecisionRequest
}

const ENTRIES: Readonly<Record<DecisionKind, (facts: Facts) => Entry>> = {override, defer, open, settle, revoke}

export async function decide(andon: Andon, request: DecisionRequest): Promise<Decided> {
  const {kind, reason, until} = request
  const signature = signed(reason)
  if (until !== undefined && (!isDate(until) || until < todayInUtc()))
    throw badUsage(`--until is "${until}"`, 'Give today or a later day, as YYYY-MM-DD.')
  const ledger = existingLedger(andon)
  const line = lineOf(ledger)
  const target = findTarget(ledger, line, request.target)
  const id = 'gap' in target ? gapTarget(target.gap) : target.wire
  const {bullets, effect} = ENTRIES[kind]({ledger, line, target, id, request})
  new LedgerWriter(andon.repo, andon.place).log(`${DECISIONS[kind]}: ${id}`, {...bullets, until, ...signature})
  return decided(andon, {decision: kind, target: id, effect})
}

export async function retire(andon: Andon, typed: string, reason: string): Promise<Decided> {
  const signature = signed(reason)
  const ledger = existingLedger(andon)
  const found = findDoc(ledger, typed)
  if (found.folder === 'evidence') {
    const {wire, slug} = found.doc
    const own = oldestFirst(
      ledger.evidence.filter((doc) => (wire === undefined ? doc === found.doc : doc.wire === wire)),
    )
    if (standingHolds(own).includes(found.doc)) throw holdStands('retired', wire ?? `evidence/${slug}`, slug)
  }
  const place = new LedgerWriter(andon.repo, andon.place).retire(found.folder, found.doc.slug, signature)
  const target = `${found.folder}/${found.doc.slug}`
  return decided(andon, {decision: 'retire', target, effect: `Moved ${target}.md to ${place}.`})
}

/** Answers the next open question of a gap's proposal. Without an answer, the recommended one is taken. */
export async function answer(andon: Andon, typed: string, given: string | undefined): Promise<Decided> {
  const gap = findGap(existingLedger(andon), typed)
  const asked = openQuestion(gap)
  if (asked === undefined || gap.radius === undefined) throw nothingTo('answer', `${gap.slug} has no open question`)
  const chosen = given?.trim() || asked.recommended
  const all = questionsOf(gap)
  const questions = all.with(
    all.findIndex((each) => each.answer === undefined),
    {...asked, answer: chosen},
  )
  const writer = new LedgerWriter(andon.repo, andon.place)
  writer.log(`Answered: ${gapTarget(gap)}`, {question: asked.question, answer: chosen, by: userInfo().username})
  writer.changeGap(gap.slug, {proposal: {...gap.proposal, questions}, radius: gap.radius})
  return decided(andon, {decision: 'answer', target: gapTarget(gap), effect: `Recorded: ${chosen}`})
}

function override(facts: Facts): Entry {
  const {line, target, id} = facts
  if ('wire' in target) return waive(facts)
  if (!line.stops.some((stop) => stop.target === id && stop.kind === 'radius'))
    throw nothingTo('override', `The blast radius of ${target.gap.slug} does not stop the line`)
  const {radius, slug} = target.gap
  const effect = radius ? `A fix of ${slug} may be ${radius}.` : `${slug} may stay unrated until a fix is proposed.`
  return {bullets: {'blast-radius': radius}, effect}
}

function waive({line, id}: Facts): Entry {
  const {status, head, hold} = line.wires.get(id) ?? {}
  if (hold !== undefined) throw holdStands('overridden', id, hold.slug)
  if (head === undefined || status === 'green')
    throw nothingTo('override', `${id} ${head === undefined ? 'has no evidence' : 'is green'}`)
  return {
    bullets: {evidence: [head.slug]},
    effect: `${id} stays ${status}, and the line runs past it until it has new evidence.`,
  }
}

/** The verdicts that are about this gap are put off with it. */
function defer(facts: Facts): Entry {
  const {ledger, line, target} = facts
  if ('wire' in target) return waive(facts)
  const gap = stillOpen(target.gap, 'defer')
  const own = gap.kind === 'wire' ? wireOfGap(ledger.stages, gap)?.id : undefined
  const evidence = [...line.wires].flatMap(([wire, {head, status, hold}]) =>
    head && !hold && status !== 'green' && (wire === own || head.gap === gap.slug) ? head.slug : [],
  )
  const bullets = {evidence: evidence.length > 0 ? evidence : undefined}
  return {bullets, effect: `${gap.slug} stays open, stops nothing, and is passed over by the loop.`}
}

function open(facts: Facts): Entry {
  const {ledger, target, id, request} = facts
  const files = request.files?.length ? globsFor(ledger, request.files) : ownFiles(ledger, target)
  const problem = files.map((glob) => globProblem(glob)).find((each) => each !== undefined)
  if (files.length === 0 || problem !== undefined) {
    const message = problem === undefined ? `The ledger names no files for ${id}` : `A path to open ${problem}`
    throw badUsage(message, "Name each with --file, from the repository's root.")
  }
  const hold = holdToMend(facts)
  const effect = `Open for fixing: ${files.join(', ')}. Every other file stays as the rule has it.`
  if ('gap' in target) {
    stillOpen(target.gap, 'open')
    return {bullets: {files, hold}, effect}
  }
  const greens = ledger.evidence.filter(({wire, verdict}) => wire === id && verdict === 'green').length
  return {bullets: {files, 'greens-so-far': greens, hold}, effect}
}

/** Under a hold only what can mend it may be opened: its wire's stages, and single files besides. Returns its slug. */
function holdToMend({ledger, line, target, id, request}: Facts): string | undefined {
  const held = line.stops.flatMap((stop) => (stop.kind === 'hold' ? stop.target : []))
  if (held[0] === undefined) return undefined
  const own = held.find((wire) => wire === id || ('gap' in target && wire.split('->').includes(target.gap.stage ?? '')))
  const wire = findWire(ledger.stages, own ?? '')
  const isInWire = stageMatcher(...(wire === undefined ? [] : [wire.from, wire.to]))
  const wider = request.files?.find(
    (path) => (hasWildcard(path) || isFolder(join(ledger.root, path))) && !isInWire(join(path, 'any')),
  )
  if (own !== undefined && wider === undefined) return line.wires.get(own)?.hold?.slug
  throw new WerkError(`A Tier 1 contradiction holds ${own ?? held[0]}, and ${wider ?? id} is no part of that wire`, {
    code: 'tier-1-hold',
    reason: 'Under a hold only its two stages can be opened, and single files besides.',
    hint: `To open its stages, run: ${decisionCommand('open', own ?? held[0])}`,
    exit: EXIT.refused,
  })
}

/** By its name alone, a file such as `Makefile` would be taken for a folder. */
function globsFor({root}: Ledger, paths: readonly string[]): string[] {
  return paths.flatMap((path) =>
    statOf(join(root, path))?.isFile() ? normalizeGlob(path) : globsOf({title: '', paths: [path]}),
  )
}

function ownFiles(ledger: Ledger, target: Target): string[] {
  const {stages} = ledger
  if ('gap' in target && target.gap.files.length > 0) return globsFor(ledger, target.gap.files)
  const isOfWire = 'wire' in target || target.gap.kind === 'wire'
  const wire = 'wire' in target ? findWire(stages, target.wire) : wireOfGap(stages, target.gap)
  if (isOfWire && wire !== undefined) return [wire.from, wire.to].flatMap(globsOf)
  const stage = 'gap' in target ? findStage(stages, target.gap.stage ?? '') : undefined
  return stage === undefined ? [] : globsOf(stage)
}

function settle({line, target, id}: Facts): Entry {
  const reopened = 'gap' in target ? target.gap.reopenCount : (line.wires.get(id)?.reopened ?? 0)
  if (reopened === 0) throw nothingTo('settle', `${id} has not been reopened`)
  return {bullets: {reopened}, effect: `The reopenings of ${id} count from zero again. Its verdict is what it was.`}
}

function revoke({line, id}: Facts): Entry {
  const kinds = line.inForce.filter(({target}) => target === id).map(({kind}) => kind)
  if (kinds.length === 0) throw nothingTo('revoke', `No override, deferral or opening of ${id} is in force`)
  return {effect: `Taken back for ${id}: ${[...new Set(kinds)].join(', ')}.`}
}

function stillOpen(gap: Gap, verb: string): Gap {
  if (gap.isOpen) return gap
  throw nothingTo(verb, `${gap.slug} is closed`)
}

function signed(reason: string): Record<string, Value> {
  if (reason.trim() !== '') return {reason, by: userInfo().username, 'werk-format': LEDGER_FORMAT}
  throw badUsage('The reason is empty', 'Say why, for the record: --reason "…"')
}

export function existingLedger({place}: Andon): Ledger {
  if (isFolder(place.dir)) return readLedger(place)
  throw new WerkError(`There is no ledger at ${place.dir}`, {
    code: 'no-ledger',
    hint: `To start one, run: ${andonCommand('loop')}`,
  })
}

async function decided(andon: Andon, what: Pick<Decided, 'decision' | 'target' | 'effect'>): Promise<Decided> {
  const {summary, stops, next} = await readBoard(andon)
  return {...what, summary, stops, next}
}

function nothingTo(verb: string, reason: string): WerkError {
  const hint = `To see what stops the line, run: ${andonCommand('status')}`
  return new WerkError(`There is nothing to ${verb}`, {code: 'nothing-to-decide', reason, hint, exit: EXIT.refused})
}

function holdStands(done: string, wire: string, slug: string): WerkError {
  return new WerkError(`evidence/${slug} is a Tier 1 contradiction, and cannot be ${done}`, {
    code: 'tier-1-hold',
    reason: 'Only new Tier 1 evidence on changed code or a changed claim lifts it.',
    hint: `To open the wire's files for a fix, run: ${decisionCommand('open', wire)}\nThen prove it again: ${andonCommand('loop')}`,
    exit: EXIT.refused,
  })
}
