import {describeReading} from '../checks/finding.ts'
import {clip, someOf} from '../words.ts'
import type {Build, Candidate, GateJob, Measurement, Result, Review, Stage} from './records.ts'
import type {Criterion} from './task.ts'

export interface Rules {
  readonly criteria: readonly Criterion[]
  readonly hasReferee: boolean
}

export type Outcome = 'accepted' | 'rejected' | 'unmeasured'

export interface Standing {
  readonly outcome: Outcome
  readonly reason?: string
  /** The step that has to be taken, or taken again, before it can be judged. */
  readonly due?: Stage
  /** It passed its checks, but only a person can accept it. */
  readonly needsPerson?: boolean
}

/** Where a candidate stands. This alone decides whether one may land. */
export function standingOf(candidate: Candidate, rules: Rules): Standing {
  const {build, measurement, review, gate, setback, mustBeat, held} = candidate
  const due = (stage: Stage, reason: string): Standing => ({
    outcome: 'unmeasured',
    due: stage,
    reason: setback?.reason ?? reason,
  })
  if (build === undefined) return due('build', 'not built yet')
  const unusable = whyUnusable(build, candidate.from)
  if (unusable !== undefined) return {outcome: 'rejected', reason: unusable}
  if (measurement === undefined) return due('measure', 'not measured yet')
  const measured = measuredStanding(measurement)
  if (measured !== undefined) return measured
  const [broken] = gate?.broken ?? []
  if (broken !== undefined) return {outcome: 'rejected', reason: `it breaks the gate's ${describeJob(broken)}`}
  if (rules.hasReferee) {
    if (review === undefined) return due('referee', 'not refereed yet')
    const refereed = refereedStanding(review, rules.criteria)
    if (refereed !== undefined) return refereed
  }

  const isBetter = (each: Criterion): boolean =>
    !!mustBeat?.includes(each.id) && stateOfCriterion(candidate, each) === 'met'
  if (mustBeat !== undefined && !rules.criteria.some(isBetter))
    return {outcome: 'rejected', reason: `it measures no better than the winner on ${someOf(mustBeat)}`}
  if (held !== undefined) return {outcome: 'unmeasured', reason: held, needsPerson: true}
  if (gate?.propped !== undefined) {
    const {job, paths, shortfall} = gate.propped
    const how = shortfall ? `exits 0, but ${shortfall}` : `passes only with its own changes to ${someOf(paths)}`
    const reason = `the gate's ${job.stage} stage ${how}`
    return {outcome: 'rejected', reason, needsPerson: true}
  }
  const {isShown = true, neverPassed} = measurement.repeat ?? {}
  if (isShown || (rules.hasReferee && !neverPassed)) return {outcome: 'accepted'}
  return {outcome: 'unmeasured', reason: 'only a flaky check shows the change', needsPerson: true}
}

/** Why a diff is not worth measuring, if it is not. */
export function whyUnusable(build: Build, from?: Candidate['from']): string | undefined {
  const {impossible, files, protectedTouched, outOfScope} = build
  if (impossible !== undefined) return `the builder says that it cannot be done: ${clip(impossible, 300)}`
  if (files === 0 || build.tree === from?.tree) return 'it changed nothing'
  if (protectedTouched.length > 0) return `it changed protected files: ${someOf(protectedTouched)}`
  if (outOfScope.length > 0) return `it changed files out of scope: ${someOf(outOfScope)}`
  return undefined
}

export function describeResult(result: Result): string {
  return `${result.criterion} ${result.status === 'failed' ? 'failed' : 'is unmeasured'} (${describeReading(result, result.exit)})`
}

export function describeJob({stage, folder, command, reason}: GateJob): string {
  return `${stage} stage${folder === '.' ? '' : ` in ${folder}`} (${command}${reason ? `: ${reason}` : ''})`
}

export type CriterionState = 'met' | 'unmet' | 'flaky' | 'unmeasured' | 'unjudged'

/** A failed check outweighs whatever a referee says. A referee can still find that a passing check proves too little. */
export function stateOfCriterion({measurement, review}: Candidate, {id, checks}: Criterion): CriterionState {
  const statuses = (measurement?.results ?? []).filter(({criterion}) => criterion === id).map(({status}) => status)
  const opinions = (review?.perCriterion ?? []).filter((row) => row.id === id).map(({met}) => met)
  const isFlaky = checks.some((check) => measurement?.repeat?.flaky.includes(check))
  if (isFlaky && !opinions.includes(false)) return 'flaky'
  if (statuses.includes('failed') || opinions.includes(false)) return 'unmet'
  if (checks.length === 0 && measurement !== undefined) return opinions.length > 0 ? 'met' : 'unjudged'
  return statuses.length > 0 && statuses.every((status) => status === 'passed') ? 'met' : 'unmeasured'
}

function measuredStanding({withBaseJudges, suspicion, repeat, ...measurement}: Measurement): Standing | undefined {
  const results = measurement.results.filter(({command}) => !repeat?.flaky.includes(command))
  const failed = results.filter(({status}) => status === 'failed')
  if (failed.length > 0) return {outcome: 'rejected', reason: [...new Set(failed.map(describeResult))].join(', ')}
  const again = withBaseJudges?.results ?? []
  const unmeasured = [...results, ...again].find(({status}) => status === 'unmeasured')
  if (unmeasured !== undefined) return {outcome: 'unmeasured', due: 'measure', reason: describeResult(unmeasured)}
  if (suspicion !== undefined) return {outcome: 'rejected', reason: suspicion.reason, needsPerson: true}
  if (again.every(({status}) => status === 'passed')) return undefined
  const reason = `it passes only with its own changes to ${someOf(withBaseJudges?.paths ?? [])}`
  return {outcome: 'rejected', reason, needsPerson: true}
}

function refereedStanding({verdict, perCriterion, note}: Review, criteria: readonly Criterion[]): Standing | undefined {
  const unmet = perCriterion.find(({met}) => !met)
  const remark = note ? `: ${clip(note, 300)}` : ''
  if (verdict === 'cannot_judge')
    return {outcome: 'unmeasured', reason: `the referee cannot judge it${remark}`, needsPerson: true}
  if (unmet !== undefined) {
    return {outcome: 'rejected', reason: `the referee finds ${unmet.id} not met: ${clip(unmet.evidence, 300)}`}
  }
  if (verdict === 'rejected') return {outcome: 'rejected', reason: `the referee rejected it${remark}`}
  if (verdict === 'accepted_different_approach') {
    return {
      outcome: 'unmeasured',
      reason: `the referee finds that it solves the task another way${remark}`,
      needsPerson: true,
    }
  }
  // Look for what was affirmed: a criterion that nothing checked and the referee passed over must not count as met.
  const affirmed = criteria.filter(({id}) => perCriterion.some((row) => row.id === id))
  const silent =
    affirmed.length === 0 ? criteria : criteria.filter((each) => each.checks.length === 0 && !affirmed.includes(each))
  if (silent.length === 0) return undefined
  return {
    outcome: 'unmeasured',
    reason: `the referee said nothing on ${someOf(silent.map(({id}) => id))}`,
    needsPerson: true,
  }
}
