// A workflow's phases, as the legs that werk runs one after another.
import type {Phase} from './workflow.ts'

/** Candidates are built, measured and judged. A single writer is a contest of one. */
export interface ContestLeg {
  readonly kind: 'contest'
  readonly phase: Phase
  /** The blind phase straight after it. Each candidate goes on to its referee without waiting for the others. */
  readonly referee: Phase | undefined
  /** The contest whose best candidate these start from. Contests in a row that start from the same one compete. */
  readonly on: string | undefined
}

interface OtherLeg {
  /** A `selection` keeps the best candidate as it is. A `hearing` is a blind phase that does not follow its builders. */
  readonly kind: 'fixture' | 'survey' | 'script' | 'counsel' | 'hearing' | 'synthesis' | 'selection'
  readonly phase: Phase
}

export type Leg = ContestLeg | OtherLeg

const LEG_OF_KIND = {
  'referee-fixture': 'fixture',
  'fanout-readonly': 'survey',
  'fanout-blind': 'hearing',
  'fanout-redundant': 'contest',
  script: 'script',
} as const

export function courseOf(phases: readonly Phase[]): Leg[] {
  const legs: Leg[] = []
  let latest: string | undefined
  // werk leaves the checkout alone until `plan land`. A phase that writes the shared tree moves this instead.
  let shared: string | undefined
  for (const [at, phase] of phases.entries()) {
    if (legs.some((leg) => leg.kind === 'contest' && leg.referee === phase)) continue
    const kind = kindOf(phase, latest !== undefined)
    if (kind === 'contest') {
      const next = phases[at + 1]
      const referee = next?.kind === 'fanout-blind' && next.mode === 'auto' ? next : undefined
      legs.push({kind, phase, referee, on: phase.kind === 'single-writer' ? latest : (phase.base ?? shared)})
      latest = phase.id
    } else if (kind === 'fixture' && latest !== undefined) {
      // Every candidate is judged against one tree, so that has to hold the tests before anything is built.
      legs.splice(
        legs.findIndex((leg) => leg.kind === 'contest'),
        0,
        {kind, phase},
      )
    } else legs.push({kind, phase})
    if (phase.writes === 'shared') shared = latest
  }
  return legs
}

export function contestsOf(legs: readonly Leg[]): ContestLeg[] {
  return legs.filter((leg) => leg.kind === 'contest')
}

export function anglesOf({phase}: ContestLeg): string[] {
  return phase.kind === 'single-writer' ? [`the "${phase.id}" phase, as its only writer`] : (phase.angles ?? [])
}

function kindOf({kind, writes, pattern, borrowGate}: Phase, hasCandidates: boolean): Leg['kind'] {
  if (kind !== 'single-writer') return LEG_OF_KIND[kind]
  if (writes === 'none') return 'counsel'
  if (pattern !== 'select-then-synthesize' || !hasCandidates) return 'contest'
  return borrowGate === undefined ? 'selection' : 'synthesis'
}
