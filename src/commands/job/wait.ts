import {findJob} from '../../engine/jobs/jobs.ts'
import {exitOfJob, watchJob} from '../../engine/jobs/watch.ts'
import {describeEnding, relay} from '../../ui/jobs.ts'
import {jsonText} from '../../ui/text.ts'
import {AttachedCommand} from '../werk-command.ts'
import {jobArg, secondsFlag} from './args.ts'

export default class Wait extends AttachedCommand {
  static override summary = "Wait for a job, print its result, and exit with the job's exit code"
  static override description =
    'The last 20 lines of its progress go to stderr. If this command is stopped, the job goes on.'
  static override examples = ['werk job wait', 'werk job wait 3 --seconds 100']
  static override args = {job: jobArg}
  static override flags = {seconds: secondsFlag}

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Wait)
    const watched = await watchJob(findJob(process.cwd(), args.job), {seconds: flags.seconds})
    const {job, progress, result} = watched
    if (this.jsonEnabled()) this.report(watched, String)
    else {
      if (progress !== '') this.narrate(progress)
      if (result !== null) relay(typeof result === 'string' ? result : `${jsonText(result)}\n`, 'stdout')
      const ending = describeEnding(job)
      if (ending !== undefined) this.narrate(ending)
    }
    process.exitCode = exitOfJob(job)
  }
}
