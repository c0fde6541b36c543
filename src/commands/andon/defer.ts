import {decide} from '../../engine/andon/decide/decisions.ts'
import {openAndon} from '../../engine/andon/record/open.ts'
import {renderDecided} from '../../ui/andon/decided.ts'
import {WerkCommand} from '../werk-command.ts'
import {reasonFlag, targetArg, untilFlag} from './args.ts'

export default class Defer extends WerkCommand {
  static override summary = 'Put a gap off: it stays open, stops nothing, and the loop passes it over'
  static override description =
    'The red or unknown verdicts that are about this gap are put off with it, but never a Tier 1 contradiction.'
  static override examples = [
    'werk andon defer score-model-version-unpinned --reason "after the release" --until 2030-03-01',
  ]
  static override args = {target: targetArg}
  static override flags = {reason: reasonFlag, until: untilFlag}

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Defer)
    const request = {kind: 'defer', target: args.target, reason: flags.reason, until: flags.until} as const
    this.report(await decide(openAndon(process.cwd()), request), renderDecided)
  }
}
