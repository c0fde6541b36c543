import {undoRun} from '../../engine/plan/land/undo.ts'
import {lockRun, repoOfRuns} from '../../engine/plan/record/runs.ts'
import {reopenUndone} from '../../engine/roadmap/run/undone.ts'
import {refuseDesign} from '../../engine/waves/record/choose.ts'
import {renderUndone} from '../../ui/plan/land.ts'
import {runArg} from '../plan-args.ts'
import {WerkCommand} from '../werk-command.ts'

export default class Undo extends WerkCommand {
  static override summary = 'Take a landing back, and keep what you have changed since'
  static override description = 'A landed commit comes off the branch only while it is the newest and is not pushed.'
  static override examples = ['werk plan undo', 'werk plan undo ap-2027-01-02-a3f1']
  static override args = {run: runArg}

  async run(): Promise<void> {
    const {args} = await this.parse(Undo)
    const repo = repoOfRuns(process.cwd())
    refuseDesign(repo, args.run, 'undo')
    using run = lockRun(repo, args.run)
    this.report(await this.interruptible((signal) => undoRun(run, signal, reopenUndone)), renderUndone)
  }
}
