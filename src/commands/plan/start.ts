import {Args, Flags} from '@oclif/core'
import {adviseOnStart} from '../../engine/advice/start.ts'
import {WORKFLOWS} from '../../engine/advice/workflows.ts'
import {renderStart} from '../../ui/advice.ts'
import {WerkCommand} from '../werk-command.ts'

export default class Start extends WerkCommand {
  static override summary = 'Say which workflow fits a task, what is missing for it, and which permission mode to use'
  static override description =
    'It goes by the words of the task, in English. It calls no model, installs nothing and writes nothing.'
  static override examples = ['werk plan start "fix the crash on an empty file"']
  static override args = {task: Args.string({description: 'What you want to do, in quotes', ignoreStdin: true})}
  static override flags = {
    workflow: Flags.string({summary: 'Take this one, whatever the words say', options: WORKFLOWS.map(({id}) => id)}),
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Start)
    this.report(adviseOnStart(args.task ?? '', process.cwd(), flags.workflow), renderStart)
  }
}
