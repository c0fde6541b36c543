import {Args, Flags} from '@oclif/core'
import {repoOfRuns} from '../../engine/plan/record/runs.ts'
import {applyRecorded, recalibrate, skipRecalibration} from '../../engine/roadmap/recalibrate/recalibrate.ts'
import {renderRecalibrated} from '../../ui/roadmap/changes.ts'
import {budgetUsdFlag, minutesFlag} from '../plan-args.ts'
import {WerkCommand} from '../werk-command.ts'

export default class Recalibrate extends WerkCommand {
  static override summary = 'Have the planner read a plan against what has happened, and apply its diff'
  static override description =
    'The diff is applied whole or not at all, and leaves work in flight alone. The steps and checks that it adds wait ' +
    'for your approval.'
  static override examples = [
    'werk roadmap recalibrate',
    'werk roadmap recalibrate s3 --dry-run',
    'werk roadmap recalibrate --apply 9c1e',
  ]
  static override args = {
    node: Args.string({description: 'What to look at. Defaults to the node for which one is due', ignoreStdin: true}),
  }
  static override flags = {
    agent: Flags.string({summary: 'Agent that plans', helpValue: 'NAME'}),
    yes: Flags.boolean({summary: 'Approve what it adds, unseen'}),
    'dry-run': Flags.boolean({summary: 'Show and record the diff, and leave the tree as it is'}),
    apply: Flags.string({
      summary: 'Apply and approve a diff that --dry-run has shown',
      helpValue: 'ID',
      exclusive: ['dry-run', 'agent'],
    }),
    skip: Flags.boolean({summary: 'Do without the one that is due', exclusive: ['dry-run', 'agent', 'apply']}),
    'budget-usd': budgetUsdFlag,
    minutes: minutesFlag,
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Recalibrate)
    const repo = repoOfRuns(process.cwd())
    if (flags.apply !== undefined) return this.report(await applyRecorded(repo, flags.apply), renderRecalibrated)
    if (flags.skip) {
      const {id} = await skipRecalibration(repo, args.node, 'person', 'A person did without it')
      return this.report({skipped: id}, () => `The plan goes on without a recalibration for ${id}.`)
    }
    const mode = flags['dry-run'] ? 'shown' : flags.yes ? 'approved' : 'unattended'
    const {agent: planner, 'budget-usd': usd, minutes} = flags
    const request = {node: args.node, planner, usd, minutes, mode, onProgress: this.narrate} as const
    this.report(await this.interruptible((signal) => recalibrate(repo, {...request, signal})), renderRecalibrated)
  }
}
