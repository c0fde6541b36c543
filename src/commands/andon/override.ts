import {decide} from '../../engine/andon/decide/decisions.ts'
import {openAndon} from '../../engine/andon/record/open.ts'
import {renderDecided} from '../../ui/andon/decided.ts'
import {WerkCommand} from '../werk-command.ts'
import {reasonFlag, targetArg, untilFlag} from './args.ts'

export default class Override extends WerkCommand {
  static override summary = "Let the line run past a red or unknown wire, or confirm a gap's blast radius"
  static override description =
    'An override is for the evidence or the radius that is there now: new evidence, or a wider radius, stops the line ' +
    'again. A Tier 1 contradiction cannot be overridden.'
  static override examples = [
    `werk andon override 'normalize->enrich' --reason "the partner confirmed the offsets"`,
    'werk andon override enrich-null-taxonomy-join --reason "the backfill is planned"',
  ]
  static override args = {target: targetArg}
  static override flags = {reason: reasonFlag, until: untilFlag}

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Override)
    const request = {kind: 'override', target: args.target, reason: flags.reason, until: flags.until} as const
    this.report(await decide(openAndon(process.cwd()), request), renderDecided)
  }
}
