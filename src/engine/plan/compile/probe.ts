import {describeReading} from '../../checks/finding.ts'
import type {Settings} from '../../config/settings.ts'
import {obstacleIn, probeBase} from '../../contest/measure.ts'
import {newLogDir} from '../../gate/receipts.ts'
import {temporaryStore} from '../../git/object-store.ts'
import type {Repo} from '../../git/repo.ts'
import {snapshot} from '../../git/snapshot.ts'
import type {Problem} from '../../problems.ts'
import {openPool} from '../../slots/pool.ts'
import {planOf} from '../workflow/plan.ts'
import type {Workflow} from '../workflow/workflow.ts'

/** What a shell exits with for bad syntax, a file that is not executable, and one that is not there. */
const DID_NOT_RUN = [2, 126, 127]

/** Runs a spec's checks on the working tree, in a slot. One that is merely red has run. */
export async function checksThatCannotRun(
  repo: Repo,
  settings: Settings,
  workflow: Workflow,
  signal: AbortSignal,
): Promise<Problem[]> {
  using store = temporaryStore(repo)
  const [base, pool] = await Promise.all([snapshot(store), openPool(store, settings)])
  const {task} = planOf(workflow)
  const probe = await probeBase({pool, task, logs: newLogDir(repo), signal, usersOwn: () => base}, 'probe', base)
  return probe.results
    .filter(
      (result) =>
        result.finding === 'timeout' ||
        DID_NOT_RUN.includes(result.exit) ||
        obstacleIn({...probe, results: [result]}, task),
    )
    .map((result) => ({
      rule: 'AP-CHECK-NOT-RAN',
      where: `problem.acceptance (${result.criterion})`,
      message: `"${result.command}" did not run: ${describeReading(result, result.exit)}. Its output is in ${result.log}`,
    }))
}
