import {Flags} from '@oclif/core'
import {landRun} from '../../engine/plan/land/land.ts'
import {lockRun, repoOfRuns} from '../../engine/plan/record/runs.ts'
import {refuseDesign} from '../../engine/waves/record/choose.ts'
import {renderLanded} from '../../ui/plan/land.ts'
import {plainLines} from '../../ui/plan/progress.ts'
import {runAndCandidate, runArg} from '../plan-args.ts'
import {WerkCommand} from '../werk-command.ts'

export default class Land extends WerkCommand {
  static override summary = 'Apply one measured, accepted diff to your working tree'
  static override description =
    'If your checkout has changed since the run began, the combination is measured first. On a conflict or a failure ' +
    'nothing changes. Your staged, unstaged, untracked and stashed work stays as it is.'
  static override examples = ['werk plan land', 'werk plan land --commit', 'werk plan land --candidate c2']
  static override args = {run: runArg}
  static override flags = {
    candidate: Flags.string({summary: 'An accepted candidate other than the winner', helpValue: 'ID'}),
    commit: Flags.boolean({summary: 'Commit that diff, and nothing else'}),
    vouch: Flags.boolean({summary: 'Accept a candidate that passed its checks but needs a person to read it'}),
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Land)
    const typed = runAndCandidate(args, flags.candidate)
    const repo = repoOfRuns(process.cwd())
    refuseDesign(repo, typed.run, 'land')
    using run = lockRun(repo, typed.run)
    const request = {
      candidate: typed.candidate,
      commit: flags.commit,
      vouch: flags.vouch,
      onProgress: plainLines().show,
    }
    this.report(await this.interruptible((signal) => landRun(run, {...request, signal})), renderLanded)
  }
}
