import {Command} from '@oclif/core'
import {answerHook} from './answer.ts'

/** Here for the help. Without arguments, the executable answers before it loads oclif. */
export default class HookStop extends Command {
  static override summary = 'Answer an agent that is about to finish'
  static override description =
    "Reads the agent's payload on stdin. While the open phase of a run has no terminal event, it refuses one completion: exit 2, with the reason on stderr."
  static override examples = [`echo '{"stop_hook_active": false}' | werk hook stop`]

  async run(): Promise<void> {
    await this.parse(HookStop)
    await answerHook('stop')
  }
}
