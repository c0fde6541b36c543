import {statSync} from 'node:fs'
import {join} from 'node:path'
import {Args} from '@oclif/core'
import {findRepo} from '../../engine/git/repo.ts'
import {chosenSweep, sweepReportOf} from '../../engine/matrix/report.ts'
import {runReportOf} from '../../engine/plan/report.ts'
import {repoOfRuns, runDir, runIds} from '../../engine/plan/runs.ts'
import {matrixPage} from '../../ui/report/matrix.ts'
import {runPage} from '../../ui/report/run.ts'
import {ReportCommand} from '../report-command.ts'

const FILE = 'report.html'

export default class Report extends ReportCommand {
  static override summary = 'Write a run or a matrix as one HTML page'
  static override examples = ['werk plan report', 'werk plan report a3f1 --out run.html']
  static override args = {
    run: Args.string({
      description: 'Run id, its last part, or the folder of a matrix. Defaults to the newest',
      ignoreStdin: true,
    }),
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Report)
    const folder = process.cwd()
    // A matrix needs no repository.
    const home = findRepo(folder) && repoOfRuns(folder)
    const times = home ? runIds(home).map((id) => statSync(join(runDir(home, id), 'workflow.json')).mtimeMs) : []
    const sweep = chosenSweep(home?.root ?? folder, args.run, Math.max(0, ...times))
    if (sweep !== undefined) return this.publish(sweepReportOf(sweep), matrixPage, flags.out ?? join(sweep, FILE))

    const run = await runReportOf(repoOfRuns(folder), args.run)
    this.publish(run, runPage, flags.out ?? join(run.dir, FILE))
  }
}
