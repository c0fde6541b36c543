import {findRepo} from '../../engine/git/repo.ts'
import {originsIn} from '../../engine/plan/beats/producers.ts'
import {beatsReportOf} from '../../engine/takt/report.ts'
import {beatsPage} from '../../ui/report/beats.ts'
import {ReportCommand} from '../report-command.ts'

export default class Report extends ReportCommand {
  static override summary = 'Write the beats as one HTML page: markers, what produces them, and the calls that wait'
  static override examples = ['werk takt report', 'werk takt report --out beats.html']

  async run(): Promise<void> {
    const {flags} = await this.parse(Report)
    const repo = findRepo(process.cwd())
    const report = beatsReportOf(process.cwd(), repo && originsIn(repo))
    this.publish(report, beatsPage, flags.out ?? this.usualFile('beats'))
  }
}
