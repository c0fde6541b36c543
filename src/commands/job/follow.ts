import {findJob} from '../../engine/jobs/jobs.ts'
import {exitOfJob, watchJob} from '../../engine/jobs/watch.ts'
import {describeEnding, relay} from '../../ui/jobs.ts'
import {AttachedCommand} from '../werk-command.ts'
import {jobArg, secondsFlag} from './args.ts'

export default class Follow extends AttachedCommand {
  static override summary = "Print all of a job's output as it comes, and exit with the job's exit code"
  static override description = 'Ctrl-C ends the following, and the job goes on.'
  static override examples = ['werk job follow', 'werk job follow 3 --seconds 0']
  static override args = {job: jobArg}
  static override flags = {seconds: secondsFlag}

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Follow)
    const json = this.jsonEnabled()
    const watched = await watchJob(findJob(process.cwd(), args.job), {
      seconds: flags.seconds,
      onOutput: (text, stream) => (json && stream === 'stdout' ? undefined : relay(text, stream)),
    })
    const ending = describeEnding(watched.job)
    if (json) this.report(watched, String)
    else if (ending !== undefined) this.narrate(ending)
    process.exitCode = exitOfJob(watched.job)
  }
}
