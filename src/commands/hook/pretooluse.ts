import {Command} from '@oclif/core'
import {answerHook} from './answer.ts'

/** Here for the help. Without arguments, the executable answers before it loads oclif. */
export default class HookPreToolUse extends Command {
  static override summary = 'Answer an agent that is about to use a tool'
  static override description =
    'Reads the agent\'s payload on stdin. With no objection it exits 0 and prints nothing. To deny, it exits 2 with the reason on stderr. To ask a person, it prints Claude Code\'s "ask" decision.'
  static override examples = [
    `echo '{"tool_name": "Bash", "tool_input": {"command": "git push"}}' | werk hook pretooluse`,
  ]

  async run(): Promise<void> {
    await this.parse(HookPreToolUse)
    await answerHook('pretooluse')
  }
}
