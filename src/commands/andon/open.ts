import {Flags} from '@oclif/core'
import {decide} from '../../engine/andon/decide/decisions.ts'
import {openAndon} from '../../engine/andon/record/open.ts'
import {renderDecided} from '../../ui/andon/decided.ts'
import {MANY} from '../plan-args.ts'
import {WerkCommand} from '../werk-command.ts'
import {reasonFlag, targetArg, untilFlag} from './args.ts'

export default class Open extends WerkCommand {
  static override summary = "Open a stopped gap's or wire's own files, so that they can be fixed"
  static override description =
    'The hook and landing then let changes to those files through, until the gap is closed or the wire is green. ' +
    "They are the files that the gap's proposal names, or else its stages."
  static override examples = [
    'werk andon open enrich-missing-provenance-check --reason "fixing it by hand"',
    `werk andon open 'enrich->score' --file src/enrich/join.py --reason "the join is wrong"`,
  ]
  static override args = {target: targetArg}
  static override flags = {
    reason: reasonFlag,
    file: Flags.string({
      summary: "A file, folder or glob to open instead, from the repository's root",
      helpValue: 'PATH',
      ...MANY,
    }),
    until: untilFlag,
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Open)
    const request = {
      kind: 'open',
      target: args.target,
      reason: flags.reason,
      until: flags.until,
      files: flags.file,
    } as const
    this.report(await decide(openAndon(process.cwd()), request), renderDecided)
  }
}
