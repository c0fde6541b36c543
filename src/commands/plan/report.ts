import {join} from 'node:path'
import {Args, Errors, Flags} from '@oclif/core'
import {findRepo} from '../../engine/git/repo.ts'
import {chosenSweep, sweepReportOf} from '../../engine/matrix/report.ts'
import {repoOfRuns, runDir, runIds} from '../../engine/plan/record/runs.ts'
import {runReportOf} from '../../engine/plan/view/report.ts'
import {chosenDesign} from '../../engine/waves/record/choose.ts'
import {compiledAt, designIds} from '../../engine/waves/record/folder.ts'
import {designReportOf, draftReportOf} from '../../engine/waves/view/report.ts'
import {designPage} from '../../ui/report/design.ts'
import {matrixPage} from '../../ui/report/matrix.ts'
import {runPage} from '../../ui/report/run.ts'
import {ReportCommand} from '../report-command.ts'

const FILE = 'report.html'

export default class Report extends ReportCommand {
  static override summary = 'Write a run, a design or a matrix as one HTML page'
  static override examples = [
    'werk plan report',
    'werk plan report a3f1 --out run.html',
    'werk plan report --spec design.json',
  ]
  static override args = {
    run: Args.string({
      description: 'Run id, its last part, or the folder of a matrix. Defaults to the newest',
      ignoreStdin: true,
    }),
  }
  static override flags = {
    ...ReportCommand.flags,
    spec: Flags.string({summary: 'Draw this design.json instead, even if it is rejected', helpValue: 'FILE'}),
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Report)
    const folder = process.cwd()
    if (flags.spec !== undefined) {
      if (args.run !== undefined) throw new Errors.CLIError('Name a run or give --spec, not both')
      const draft = await draftReportOf(repoOfRuns(folder), flags.spec)
      return this.publish(draft, designPage, flags.out ?? this.usualFile('design'))
    }

    // A matrix needs no repository.
    const home = findRepo(folder) && repoOfRuns(folder)
    const times = home ? [...runIds(home), ...designIds(home)].map((id) => compiledAt(home, id)) : []
    const sweep = chosenSweep(home?.root ?? folder, args.run, Math.max(0, ...times))
    if (sweep !== undefined) return this.publish(sweepReportOf(sweep), matrixPage, flags.out ?? join(sweep, FILE))

    const repo = repoOfRuns(folder)
    const id = chosenDesign(repo, args.run)
    if (id !== undefined)
      return this.publish(await designReportOf(repo, id), designPage, flags.out ?? join(runDir(repo, id), FILE))
    const run = await runReportOf(repo, args.run)
    this.publish(run, runPage, flags.out ?? join(run.dir, FILE))
  }
}
