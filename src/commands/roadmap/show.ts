import {Args} from '@oclif/core'
import {repoOfRuns} from '../../engine/plan/record/runs.ts'
import {show} from '../../engine/roadmap/view/show.ts'
import {renderShown} from '../../ui/roadmap/plan.ts'
import {WerkCommand} from '../werk-command.ts'

export default class Show extends WerkCommand {
  static override summary = 'Print a plan as a Markdown document, or all that is known of one phase or step'
  static override examples = ['werk roadmap show > docs/plans/001-team-accounts.md', 'werk roadmap show s3']
  static override args = {
    plan: Args.string({
      description:
        'A node, a proposal or a proposal file. Defaults to the first open root, or else the newest proposal',
      ignoreStdin: true,
    }),
  }

  protected override readonly isVerbatim = true

  async run(): Promise<void> {
    const {args} = await this.parse(Show)
    this.report(show(repoOfRuns(process.cwd()), args.plan), renderShown)
  }
}
