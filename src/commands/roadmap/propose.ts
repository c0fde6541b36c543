import {Args, Flags} from '@oclif/core'
import {repoOfRuns} from '../../engine/plan/record/runs.ts'
import {propose} from '../../engine/roadmap/propose/propose.ts'
import {renderProposed} from '../../ui/roadmap/plan.ts'
import {budgetUsdFlag, minutesFlag} from '../plan-args.ts'
import {WerkCommand} from '../werk-command.ts'

export default class Propose extends WerkCommand {
  static override summary = 'Investigate an idea, propose a plan for it, and have a second model review that'
  static override description =
    'The agents only read. A plan that the reviewer sends back is revised once. No check is run and no tree is ' +
    'written: that takes "werk roadmap accept".'
  static override examples = [
    'werk roadmap propose "add team accounts with invitations"',
    'werk roadmap propose "beat the baseline" --domain competition --reviewer codex',
  ]
  static override args = {idea: Args.string({description: 'The idea, in quotes', ignoreStdin: true})}
  static override flags = {
    domain: Flags.string({
      summary: 'repository (the default), web-app, competition, portfolio, or one from werk.yaml',
      helpValue: 'NAME',
    }),
    agent: Flags.string({summary: 'Agent that proposes', helpValue: 'NAME'}),
    investigator: Flags.string({
      summary: "Agent that investigates (default: the domain's, or the proposer)",
      helpValue: 'NAME',
    }),
    reviewer: Flags.string({
      summary: "Agent that reviews (default: another model than the proposer's)",
      helpValue: 'NAME',
    }),
    'budget-usd': budgetUsdFlag,
    minutes: minutesFlag,
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Propose)
    const request = {
      ...flags,
      idea: args.idea ?? '',
      proposer: flags.agent,
      usd: flags['budget-usd'],
      onProgress: this.narrate,
    }
    const repo = repoOfRuns(process.cwd())
    this.report(await this.interruptible((signal) => propose(repo, {...request, signal})), renderProposed)
  }
}
