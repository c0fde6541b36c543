import {Args, Flags} from '@oclif/core'
import {explainGate} from '../../engine/gate/explain.ts'
import {exitOfVerdict} from '../../engine/gate/verdict.ts'
import {placeOf, verify} from '../../engine/gate/verify.ts'
import {renderExplanation, renderPush, renderVerification, stageLines} from '../../ui/gate/verify.ts'
import {WerkCommand} from '../werk-command.ts'

export default class Verify extends WerkCommand {
  static override summary = 'Run typecheck, lint, unit and e2e, and remember a pass for the push'
  static override description =
    "It runs the repository's own commands with your rights. It exits 1 if a stage fails, and 3 if one could not " +
    'be measured. Called from a pre-push hook, it judges the commits being pushed.'
  static override examples = [
    'werk gate verify',
    'werk gate verify --explain',
    'werk gate verify --clean',
    'werk gate verify --commit HEAD',
    'werk gate verify packages/api',
  ]
  static override args = {
    dir: Args.string({description: 'Look at this directory alone. Its pass authorises no push', ignoreStdin: true}),
  }
  static override flags = {
    explain: Flags.boolean({summary: 'Show what would run and why, and run nothing', exclusive: ['clean', 'commit']}),
    clean: Flags.boolean({summary: 'Run in a slot, away from ignored files and what you have installed'}),
    commit: Flags.string({
      summary: 'Verify this commit, as a push would, instead of the working tree',
      helpValue: 'REV',
    }),
    'no-cache': Flags.boolean({summary: 'Run every command, whatever has passed before'}),
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Verify)
    const place = placeOf(args.dir)
    if (flags.explain) return this.report(await explainGate(place), renderExplanation)

    const listener = stageLines(this.jsonEnabled() ? 'stderr' : 'stdout')
    const {clean = false, commit} = flags
    const result = await this.interruptible((signal) =>
      verify(place, {clean, commit, cache: !flags['no-cache'], listener, signal}),
    )
    if ('refs' in result) this.report(result, renderPush, exitOfVerdict(result.verdict))
    else this.report(result, renderVerification, exitOfVerdict(result.verdict))
  }
}
