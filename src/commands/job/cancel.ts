import {EXIT} from '../../engine/errors.ts'
import {findJob} from '../../engine/jobs/jobs.ts'
import {cancelJob} from '../../engine/jobs/watch.ts'
import {renderCancelled} from '../../ui/jobs.ts'
import {AttachedCommand} from '../werk-command.ts'
import {jobArg} from './args.ts'

export default class Cancel extends AttachedCommand {
  static override summary = 'Stop a job as Ctrl-C would, and wait until it has stopped'
  static override description =
    'Its agents and checks are stopped, and what is finished is kept. A job that takes over 30 seconds to stop is killed.'
  static override examples = ['werk job cancel', 'werk job cancel 3']
  static override args = {job: jobArg}

  async run(): Promise<void> {
    const {args} = await this.parse(Cancel)
    const watched = await cancelJob(findJob(process.cwd(), args.job))
    this.report(watched, renderCancelled, watched.job.state === 'running' ? EXIT.running : EXIT.done)
  }
}
