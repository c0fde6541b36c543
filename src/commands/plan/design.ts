import {Args, Flags} from '@oclif/core'
import {EXIT} from '../../engine/errors.ts'
import {repoOfRuns} from '../../engine/plan/record/runs.ts'
import {draftDesign} from '../../engine/waves/draft/draft.ts'
import {renderDesign} from '../../ui/waves/summary.ts'
import {budgetUsdFlag} from '../plan-args.ts'
import {WerkCommand} from '../werk-command.ts'

export default class Design extends WerkCommand {
  static override summary = 'Have an agent split a large change into waves, and show the table of what would run'
  static override description =
    'The agent only reads. The design is validated and its toolchains are probed, but none of its commands is run. ' +
    'Its target is the branch that is checked out.'
  static override examples = ['werk plan design "split the CLI into a parser, a renderer and a thin dispatcher"']
  static override args = {
    change: Args.string({description: 'What should change, in quotes', required: true, ignoreStdin: true}),
  }
  static override flags = {
    agent: Flags.string({summary: 'Agent that drafts the design, and then plays its nodes', helpValue: 'NAME'}),
    model: Flags.string({
      summary: 'Model for the drafting, if it is by Claude Code (default sonnet)',
      helpValue: 'NAME',
    }),
    'budget-usd': {...budgetUsdFlag, summary: 'Most dollars that the drafting may spend (default 4)'},
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Design)
    const request = {statement: args.change, agent: flags.agent, model: flags.model, usd: flags['budget-usd']}
    const design = await this.interruptible((signal) =>
      draftDesign(repoOfRuns(process.cwd()), {...request, signal, onProgress: this.narrate}),
    )
    this.report(design, renderDesign, 'problems' in design ? EXIT.refused : EXIT.done)
  }
}
