import * as z from 'zod'
import type {Setback, SetbackKind} from '../agents/role.ts'
import {clip, someOf} from '../words.ts'
import {type Pick, pick} from './pick.ts'
import type {Candidate} from './records.ts'
import {type Rules, standingOf, whyUnusable} from './standing.ts'

/** The share of measured candidates that must be usable: not empty, and in scope. */
export interface Breaker {
  readonly acceptNumerator: number
  readonly acceptDenominator: number
}

export const DEFAULT_BREAKER: Breaker = {acceptNumerator: 2, acceptDenominator: 3}

export const haltSchema = z.object({
  kind: z.enum([
    'interrupted',
    'usage-limit',
    'budget',
    'login',
    'environment',
    'contract',
    'no-winner',
    'needs-person',
    'pause',
    'script',
  ]),
  reason: z.string(),
  /** The end of the output that shows it, and the log that has the rest. */
  tail: z.string().optional(),
  log: z.string().optional(),
  /** The changes to tests that a person has to read. */
  changes: z.string().optional(),
  /** The candidate that a person has to read, or that a script failed on. */
  candidate: z.string().optional(),
  /** What the run pauses before. It does so once. */
  before: z.string().optional(),
  /** Where people are to build the candidates. */
  slots: z.array(z.object({id: z.string(), angle: z.string(), path: z.string(), brief: z.string()})).optional(),
})
export type Halt = z.infer<typeof haltSchema>

export type Conclusion = {readonly pick: Pick} | {readonly halt: Halt}

/** What a batch comes to. Only measured candidates count against the work. */
export function conclude(candidates: readonly Candidate[], rules: Rules, breaker: Breaker): Conclusion {
  const halt = (kind: Halt['kind'], reason: string): Conclusion => ({halt: {kind, reason}})
  const standings = candidates.map((candidate) => ({...candidate, ...standingOf(candidate, rules)}))
  const due = standings.filter((each) => each.due !== undefined)
  const interruption = interruptionOf(candidates, rules)
  if (interruption !== undefined) return {halt: interruption}

  const best = pick(candidates, rules)
  if (best !== undefined) return {pick: best}

  const budget = setBackBy('budget', candidates, rules)
  if (budget) return halt('budget', `No winner yet, and ${budget}.`)
  const login = setBackBy('login', candidates, rules)
  if (login) return halt('login', `ACQUISITION PROBLEM: ${login}`)
  const unjudged = due.filter((each) => each.due !== 'build')
  if (due.length === standings.length && unjudged.length === 0) {
    return halt('environment', `ACQUISITION PROBLEM: no candidate was built. Fix the environment: ${due[0]?.reason}`)
  }
  if (unjudged.length > 0) {
    return halt('environment', `ACQUISITION PROBLEM: ${idsOf(unjudged)} could not be judged: ${unjudged[0]?.reason}`)
  }
  const waiting = waitingForPerson(candidates, rules)
  if (waiting !== undefined) return {halt: waiting}

  const declined = standings.flatMap(({build}) => build?.impossible ?? [])
  if (declined.length === standings.length - due.length) {
    return halt(
      'contract',
      `CONTRACT PROBLEM: every builder says that it cannot be done: ${clip(declined[0] ?? '', 500)}`,
    )
  }
  const tripped = whyBreakerTrips(candidates, breaker)
  if (tripped !== undefined) return halt('contract', `CONTRACT PROBLEM: ${tripped}. Fix the statement or the scope.`)
  return {halt: {kind: 'no-winner', ...sharedFailure(candidates)}}
}

/** These two pass. Picking now would throw away the candidates that they cut off. */
export function interruptionOf(candidates: readonly Candidate[], rules: Rules): Halt | undefined {
  if (setBackBy('stopped', candidates, rules))
    return {kind: 'interrupted', reason: 'Interrupted. What was finished is kept.'}
  const limit = setBackBy('usage-limit', candidates, rules)
  return limit ? {kind: 'usage-limit', reason: `A usage limit was reached: ${limit}`} : undefined
}

/** Names the candidate that a person should read: the one that would win if it were not held, or else the first. */
export function waitingForPerson(candidates: readonly Candidate[], rules: Rules): Halt | undefined {
  const waiting = candidates.filter((each) => standingOf(each, rules).needsPerson)
  const released = waiting.map((each) => ({...each, held: undefined}))
  const best = pick(released, rules)?.winner
  const candidate = waiting.find(({id}) => id === best) ?? waiting[0]
  if (candidate === undefined) return undefined
  const reason = `Only a person can accept ${candidate.id}: ${standingOf(candidate, rules).reason}.`
  return {kind: 'needs-person', reason, candidate: candidate.id}
}

/** The halt for a step that had no fair try. `what` is what is missing, such as "the tests are not written". */
export function haltFor({kind, reason}: Setback, what: string): Halt {
  if (kind === 'usage-limit') return {kind, reason: `A usage limit was reached: ${reason}`}
  if (kind === 'budget') return {kind, reason: `No winner yet: ${what}, and ${reason}.`}
  return {kind: kind === 'login' ? kind : 'environment', reason: `ACQUISITION PROBLEM: ${what}: ${reason}`}
}

/** Judges the latest batch alone, or a good one would hide a bad one. */
export function whyBreakerTrips(candidates: readonly Candidate[], breaker: Breaker): string | undefined {
  const batch = Math.max(...candidates.map(({batch = 1}) => batch))
  const builds = candidates.filter((each) => (each.batch ?? 1) === batch && each.build && !each.mustBeat)
  const usable = builds.filter(({build, from}) => build && whyUnusable(build, from) === undefined).length
  if (usable * breaker.acceptDenominator >= builds.length * breaker.acceptNumerator) return undefined
  return `only ${usable} of ${builds.length} builders made a change within the scope`
}

/** A setback counts only while its step is still due. */
function setBackBy(kind: SetbackKind, candidates: readonly Candidate[], rules: Rules): string | undefined {
  return candidates.find((each) => each.setback?.kind === kind && standingOf(each, rules).due)?.setback?.reason
}

function sharedFailure(candidates: readonly Candidate[]): Omit<Halt, 'kind'> {
  const failures = candidates.flatMap(({measurement}) =>
    measurement ? [measurement.results.filter(({status}) => status === 'failed')] : [],
  )
  const shared = failures[0]?.find(({command}) =>
    failures.every((each) => each.some((other) => other.command === command)),
  )
  if (shared === undefined) return {reason: 'NO CANDIDATE ACCEPTED.'}
  const tests = (shared.failedTests ?? []).filter((name) =>
    failures.every((each) => each.some(({failedTests}) => failedTests?.includes(name))),
  )
  // Such a test may well be red for a reason of its own, and more candidates would then be paid for in vain.
  const advice =
    tests.length > 0
      ? ` All fail ${someOf(tests)}. If that is no part of the change, compile with a narrower --check.`
      : ''
  return {
    reason: `NO CANDIDATE ACCEPTED: each one measured fails ${shared.criterion}.${advice}`,
    tail: shared.tail,
    log: shared.log,
  }
}

function idsOf(candidates: readonly {readonly id: string}[]): string {
  return someOf(candidates.map(({id}) => id))
}
