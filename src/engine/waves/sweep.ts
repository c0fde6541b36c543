import {WerkError} from '../errors.ts'
import type {Repo} from '../git/repo.ts'
import {runDir, takeRunLock} from '../plan/record/runs.ts'
import type {OtherRun} from '../plan/sweep.ts'
import {designIds} from './record/folder.ts'
import {loadDesign} from './record/runs.ts'
import {viewOf} from './view/view.ts'

/** Each design's run for `plan sweep`. One is locked for as long as it is the current item. */
export function* designsToSweep(repo: Repo): Generator<OtherRun> {
  for (const id of designIds(repo)) {
    using held = new DisposableStack()
    let whyKept: string | undefined
    try {
      held.use(takeRunLock(repo, id))
      const {state} = viewOf(loadDesign(repo, id), false)
      if (state !== 'done') whyKept = `it is not finished (${state})`
    } catch (error) {
      if (!(error instanceof WerkError)) throw error
      whyKept = error.message
    }
    yield {id, repo, dir: runDir(repo, id), whyKept}
  }
}
