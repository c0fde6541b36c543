import {repoOfRuns} from '../../engine/plan/record/runs.ts'
import {roadmapReportOf} from '../../engine/roadmap/view/report.ts'
import {roadmapPage} from '../../ui/report/roadmap.ts'
import {ReportCommand} from '../report-command.ts'

export default class Report extends ReportCommand {
  static override summary =
    'Write the roadmap as one HTML page: the tree, the board, and what changed since the proposal'
  static override examples = ['werk roadmap report', 'werk roadmap report --out roadmap.html']

  async run(): Promise<void> {
    const {flags} = await this.parse(Report)
    this.publish(roadmapReportOf(repoOfRuns(process.cwd())), roadmapPage, flags.out ?? this.usualFile('roadmap'))
  }
}
