import {Flags} from '@oclif/core'
import {installGate, removeGate} from '../../engine/gate/install/install.ts'
import {addRule, filesLackingRule} from '../../engine/gate/install/merge-rule.ts'
import {openRepo} from '../../engine/git/repo.ts'
import {askToAddRule, renderInstallation} from '../../ui/gate/install.ts'
import {WerkCommand} from '../werk-command.ts'

export default class Install extends WerkCommand {
  static override summary = 'Add a pre-push hook that refuses commits which do not pass the gate'
  static override description =
    'Your own hook, husky, lefthook and Git LFS keep working. Branches whose names start with wip/ are not gated.'
  static override examples = ['werk gate install', 'werk gate install --yes', 'werk gate install --remove']
  static override flags = {
    yes: Flags.boolean({summary: 'Add the merge rule to CLAUDE.md or AGENTS.md without asking'}),
    remove: Flags.boolean({summary: 'Take the gate out again'}),
  }

  async run(): Promise<void> {
    const {flags} = await this.parse(Install)
    const repo = openRepo(process.cwd())
    if (flags.remove)
      return this.report({...(await removeGate(repo)), rule: {added: [], offered: []}}, renderInstallation)

    const installation = await installGate(repo)
    const lacking = filesLackingRule(repo.root)
    const asks = !flags.yes && lacking.length > 0 && process.stdin.isTTY && process.stderr.isTTY && !this.jsonEnabled()
    const added = flags.yes || (asks && (await askToAddRule(lacking))) ? addRule(lacking) : []
    this.report({...installation, rule: {added, offered: flags.yes || asks ? [] : lacking}}, renderInstallation)
  }
}
