import {Args} from '@oclif/core'
import {repoOfRuns} from '../../engine/plan/record/runs.ts'
import {comparePlans} from '../../engine/roadmap/plans/compare.ts'
import {renderComparison} from '../../ui/roadmap/changes.ts'
import {WerkCommand} from '../werk-command.ts'

export default class Diff extends WerkCommand {
  static override summary = 'Compare two proposals, or a proposal and the tree that it became'
  static override examples = ['werk roadmap diff', 'werk roadmap diff 9c1e@1 9c1e@2', 'werk roadmap diff plan.yaml r1']
  static override args = {
    from: Args.string({
      description: 'A root, a proposal or a file. A root alone is compared with its proposal',
      ignoreStdin: true,
    }),
    to: Args.string({description: 'The plan to compare it with', ignoreStdin: true}),
  }

  async run(): Promise<void> {
    const {args} = await this.parse(Diff)
    this.report(comparePlans(repoOfRuns(process.cwd()), args.from, args.to), renderComparison)
  }
}
