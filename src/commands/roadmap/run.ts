import {Flags} from '@oclif/core'
import {repoOfRuns} from '../../engine/plan/record/runs.ts'
import {runRoadmap} from '../../engine/roadmap/run/run.ts'
import {plainLines} from '../../ui/plan/progress.ts'
import {renderRan} from '../../ui/roadmap/changes.ts'
import {agentFlag, budgetUsdFlag, candidatesFlag, minutesFlag, refereeFlag} from '../plan-args.ts'
import {WerkCommand} from '../werk-command.ts'

export default class Run extends WerkCommand {
  static override summary = 'Build and land steps, close phases and recalibrate, until it must wait'
  static override description =
    'Each step is a plan run whose winner lands in your working tree. It is safe to start from cron, twice at once, ' +
    'and again after a kill. It exits 4 when it waits for you.'
  static override examples = [
    'werk roadmap run',
    'werk roadmap run --commit --budget-usd 10',
    'werk roadmap run --steps 1',
  ]
  static override flags = {
    agent: agentFlag,
    referee: refereeFlag,
    planner: Flags.string({summary: 'Agent that recalibrates', helpValue: 'NAME'}),
    candidates: {...candidatesFlag, summary: 'How many ways to build each step'},
    commit: Flags.boolean({summary: 'Commit each step that lands'}),
    steps: Flags.integer({summary: 'Most steps to work on', helpValue: 'N', min: 1}),
    'budget-usd': budgetUsdFlag,
    minutes: minutesFlag,
  }

  async run(): Promise<void> {
    const {flags} = await this.parse(Run)
    const request = {...flags, builders: flags.agent, usd: flags['budget-usd'], onProgress: plainLines().show}
    const repo = repoOfRuns(process.cwd())
    const {ran, exit} = await this.interruptible((signal) => runRoadmap(repo, {...request, signal}))
    this.report(ran, renderRan, exit)
  }
}
