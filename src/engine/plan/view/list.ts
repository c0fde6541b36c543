import {WerkError} from '../../errors.ts'
import type {Repo} from '../../git/repo.ts'
import {findRunId, isBusy, isPluginRun, loadRun, runIds} from '../record/runs.ts'
import {viewOfPluginRun} from './plugin-view.ts'
import {type RunView, viewOf} from './view.ts'

export type ListedRun<State = RunView['state']> =
  | (Pick<RunView, 'runId' | 'statement' | 'winner' | 'landed' | 'spent' | 'next'> & {readonly state: State})
  | {readonly runId: string; readonly state: 'unreadable'; readonly problem: string}

/** How a run stands now. It takes no lock, so it can be asked while the run is going. */
export async function statusOf(repo: Repo, typed?: string): Promise<RunView> {
  const id = findRunId(repo, typed)
  if (isPluginRun(repo, id)) return viewOfPluginRun(repo, id)
  const run = loadRun(repo, id)
  const view = viewOf(run, run.state.status === 'running' && isBusy(run))
  const {opened, landing, underway} = run.state
  if (Object.keys(opened).length === 0 || landing !== undefined || underway !== undefined || isBusy(run)) return view
  const {editedCheckout} = await import('../record/amend.ts') // Most of the engine, which only an opened candidate needs.
  return (await editedCheckout(run)) === undefined ? view : {...view, next: `werk plan run ${run.id}`}
}

/** Newest first. One run that cannot be read hides no other. */
export function listRuns(repo: Repo): Promise<ListedRun[]> {
  const listed = runIds(repo).map(async (id): Promise<ListedRun> => {
    try {
      const {runId, state, statement, winner, landed, spent, next} = await statusOf(repo, id)
      return {runId, state, statement, winner, landed, spent, next}
    } catch (error) {
      if (error instanceof WerkError) return {runId: id, state: 'unreadable', problem: error.message}
      throw error
    }
  })
  return Promise.all(listed)
}
