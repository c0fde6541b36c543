import {EXIT} from '../engine/errors.ts'
import {examine} from '../engine/onboarding/doctor.ts'
import {examineGuards} from '../guards/install/diagnose.ts'
import {renderCheckup} from '../ui/onboarding.ts'
import {WerkCommand} from './werk-command.ts'

export default class Doctor extends WerkCommand {
  static override summary = 'Check git, the repository, werk.yaml, the agents, the sandboxes and the hook'
  static override description =
    "It calls no model and runs none of your project's commands. It exits 3 if it finds a problem."
  static override examples = ['werk doctor', 'werk doctor --json']

  async run(): Promise<void> {
    await this.parse(Doctor)
    const checks = (await Promise.all([examine(process.cwd()), examineGuards(process.cwd())])).flat()
    const ok = checks.every(({status}) => status !== 'problem')
    this.report({ok, checks}, renderCheckup, ok ? EXIT.done : EXIT.unmeasured)
  }
}
