import {listJobs} from '../../engine/jobs/jobs.ts'
import {renderJobs} from '../../ui/jobs.ts'
import {AttachedCommand} from '../werk-command.ts'

export default class List extends AttachedCommand {
  static override summary = 'List the jobs of this checkout, newest first'
  static override description = 'A job is kept for 7 days after it ends.'
  static override examples = ['werk job list']

  async run(): Promise<void> {
    await this.parse(List)
    this.report({jobs: listJobs(process.cwd())}, renderJobs)
  }
}
