import {Flags} from '@oclif/core'
import {type LoopResult, runLoop} from '../../engine/andon/loop/loop.ts'
import {openAndon} from '../../engine/andon/record/open.ts'
import {EXIT} from '../../engine/errors.ts'
import {renderLoop} from '../../ui/andon/loop.ts'
import {openProgress} from '../../ui/plan/progress.ts'
import {hasPerson} from '../../ui/prompt.ts'
import {agentFlag, budgetUsdFlag, COUNT, candidatesFlag, minutesFlag, refereeFlag} from '../plan-args.ts'
import {WerkCommand} from '../werk-command.ts'
import {stageFlag} from './args.ts'
import {askPerson} from './ask-person.ts'

const EXITS = {converged: EXIT.done, stopped: EXIT.refused, unmeasured: EXIT.unmeasured, waiting: EXIT.waiting}

export default class Loop extends WerkCommand {
  static override summary = 'Walk the stream: prove each wire, fix each gap, and land only what is proven. Also resumes'
  static override description =
    'It halts rather than pass a red or unknown wire. The first --agent also scans and proposes. Agents and limits ' +
    'hold until the cycle converges; by default it may spend $25, 100 dispatches and 120 minutes.'
  static override examples = [
    'werk andon loop',
    'werk andon loop --stage ingest --stage score=src/score,models --yes',
    'werk andon loop --no-scan --no-fix',
  ]
  static override flags = {
    stage: stageFlag,
    yes: Flags.boolean({summary: 'Start a ledger without asking. It answers no other question'}),
    scan: Flags.boolean({summary: 'Have an agent look for gaps in each stage (the default)', allowNo: true}),
    fix: Flags.boolean({summary: 'Fix gaps (the default). --no-fix stops at the first', allowNo: true, default: true}),
    agent: agentFlag,
    referee: refereeFlag,
    candidates: {...candidatesFlag, summary: 'How many ways to build each fix (default 3)'},
    vouch: Flags.string({
      summary: 'Accept a candidate that needs a person to read it. It is still proven',
      helpValue: 'ID',
    }),
    'budget-usd': budgetUsdFlag,
    minutes: minutesFlag,
    dispatches: Flags.integer({summary: 'Most agents that the cycle may start', ...COUNT}),
  }

  async run(): Promise<void> {
    const {flags} = await this.parse(Loop)
    const {agent: agents, referee, candidates, scan, 'budget-usd': usd, minutes, dispatches, fix, vouch} = flags
    const [cwd, json] = [process.cwd(), this.jsonEnabled()]
    const loop = (mayArm: boolean): Promise<LoopResult> =>
      this.interruptible((signal) =>
        runLoop({
          ...{cwd, stages: flags.stage ?? [], mayArm, fix, vouch, signal, onProgress: this.narrate},
          terms: {agents, referee, candidates, scan, usd, minutes, dispatches},
          watchContest: () => openProgress({json}),
        }),
      )

    let result = await loop(flags.yes ?? false)
    while (result.ask && hasPerson() && !json && (await askPerson(openAndon(cwd), result.ask))) {
      const later = await loop(true)
      result = {...later, closed: [...result.closed, ...later.closed]}
    }
    this.report(result, renderLoop, EXITS[result.state])
  }
}
