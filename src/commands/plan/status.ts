import {repoOfRuns} from '../../engine/plan/record/runs.ts'
import {statusOf} from '../../engine/plan/view/list.ts'
import {chosenDesign} from '../../engine/waves/record/choose.ts'
import {renderRun} from '../../ui/plan/run.ts'
import {renderDesignRun} from '../../ui/waves/run.ts'
import {runArg} from '../plan-args.ts'
import {WerkCommand} from '../werk-command.ts'

export default class Status extends WerkCommand {
  static override summary = 'Show how a run stands, and the one command that takes it further'
  static override examples = ['werk plan status', 'werk plan status a3f1 --json']
  static override args = {run: runArg}

  async run(): Promise<void> {
    const {args} = await this.parse(Status)
    const repo = repoOfRuns(process.cwd())
    const design = chosenDesign(repo, args.run)
    if (design === undefined) return this.report(await statusOf(repo, args.run), renderRun)
    const {statusOfDesign} = await import('../../engine/waves/view/view.ts')
    this.report(statusOfDesign(repo, design), renderDesignRun)
  }
}
