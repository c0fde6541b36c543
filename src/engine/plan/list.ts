import {WerkError} from '../errors.ts'
import type {Repo} from '../git/repo.ts'
import {viewOfPluginRun} from './plugin-view.ts'
import {findRunId, isBusy, isPluginRun, loadRun, runIds} from './runs.ts'
import {type RunView, viewOf} from './view.ts'

export type ListedRun =
  | Pick<RunView, 'runId' | 'state' | 'statement' | 'winner' | 'landed' | 'spent' | 'next'>
  | {readonly runId: string; readonly state: 'unreadable'; readonly problem: string}

/** How a run stands now. It takes no lock, so it can be asked while the run is going. */
export function statusOf(repo: Repo, typed?: string): RunView {
  const id = findRunId(repo, typed)
  if (isPluginRun(repo, id)) return viewOfPluginRun(repo, id)
  const run = loadRun(repo, id)
  return viewOf(run, run.state.status === 'running' && isBusy(run))
}

/** Newest first. One run that cannot be read hides no other. */
export function listRuns(repo: Repo): ListedRun[] {
  return runIds(repo).map((id) => {
    try {
      const {runId, state, statement, winner, landed, spent, next} = statusOf(repo, id)
      return {runId, state, statement, winner, landed, spent, next}
    } catch (error) {
      if (error instanceof WerkError) return {runId: id, state: 'unreadable', problem: error.message}
      throw error
    }
  })
}
