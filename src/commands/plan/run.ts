import {Flags} from '@oclif/core'
import {landRun} from '../../engine/plan/land/land.ts'
import {lockRun, repoOfRuns} from '../../engine/plan/record/runs.ts'
import {runPlan} from '../../engine/plan/run/run.ts'
import {exitOf, viewOf} from '../../engine/plan/view/view.ts'
import {chosenDesign} from '../../engine/waves/record/choose.ts'
import {lockDesign} from '../../engine/waves/record/runs.ts'
import {runDesign} from '../../engine/waves/run/run.ts'
import {exitOfDesign} from '../../engine/waves/view/view.ts'
import {renderLanded} from '../../ui/plan/land.ts'
import {openProgress, plainLines} from '../../ui/plan/progress.ts'
import {renderRun} from '../../ui/plan/run.ts'
import {progressLine, renderDesignRun} from '../../ui/waves/run.ts'
import {agentFlag, budgetUsdFlag, COUNT, minutesFlag, refereeFlag, runArg, scriptArgFlag} from '../plan-args.ts'
import {WerkCommand} from '../werk-command.ts'

export default class Run extends WerkCommand {
  static override summary = 'Build, measure and referee the candidates, and pick one. Also resumes a run'
  static override description =
    'A plan leaves your checkout alone; a design moves its target branch on green. ' +
    'Ctrl-C stops every agent and check, and keeps what is finished. ' +
    'The flags replace what the plan says, for all that is not done yet.'
  static override examples = [
    'werk plan run',
    'werk plan run --race --land',
    'werk plan run --widen',
    'werk plan run ap-2027-01-02-a3f1 --budget-usd 20',
  ]
  static override args = {run: runArg}
  static override flags = {
    land: Flags.boolean({summary: 'Land the winner too'}),
    widen: Flags.boolean({summary: 'If nobody was accepted, add candidates under new angles, within the budget'}),
    remeasure: Flags.boolean({summary: 'Measure the failed candidates again, after you have mended the environment'}),
    race: Flags.boolean({summary: 'End at the first accepted candidate, and cancel the rest', allowNo: true}),
    gate: Flags.boolean({summary: "Hold the leader to the project's gate (the default)", allowNo: true}),
    mutate: Flags.boolean({summary: 'Mutate each accepted diff, and prefer fewer survivors', allowNo: true}),
    agent: agentFlag,
    referee: refereeFlag,
    'budget-usd': budgetUsdFlag,
    minutes: minutesFlag,
    arg: scriptArgFlag,
    dispatches: Flags.integer({summary: 'Most agents that the run may start', ...COUNT}),
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Run)
    const repo = repoOfRuns(process.cwd())
    const casting = {builders: flags.agent, testWriter: flags.agent?.[0], referee: flags.referee}
    const limits = {usd: flags['budget-usd'], minutes: flags.minutes, dispatches: flags.dispatches}
    const design = chosenDesign(repo, args.run)
    if (design !== undefined) {
      const unfit = (['race', 'gate', 'mutate', 'arg'] as const).find((name) => flags[name] !== undefined)
      if (unfit !== undefined) this.error(`Run ${design} is a design, and --${unfit} is for plans`)
      using run = lockDesign(repo, design)
      const onProgress = (who: string, what: string): void => this.narrate(progressLine(who, what))
      const request = {
        casting: {builders: flags.agent, referee: flags.referee},
        limits,
        widen: flags.widen,
        remeasure: flags.remeasure,
        onProgress,
      }
      const view = await this.interruptible((signal) => runDesign(run, {...request, signal}))
      return this.report(view, renderDesignRun, exitOfDesign(view))
    }

    using run = lockRun(repo, args.run)
    const view = await this.interruptible(async (signal) => {
      using progress = await openProgress({json: this.jsonEnabled()})
      return await runPlan(run, {
        casting,
        limits,
        options: {gate: flags.gate, race: flags.race, mutate: flags.mutate},
        scriptArgs: Object.assign({}, ...(flags.arg ?? [])),
        widen: flags.widen,
        remeasure: flags.remeasure,
        signal,
        onProgress: progress.show,
      })
    })
    if (!flags.land || view.winner === null || view.landed !== null) return this.report(view, renderRun, exitOf(view))

    const landing = await this.interruptible((signal) => landRun(run, {signal, onProgress: plainLines().show}))
    this.report({...viewOf(run, false), landing}, (result) => `${renderRun(result)}\n\n${renderLanded(landing)}`)
  }
}
