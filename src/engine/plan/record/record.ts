// The files and events by which the arbeitsplan plugin knows a candidate, written from werk's own state.
import {existsSync, readFileSync, statSync} from 'node:fs'
import {join} from 'node:path'
import type {Candidate, Result, Stage} from '../../contest/records.ts'
import {whyUnusable} from '../../contest/standing.ts'
import type {ObjectStore} from '../../git/object-store.ts'
import {exactPatch} from '../../git/patch.ts'
import {changesBetween, type Revision} from '../../git/trees.ts'
import {writeAtomically, writeOnce} from '../../store/files.ts'
import {recordJson} from '../../store/python-json.ts'
import type {Step} from '../workflow/plan.ts'
import {journal, phaseId} from './journal.ts'
import type {Run} from './runs.ts'

const LARGEST_INLINE_DIFF = 4 * 1024 * 1024
const RESULT_STATUS = {passed: 'accepted', failed: 'refuted', unmeasured: 'unmeasured'} as const
const VERDICT_STATUS = {
  accepted: 'accepted',
  accepted_different_approach: 'refuted',
  rejected: 'refuted',
  cannot_judge: 'doubt',
} as const

/** The name of a candidate's files. An amendment has its own, since each is written once. */
export function recordName({id, build}: Pick<Candidate, 'id' | 'build'>): string {
  return build?.amendedFrom === undefined ? id : `${id}.amended-${(build.handedIn ?? build.tree).slice(0, 8)}`
}

/** A phase's id may hold any character. */
export function phaseFileName(id: string): string {
  return encodeURIComponent(id).replaceAll('.', '%2E')
}

export function patchFile(run: Run, name: string): string {
  return join(run.dir, 'candidates', `${name}.patch`)
}

/** Saves all that would land with a tree, the tests written for the run included. */
export async function savePatch(run: Run, store: ObjectStore, name: string, tree: string): Promise<void> {
  writeAtomically(patchFile(run, name), await exactPatch(store, baseOf(run).tree, tree))
}

export function baseOf({id, state}: Run): NonNullable<Run['state']['base']> {
  if (state.base === undefined) throw new Error(`Run ${id} has no base yet`)
  return state.base
}

/** The tree that every candidate's diff is judged against: the base, with any tests that were written for the run. */
export function startOf(run: Run): Revision {
  return run.state.fixture ?? baseOf(run)
}

/** Notes in the journal how a candidate's step ended. */
export function recordStep(run: Run, candidate: Candidate, stage: Stage): void {
  const {id, angle, agent, build, measurement, review, setback} = candidate
  const step = stage === 'referee' ? 'referee' : 'build'
  const event = {
    span: `invoke_agent ${stage === 'referee' ? 'referee' : agent}`,
    node: `${(step === 'build' && candidate.phase) || phaseId(run, step)}:${id}`,
    step,
  } as const

  if (setback !== undefined) journal(run, {...event, status: 'unmeasured', detail: {...setback}})
  else if (stage === 'build' && build !== undefined) {
    const reason = whyUnusable(build, candidate.from)
    const detail = {angle, commit: build.commit, files: build.files, outOfScopeWrites: build.outOfScope, reason}
    journal(run, {...event, status: reason === undefined ? 'proposed' : 'refuted', detail})
  } else if (stage === 'measure' && measurement !== undefined) {
    recordResults(run, 'build', measurement.results, {candidate: id, tree: build?.tree})
    recordResults(run, 'build', measurement.withBaseJudges?.results ?? [], {withBaseTestsOf: id})
  } else if (review !== undefined) {
    const phase = phaseId(run, 'referee')
    const verdict = recordJson({candidateId: id, ...review, phase})
    for (const folder of ['', phaseFileName(phase)]) {
      writeOnce(join(run.dir, 'referee', folder, `${recordName(candidate)}.json`), verdict)
    }
    const unmet = review.perCriterion.filter(({met}) => !met).map((row) => row.id)
    const resolves_if = review.verdict === 'cannot_judge' ? 'a person reads the diff' : undefined
    journal(run, {
      ...event,
      status: VERDICT_STATUS[review.verdict],
      detail: {verdict: review.verdict, unmet, resolves_if},
    })
  }
}

export function recordResults(
  run: Run,
  step: Step,
  results: readonly Result[],
  about: Readonly<Record<string, unknown>>,
): void {
  for (const {criterion: id, status, command, exit, stdoutSha256, finding} of results) {
    const detail = {id, command, exit, stdoutSha256, finding, ...about}
    journal(run, {span: `execute_tool ${id}`, node: id, status: RESULT_STATUS[status], step, detail})
  }
}

/** Writes candidates/<id>.json. It is written once, so call this only when the candidate will not be tried again. */
export async function recordCandidate(run: Run, store: ObjectStore, candidate: Candidate): Promise<void> {
  const {id, angle, agent, build, measurement, setback} = candidate
  const name = recordName(candidate)
  const file = join(run.dir, 'candidates', `${name}.json`)
  if (existsSync(file)) return
  const patch = patchFile(run, name)
  const isInline = build !== undefined && existsSync(patch) && statSync(patch).size <= LARGEST_INLINE_DIFF
  const changes = build === undefined ? [] : await changesBetween(store, baseOf(run).tree, build.tree)
  const record = {
    candidateId: id,
    angle,
    measured: build !== undefined && !measurement?.results.some(({status}) => status === 'unmeasured'),
    diff: isInline ? readFileSync(patch, 'utf8') : null,
    diffSource: 'tree',
    filesTouched: changes.map(({path}) => path),
    checks: (measurement?.results ?? []).map(({criterion, command, exit}) => ({id: criterion, command, exit})),
    outOfScopeWrites: [...new Set([...(build?.outOfScope ?? []), ...(build?.protectedTouched ?? [])])],
    rationale: build?.rationale ?? setback?.reason,
    phase: candidate.phase ?? phaseId(run, 'build'),
    agent,
    commit: build?.commit,
    tree: build?.tree,
  }
  writeOnce(file, recordJson(record))
}
