import {openRepo} from '../engine/git/repo.ts'
import {initRepo} from '../engine/onboarding/init.ts'
import {renderInitialized} from '../ui/onboarding.ts'
import {WerkCommand} from './werk-command.ts'

export default class Init extends WerkCommand {
  static override summary = 'Write a werk.yaml to start from. werk also works without one'
  static override examples = ['werk init']

  async run(): Promise<void> {
    await this.parse(Init)
    this.report(await initRepo(openRepo(process.cwd())), renderInitialized)
  }
}
