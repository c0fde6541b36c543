// A run with all that its verdicts rest on: diffs, output and times.
import {existsSync, readFileSync} from 'node:fs'
import {join, relative} from 'node:path'
import type {Result, Step} from '../../contest/records.ts'
import {type FileDiff, fileDiffsOf} from '../../git/file-diffs.ts'
import type {Repo} from '../../git/repo.ts'
import {learnSecretsIn} from '../../secrets.ts'
import {includedFiles} from '../../slots/included-files.ts'
import {findCandidate} from '../record/candidates.ts'
import {recordedCandidates} from '../record/plugin-record.ts'
import {patchFile, recordName} from '../record/record.ts'
import {isPluginRun, loadRun, type Run} from '../record/runs.ts'
import {statusOf} from './list.ts'
import {type CandidateView, type RunView, viewOf} from './view.ts'

/** `log` is from the run's folder. */
export type CheckReport = Pick<Result, 'criterion' | 'command' | 'status' | 'exit' | 'ms' | 'log' | 'tail'>

export interface CandidateReport extends CandidateView {
  readonly checks: readonly CheckReport[]
  readonly files: readonly FileDiff[]
  readonly steps: readonly Step[]
  readonly rationale?: string | undefined
}

export interface RunReport extends RunView {
  /** The checks on the tree that the candidates started from. */
  readonly base: readonly CheckReport[]
  readonly candidates: readonly CandidateReport[]
  readonly earlier: readonly CandidateReport[]
}

export async function runReportOf(repo: Repo, typed?: string): Promise<RunReport> {
  const [view, included] = await Promise.all([statusOf(repo, typed), includedFiles(repo)])
  // Builders could read these, and a patch is saved exactly as it was written.
  learnSecretsIn(included.map((path) => join(repo.root, path)))
  if (isPluginRun(repo, view.runId)) return reportOfPluginRun(view)
  const run = loadRun(repo, view.runId)
  // A run that is going may have moved on since, and the rows have to agree with their details.
  const now = view.state === 'running' ? viewOf(run, true) : view
  return {
    ...now,
    base: checksOf(run, run.state.probe?.results),
    candidates: now.candidates.map((each) => candidateReport(run, each)),
    earlier: now.earlier.map((each) => candidateReport(run, each)),
  }
}

function candidateReport(run: Run, view: CandidateView): CandidateReport {
  const candidate = findCandidate(run, view.id)
  const patch = patchFile(run, recordName(candidate))
  return {
    ...view,
    checks: checksOf(run, candidate.measurement?.results),
    files: candidate.build && existsSync(patch) ? fileDiffsOf(readFileSync(patch, 'utf8')) : [],
    steps: candidate.steps ?? [],
    rationale: candidate.build?.rationale,
  }
}

function checksOf({dir}: Run, results: readonly Result[] = []): CheckReport[] {
  return results.map(({criterion, command, status, exit, ms, log, tail}) => {
    return {criterion, command, status, exit, ms, log: relative(dir, log), tail}
  })
}

/** The plugin keeps diffs, but neither output nor times. */
function reportOfPluginRun(view: RunView): RunReport {
  const recorded = recordedCandidates(view.dir)
  const candidates = view.candidates.map((each, at) => {
    return {...each, checks: [], files: fileDiffsOf(recorded[at]?.diff ?? ''), steps: []}
  })
  return {...view, base: [], candidates, earlier: []}
}
