import {existsSync, readFileSync} from 'node:fs'
import type {Build, Candidate} from '../contest/records.ts'
import {EXIT, WerkError} from '../errors.ts'
import {patchFile, recordName} from './record.ts'
import type {Run} from './runs.ts'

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

export function findCandidate({id, state}: Run, typed: string): Candidate {
  const candidate = state.candidates.find((each) => each.id === typed.toLowerCase())
  if (candidate !== undefined) return candidate
  const ids = state.candidates.map((each) => each.id)
  throw new WerkError(`Run ${id} has no candidate "${typed}"`, {
    code: 'no-candidate',
    hint:
      ids.length > 0 ? `Its candidates are ${ids.join(', ')}.` : `To build its candidates, run: werk plan run ${id}`,
  })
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
