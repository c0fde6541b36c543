import {Args, Flags} from '@oclif/core'
import {EXIT} from '../../engine/errors.ts'
import {lintPlans} from '../../engine/roadmap/lint/lint.ts'
import {renderLinted} from '../../ui/roadmap/lint.ts'
import {WerkCommand} from '../werk-command.ts'

export default class Lint extends WerkCommand {
  static override summary = 'Check the form of plan documents, with no model'
  static override description =
    'Major: a problem, a rejected alternative for each decision, an exit for each phase, a proof, and a status that ' +
    'agrees with the phases. Minor: a recommendation for each question, and a list of what is left alone. It exits 1 ' +
    'for a major finding.'
  static override examples = [
    'werk roadmap lint',
    'werk roadmap lint --changed',
    'werk roadmap lint design.md --strict',
  ]
  static override strict = false
  static override args = {
    path: Args.string({description: 'Files or folders. Defaults to docs/plans', ignoreStdin: true}),
  }
  static override flags = {
    changed: Flags.boolean({summary: 'Only the plans that have changed on this branch'}),
    base: Flags.string({summary: 'What --changed compares with (default: the main branch)', helpValue: 'REF'}),
    strict: Flags.boolean({summary: 'Exit 1 for a minor finding too'}),
  }

  async run(): Promise<void> {
    const {argv, flags} = await this.parse(Lint)
    const linted = await lintPlans(process.cwd(), {...flags, paths: argv as string[]})
    const failures = flags.strict ? linted.findings.length : linted.major
    this.report(linted, renderLinted, failures > 0 ? EXIT.refused : EXIT.done)
  }
}
