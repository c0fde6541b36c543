import {existsSync, readFileSync} from 'node:fs'
import {footholdOf} from '../../contest/foothold.ts'
import {pick} from '../../contest/pick.ts'
import type {Build, Candidate} from '../../contest/records.ts'
import {EXIT, WerkError} from '../../errors.ts'
import {patchFile, recordName} from './record.ts'
import type {Run} from './runs.ts'
import {rulesOf} from './terms.ts'

export type Built = Candidate & {readonly build: Build}

/** The candidate of that id, which must have been built. */
export function builtCandidate(run: Run, typed: string): Built {
  const candidate = findCandidate(run, typed)
  const {id, build, setback} = candidate
  if (build !== undefined) return {...candidate, build}
  throw new WerkError(`${id} is unmeasured: it was never built`, {
    code: 'not-built',
    reason: setback?.reason,
    hint: `To see how the run stands, run: werk plan status ${run.id}`,
    exit: EXIT.unmeasured,
  })
}

/** Those of the contests that are over too. */
export function allCandidates({state}: Run): Candidate[] {
  return [...state.earlier, state].flatMap(({candidates}) => candidates)
}

export function findCandidate(run: Run, typed: string): Candidate {
  const {id} = run
  const candidate = allCandidates(run).find((each) => each.id === typed.toLowerCase())
  if (candidate !== undefined) return candidate
  const ids = allCandidates(run).map((each) => each.id)
  throw new WerkError(`Run ${id} has no candidate "${typed}"`, {
    code: 'no-candidate',
    hint:
      ids.length > 0 ? `Its candidates are ${ids.join(', ')}.` : `To build its candidates, run: werk plan run ${id}`,
  })
}

/** A built candidate that can still win. */
export function contender(run: Run, typed: string): Built {
  const candidate = builtCandidate(run, typed)
  if (run.state.candidates.some(({id}) => id === candidate.id)) return candidate
  throw new WerkError(`${candidate.id} is from the phase "${candidate.phase}", which is over`, {
    code: 'candidate-superseded',
    hint: `To see the candidates that can land, run: werk plan status ${run.id}`,
    exit: EXIT.refused,
  })
}

/** The winner so far or, if there is none, the one that later phases can build on. */
export function leaderOf(run: Run): Built | undefined {
  const {candidates, probe} = run.state
  const id = pick(candidates, rulesOf(run))?.winner ?? (probe && footholdOf(candidates, rulesOf(run), probe)?.id)
  return id === undefined ? undefined : builtCandidate(run, id)
}

export interface CandidateDiff {
  readonly runId: string
  readonly candidate: string
  readonly file: string
  readonly patch: Buffer
}

/** All that would land with a candidate. By default that is the one that landed, or else the winner. */
export function diffOf(run: Run, typed = run.state.landing?.candidate ?? run.state.pick?.winner): CandidateDiff {
  if (typed === undefined) {
    const [built] = run.state.candidates.filter(({build}) => build !== undefined)
    const hint = built
      ? `Name a candidate: werk plan diff ${run.id} --candidate ${built.id}`
      : `Run it first: werk plan run ${run.id}`
    throw new WerkError(`Run ${run.id} has no winner to show`, {code: 'no-winner', hint, exit: EXIT.refused})
  }
  const candidate = builtCandidate(run, typed)
  const file = patchFile(run, recordName(candidate))
  if (!existsSync(file))
    throw new WerkError(`${file} is missing`, {code: 'damaged-record', hint: 'Restore it from a backup.'})
  return {runId: run.id, candidate: candidate.id, file, patch: readFileSync(file)}
}
