// The one place that says how a wire stands. The board, the loop, the hook and landing all ask here.
import type {Evidence} from './docs.ts'
import {isDate, naturalKey, type Verdict} from './terms.ts'

export interface WireStatus {
  readonly status: Verdict | 'no-evidence'
  /** The doc that decides it. */
  readonly head: Evidence | undefined
  /** Why it is unknown, where that is not what its evidence says. */
  readonly why: string | undefined
  /** A Tier 1 contradiction that stands. With one, the wire is red whatever came later. */
  readonly hold: Evidence | undefined
}

/** `docs` is all the evidence in the ledger, in natural order. `today` is a UTC date. */
export function wireStatuses(docs: readonly Evidence[], today: string): Map<string, WireStatus> {
  const slugs = new Set(docs.map(({slug}) => slug))
  // A doc that names no wire stands for one of its own, so that its red is not lost.
  const byWire = Map.groupBy(docs, ({wire, slug}) => wire ?? `evidence/${slug}`)
  return new Map([...byWire].map(([wire, own]) => [wire, statusOf(oldestFirst(own), slugs, today)]))
}

export const NO_EVIDENCE: WireStatus = {status: 'no-evidence', head: undefined, why: undefined, hold: undefined}

/** By timestamp, and where that says nothing, by name. `docs` are of one wire, in natural order. */
export function oldestFirst(docs: readonly Evidence[]): Evidence[] {
  const dated = docs.filter(({time}) => time !== undefined).sort((a, b) => (a.time ?? 0) - (b.time ?? 0))
  const undated = docs.filter(({time}) => time === undefined)
  const last = dated.at(-1)
  if (last === undefined) return undated
  const passed = [naturalKey(last.slug), naturalKey(last.follows ?? '')]
  const isLater = ({slug}: Evidence): boolean => passed.every((key) => naturalKey(slug) > key)
  return [...undated.filter((doc) => !isLater(doc)), ...dated, ...undated.filter(isLater)]
}

function isContradiction({tier, verdict, nonOverridable}: Evidence): boolean {
  return tier === 1 && (verdict === 'red' || (nonOverridable && verdict === undefined))
}

/** The Tier 1 contradictions among one wire's docs, oldest first, that nothing has answered. */
export function standingHolds(docs: readonly Evidence[]): Evidence[] {
  const tierOne = docs.filter(({tier}) => tier === 1)
  const proofs = tierOne.flatMap((doc, at) => (doc.verdict === 'green' && doc.strategy === 'e' ? {doc, at} : []))
  return tierOne.filter(
    (hold, held) =>
      isContradiction(hold) &&
      // werk-equivalent(boundary): no doc is both a hold and a proof
      !proofs.findLast(({doc, at}) => (at > held || hold.supersededBy === doc.slug) && differs(hold, doc)),
  )
}

/** The plugin's evidence has no fingerprints, so there is no telling, and a later proof is taken at its word. */
function differs(hold: Evidence, proof: Evidence): boolean {
  if (hold.content === undefined && hold.claim === undefined) return true
  return (['content', 'claim'] as const).some((key) => hold[key] && proof[key] && hold[key] !== proof[key])
}

function statusOf(docs: readonly Evidence[], slugs: ReadonlySet<string>, today: string): WireStatus {
  const hold = standingHolds(docs).at(-1)
  if (hold !== undefined) return {status: 'red', head: hold, why: undefined, hold}

  let head = docs.at(-1)
  if (head === undefined) return NO_EVIDENCE // werk-equivalent: a wire is known by its docs, so it has one
  const unknown = (why: string): WireStatus => ({status: 'unknown', head, why, hold})
  const own = new Map(docs.map((doc) => [doc.slug, doc]))
  for (const seen = new Set([head]); head.supersededBy !== undefined; seen.add(head)) {
    if (!slugs.has(head.supersededBy)) return unknown(`is superseded by ${head.supersededBy}, which does not exist`)
    const next = own.get(head.supersededBy)
    // Another wire's evidence supersedes nothing.
    if (next === undefined) break
    if (seen.has(next)) return unknown('is in a cycle of superseded_by')
    head = next
  }

  const {validUntil, verdict} = head
  if (validUntil !== undefined) {
    if (!isDate(validUntil)) return unknown(`has valid_until "${validUntil}", which is no YYYY-MM-DD date`)
    if (today > validUntil) return unknown(`expired after ${validUntil}`)
  }
  if (verdict === undefined) return unknown('has no verdict of green, red or unknown')
  return {status: verdict, head, why: undefined, hold}
}
