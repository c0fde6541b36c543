import {Args} from '@oclif/core'
import {openCandidate} from '../../engine/plan/record/amend.ts'
import {lockRun, repoOfRuns} from '../../engine/plan/record/runs.ts'
import {refuseDesign} from '../../engine/waves/record/choose.ts'
import {renderOpened} from '../../ui/plan/land.ts'
import {runArg} from '../plan-args.ts'
import {WerkCommand} from '../werk-command.ts'

export default class Open extends WerkCommand {
  static override summary = 'Get a checkout of a near miss, to amend it by hand'
  static override description = '"plan run" and "plan land" pick up your edits there, and measure the candidate again.'
  static override examples = ['werk plan open c2', 'werk plan open c2 ap-2027-01-02-a3f1']
  static override args = {
    candidate: Args.string({description: 'Candidate id, such as c2', required: true, ignoreStdin: true}),
    run: runArg,
  }

  async run(): Promise<void> {
    const {args} = await this.parse(Open)
    const repo = repoOfRuns(process.cwd())
    refuseDesign(repo, args.run, 'open')
    using run = lockRun(repo, args.run)
    this.report(await this.interruptible((signal) => openCandidate(run, args.candidate, signal)), renderOpened)
  }
}
