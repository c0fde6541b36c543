// The rules for how a phase stands to those before it.
import type {Fault} from '../../problems.ts'
import {isFanOut} from '../workflow/workflow.ts'
import type {Draft, DraftPhase} from './draft.ts'

export function* orderFaults(phase: DraftPhase, draft: Draft): Generator<Fault> {
  const earlier = before(phase, draft)
  for (const marker of phase.requires ?? []) {
    // The plugin lets a phase require its own marker, which orders nothing.
    if (marker !== phase.marker && !earlier.some((each) => each.marker === marker))
      yield {message: `it requires "${marker}", which no earlier phase produces`}
  }
  if (phase.kind === 'referee-fixture' && earlier.some(isFanOut)) yield {message: 'it must come before every fan-out'}
  if (phase.base === undefined) return
  const message = whyNoBase(phase, earlier)
  if (message !== undefined) yield {rule: 'AP-BASE-INVALID', message}
  if (phase.kind === 'fanout-redundant' && draft.backend?.kind === 'workflow')
    yield {rule: 'AP-BASE-BACKEND', message: 'under the workflow backend a phase has no base'}
}

/** A phase that waits for other builders, and yet does not start from their work, is rarely what was meant. */
export function* siblingFaults(phase: DraftPhase, draft: Draft): Generator<Fault> {
  if (phase.kind !== 'fanout-redundant') return
  const earlier = before(phase, draft)
  const bases = new Set([phase.base])
  for (const {id, base} of earlier.toReversed()) if (bases.has(id)) bases.add(base)
  for (const {id, kind} of required(phase, earlier, ({writes}) => writes !== 'shared')) {
    if (kind !== 'fanout-redundant' || bases.has(id)) continue
    const message = `it waits for "${id}" but does not start from its winner, so the two compete. To build on it, add "base": "${id}"`
    yield {rule: 'AP-SIBLING-INVISIBLE', message}
  }
}

function whyNoBase(phase: DraftPhase, earlier: readonly DraftPhase[]): string | undefined {
  if (phase.kind !== 'fanout-redundant') return 'only a fanout-redundant phase has a base'
  const base = earlier.find(({id, kind}) => id === phase.base && kind === 'fanout-redundant')
  if (base === undefined) return `its base "${phase.base}" is no earlier fanout-redundant phase`
  const judges = ({kind, requires}: DraftPhase): boolean =>
    kind === 'fanout-blind' && !!requires?.includes(base.marker ?? '')
  if (!earlier.some(judges)) return `no fanout-blind phase before it judges its base "${base.id}"`
  return required(phase, earlier).some(judges)
    ? undefined
    : `it must require the phase that judges its base "${base.id}"`
}

function before(phase: DraftPhase, {phases = []}: Draft): DraftPhase[] {
  return phases.slice(0, phases.indexOf(phase))
}

/** The phases that one requires, directly or through those that `leadsOn` lets the search go past. */
function required(
  phase: DraftPhase,
  earlier: readonly DraftPhase[],
  leadsOn = (_: DraftPhase): boolean => true,
): DraftPhase[] {
  const markers = new Set(phase.requires)
  return earlier.toReversed().filter((each) => {
    if (!markers.has(each.marker ?? '')) return false
    if (leadsOn(each)) for (const marker of each.requires ?? []) markers.add(marker)
    return true
  })
}
