import type {Candidate, Probe} from './records.ts'
import {type Rules, stateOfCriterion, whyUnusable} from './standing.ts'

/**
 * When nobody meets every criterion yet, the candidate that later work can best build on: it fails only checks that
 * the base fails too, and meets the most criteria. It can never land as it is.
 */
export function footholdOf(candidates: readonly Candidate[], {criteria}: Rules, probe: Probe): Candidate | undefined {
  const wasGreen = new Set(probe.results.filter(({status}) => status === 'passed').map(({command}) => command))
  const isSound = ({build, from, measurement}: Candidate): boolean => {
    const open = measurement?.results.filter(({status}) => status !== 'passed') ?? []
    const isUsable = build !== undefined && whyUnusable(build, from) === undefined
    return isUsable && open.length > 0 && !open.some(({command}) => wasGreen.has(command))
  }
  const met = (candidate: Candidate): number =>
    criteria.filter((each) => stateOfCriterion(candidate, each) === 'met').length
  const size = ({build}: Candidate): number => (build?.added ?? 0) + (build?.removed ?? 0)
  return candidates.filter(isSound).toSorted((a, b) => met(b) - met(a) || size(a) - size(b))[0]
}
