import {Flags} from '@oclif/core'
import {installHooks} from '../../guards/install/install.ts'
import {AGENTS} from '../../guards/payload.ts'
import {renderInstallations} from '../../ui/hook.ts'
import {WerkCommand} from '../werk-command.ts'

export default class HookInstall extends WerkCommand {
  static override summary = "Add the hook to an agent's settings, or remove it"
  static override description =
    "By default it goes in the project's untracked settings, with the absolute path of this executable. All else in the file is kept. The hook does nothing until a repository declares beats or opens a run."
  static override examples = [
    'werk hook install',
    'werk hook install --agent codex --agent gemini --user',
    'werk hook install --shared',
    'werk hook install --uninstall',
  ]
  static override flags = {
    agent: Flags.option({summary: 'Whose settings', options: AGENTS, multiple: true, default: ['claude']})(),
    user: Flags.boolean({summary: 'Use your own settings, for all projects', exclusive: ['shared']}),
    shared: Flags.boolean({
      summary: 'Write the form meant for committing, which warns and passes where werk is missing',
    }),
    uninstall: Flags.boolean({summary: 'Remove the hook instead'}),
  }

  async run(): Promise<void> {
    const {flags} = await this.parse(HookInstall)
    const uninstall = flags.uninstall === true
    const level = flags.user ? 'user' : flags.shared ? 'shared' : 'local'
    const hooks = installHooks({
      agents: flags.agent,
      level,
      uninstall,
      folder: process.cwd(),
      executable: process.execPath,
      env: process.env,
    })
    this.report({uninstall, hooks}, renderInstallations)
  }
}
