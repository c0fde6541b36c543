import {userInfo} from 'node:os'
import {Flags} from '@oclif/core'
import {openRepo} from '../../engine/git/repo.ts'
import {rootProject} from '../../engine/project/project.ts'
import {MAX_PAUSE_MINUTES, pauseJournal, recordPause} from '../../engine/project/switches.ts'
import {declaringProjects} from '../../engine/takt/declaration.ts'
import {renderPause} from '../../ui/hook.ts'
import {WerkCommand} from '../werk-command.ts'

export default class HookPause extends WerkCommand {
  static override summary = "Switch this repository's guards off for a while"
  static override description =
    'It takes effect at once, in every worktree, and is recorded. An agent that runs this has to ask a person.'
  static override examples = [
    'werk hook pause --minutes 15 --reason "hotfix for the outage"',
    'werk hook pause --minutes 0',
  ]
  static override flags = {
    minutes: Flags.integer({
      summary: `For how long, up to ${MAX_PAUSE_MINUTES}; 0 ends a pause`,
      required: true,
      min: 0,
      max: MAX_PAUSE_MINUTES,
      helpValue: 'N',
    }),
    reason: Flags.string({summary: 'Why, for the record', helpValue: 'TEXT'}),
  }

  async run(): Promise<void> {
    const {flags} = await this.parse(HookPause)
    const project = declaringProjects(process.cwd())[0] ?? rootProject(openRepo(process.cwd()))
    const pause = recordPause(project, flags.minutes, {by: userInfo().username, reason: flags.reason})
    this.report({...pause, record: pauseJournal(project)}, renderPause)
  }
}
