import {join} from 'node:path'
import {runReportOf} from '../../engine/plan/report.ts'
import {repoOfRuns} from '../../engine/plan/runs.ts'
import {refuseDesign} from '../../engine/waves/choose.ts'
import {runPage} from '../../ui/report/run.ts'
import {runArg} from '../plan-args.ts'
import {ReportCommand} from '../report-command.ts'

export default class Report extends ReportCommand {
  static override summary = 'Write a run as one HTML page: who won and why, with diffs, output and cost'
  static override examples = ['werk plan report', 'werk plan report a3f1 --out run.html']
  static override args = {run: runArg}

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Report)
    const repo = repoOfRuns(process.cwd())
    refuseDesign(repo, args.run, 'report')
    const report = await runReportOf(repo, args.run)
    this.publish(report, runPage, flags.out ?? join(report.dir, 'report.html'))
  }
}
