import {boardReportOf} from '../../engine/andon/board/report.ts'
import {openAndon} from '../../engine/andon/record/open.ts'
import {andonPage} from '../../ui/report/andon.ts'
import {ReportCommand} from '../report-command.ts'

export default class Report extends ReportCommand {
  static override summary = 'Write the board as one HTML page: the stream, its evidence and its gaps'
  static override description = 'It changes nothing in the ledger, and exits 0 even when the line is stopped.'
  static override examples = ['werk andon report', 'werk andon report --out board.html']

  async run(): Promise<void> {
    const {flags} = await this.parse(Report)
    this.publish(await boardReportOf(openAndon(process.cwd())), andonPage, flags.out ?? this.usualFile('andon'))
  }
}
