import {Args, Command} from '@oclif/core'
import {answerPrePush} from './answer-push.ts'

/** Here for the help. As git calls it, the executable answers before it loads oclif. */
export default class HookPrePush extends Command {
  static override summary = 'Answer git, which is about to push'
  static override description =
    'Reads the refs that git gives a pre-push hook on stdin, and verifies each commit that has no receipt. ' +
    'To refuse, it exits 2 with the reason on stderr. "werk gate install" sets it up.'
  static override examples = ['werk hook prepush "$@"']
  static override args = {
    remote: Args.string({description: 'The name of the remote', ignoreStdin: true}),
    url: Args.string({description: 'Its address', ignoreStdin: true}),
  }

  async run(): Promise<void> {
    const {args} = await this.parse(HookPrePush)
    await answerPrePush(args.remote)
  }
}
