import {whyBreakerTrips} from '../../contest/conclusion.ts'
import type {Candidate} from '../../contest/records.ts'
import {describeJob, type Rules, standingOf} from '../../contest/standing.ts'
import {count, someOf} from '../../words.ts'
import type {Run} from '../record/runs.ts'

/** Something that the result does not show, and what would settle it. */
export interface Doubt {
  readonly doubt: string
  readonly resolvesIf: string
}

export function doubtsOf({plan, state}: Run, rules: Rules): Doubt[] {
  const {criteria, hasReferee} = rules
  const {probe, candidates, pick} = state
  const doubts: Doubt[] = Object.values(state.outcomes).flatMap((outcome) => outcome.doubts)
  if (candidates.length === 0) return doubts
  if (probe?.results.every(({status}) => status === 'passed')) {
    doubts.push({
      doubt: `Every check passes without the change, so ${hasReferee ? 'only the referee can show' : 'nothing shows'} that it was made.`,
      resolvesIf: 'a check fails on the base, or you read the diff',
    })
  }
  const unchecked = criteria.filter(({checks}) => checks.length === 0).map(({id}) => id)
  if (!hasReferee && unchecked.length > 0) {
    doubts.push({
      doubt: `Nothing judges ${someOf(unchecked)}: there is no check and no referee.`,
      resolvesIf: 'you read the diff',
    })
  }
  const tripped = pick && whyBreakerTrips(candidates, plan.breaker)
  if (tripped)
    doubts.push({doubt: `The winner stands, but ${tripped}.`, resolvesIf: 'the scope is what the change needs'})

  for (const {id, measurement, gate} of candidates) {
    const flaky = [...(measurement?.repeat?.flaky ?? []), ...(gate?.flaky.map(({command}) => command) ?? [])]
    if (flaky.length === 0) continue
    doubts.push({
      doubt: `Flaky on ${id}, and counted neither way: ${someOf(flaky)}.`,
      resolvesIf: 'it gives one result for one tree',
    })
  }
  doubts.push(...candidates.flatMap((candidate) => leftOutOf(candidate, rules)))
  const winner = candidates.find(({id}) => id === pick?.winner)
  const rewritten = winner?.measurement?.rewritten?.paths
  if (rewritten !== undefined) {
    doubts.push({
      doubt: `What the checks write to ${someOf(rewritten)} does not land.`,
      resolvesIf: 'they change no tracked file, or only files in the scope and only once',
    })
  }
  const stillRed = winner?.gate?.stillRed ?? []
  if (stillRed.length > 0) {
    const doubt = `The gate is green neither on the base nor on the winner in its ${someOf(stillRed.map(describeJob))}.`
    doubts.push({doubt, resolvesIf: 'that passes, so that it can show a regression'})
  }
  for (const {id, mutants} of candidates) {
    if (mutants === undefined || !('unmeasured' in mutants)) continue
    doubts.push({doubt: `Mutation says nothing about ${id}: ${mutants.unmeasured}.`, resolvesIf: 'you read its tests'})
  }
  if (winner?.mutants !== undefined && 'survived' in winner.mutants && winner.mutants.survived > 0) {
    const {survived, total, places} = winner.mutants
    doubts.push({
      doubt: `No test notices ${survived} of the winner's ${count(total, 'mutant')}: ${someOf(places)}.`,
      resolvesIf: 'a test fails on each, as "werk gate mutate" shows after landing',
    })
  }
  if (pick !== undefined && state.comparison?.failure !== undefined) {
    doubts.push({
      doubt: `The accepted diffs were not compared side by side: ${state.comparison.failure}.`,
      resolvesIf: 'you read them',
    })
  }

  const missing = new Set(
    [probe, ...candidates.map(({measurement}) => measurement)].flatMap((each) => each?.missing ?? []),
  )
  if (pick === undefined && missing.size > 0) {
    doubts.push({
      doubt: `A check misses ${someOf([...missing])}, which your checkout has but git ignores, so no slot has it.`,
      resolvesIf: 'you name it in .worktreeinclude, or "setup" in werk.yaml makes it',
    })
  }
  return doubts
}

/** Most builders leave some build output, so that is named only where it may be why the candidate failed. */
function leftOutOf(candidate: Candidate, rules: Rules): Doubt[] {
  const {id, build} = candidate
  const {ignored = [], inSubmodules = []} = build?.leftOut ?? {}
  const doubts: Doubt[] = []
  if (inSubmodules.length > 0) {
    doubts.push({
      doubt: `${id} lacks its edits to ${someOf(inSubmodules)}: a candidate cannot change a submodule.`,
      resolvesIf: 'you plan that part of the change inside the submodule',
    })
  }
  if (ignored.length > 0 && standingOf(candidate, rules).outcome === 'rejected') {
    doubts.push({
      doubt: `${id} was measured without its new ${someOf(ignored)}: ignored files and build output are left out.`,
      resolvesIf: 'it does not need them, or git does not ignore them and the scope names them',
    })
  }
  return doubts
}
