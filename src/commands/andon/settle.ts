import {decide} from '../../engine/andon/decide/decisions.ts'
import {openAndon} from '../../engine/andon/record/open.ts'
import {renderDecided} from '../../ui/andon/decided.ts'
import {WerkCommand} from '../werk-command.ts'
import {reasonFlag, targetArg} from './args.ts'

export default class Settle extends WerkCommand {
  static override summary = 'Settle a wire that was escalated, so that its reopenings count from zero'
  static override description =
    'At its third reopening a wire stops the line and is not tried again. Its verdict stays what it is.'
  static override examples = [`werk andon settle 'enrich->score' --reason "score now owns the provenance check"`]
  static override args = {target: targetArg}
  static override flags = {reason: reasonFlag}

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Settle)
    const request = {kind: 'settle', target: args.target, reason: flags.reason} as const
    this.report(await decide(openAndon(process.cwd()), request), renderDecided)
  }
}
