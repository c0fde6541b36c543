import {Args, Flags} from '@oclif/core'
import {answer} from '../../engine/andon/decide/decisions.ts'
import {openAndon} from '../../engine/andon/record/open.ts'
import {renderDecided} from '../../ui/andon/decided.ts'
import {WerkCommand} from '../werk-command.ts'

export default class Answer extends WerkCommand {
  static override summary = "Answer the open question of a gap's proposal"
  static override examples = [
    'werk andon answer enrich-score-handoff --recommended',
    'werk andon answer enrich-score-handoff "keep such records, and flag them"',
  ]
  static override args = {
    gap: Args.string({description: "The gap's slug", required: true, ignoreStdin: true}),
    answer: Args.string({description: 'Your answer, in quotes', ignoreStdin: true}),
  }
  static override flags = {recommended: Flags.boolean({summary: 'Take the recommended answer'})}

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Answer)
    if (Boolean(args.answer?.trim()) === Boolean(flags.recommended))
      this.error('Give either an answer or --recommended')
    this.report(await answer(openAndon(process.cwd()), args.gap, args.answer), renderDecided)
  }
}
