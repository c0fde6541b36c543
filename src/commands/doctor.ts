import {examine, exitOfCheckup} from '../engine/onboarding/doctor.ts'
import {renderCheckup} from '../ui/onboarding.ts'
import {WerkCommand} from './werk-command.ts'

export default class Doctor extends WerkCommand {
  static override summary = 'Check git, the repository, werk.yaml, the agents and the sandboxes'
  static override description =
    "It calls no model and runs none of your project's commands. It exits 3 if a run could not start."
  static override examples = ['werk doctor', 'werk doctor --json']

  async run(): Promise<void> {
    await this.parse(Doctor)
    const checkup = await examine(process.cwd())
    this.report(checkup, renderCheckup, exitOfCheckup(checkup))
  }
}
