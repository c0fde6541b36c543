import {decide} from '../../engine/andon/decide/decisions.ts'
import {openAndon} from '../../engine/andon/record/open.ts'
import {renderDecided} from '../../ui/andon/decided.ts'
import {WerkCommand} from '../werk-command.ts'
import {reasonFlag, targetArg} from './args.ts'

export default class Revoke extends WerkCommand {
  static override summary = 'Take back an override, a deferral or an opening'
  static override description = 'The earlier entries stay in the log.'
  static override examples = ['werk andon revoke score-model-version-unpinned --reason "the release is out"']
  static override args = {target: targetArg}
  static override flags = {reason: reasonFlag}

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Revoke)
    const request = {kind: 'revoke', target: args.target, reason: flags.reason} as const
    this.report(await decide(openAndon(process.cwd()), request), renderDecided)
  }
}
