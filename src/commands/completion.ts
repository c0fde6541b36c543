import {Args} from '@oclif/core'
import {COMPLETION_SCRIPTS, SHELLS} from '../ui/completion-scripts.ts'
import {AttachedCommand} from './werk-command.ts'

export default class Completion extends AttachedCommand {
  static override summary = 'Print the tab completion for bash, zsh or fish'
  static override description =
    'The script asks werk at each tab, so it needs no update. Put the line for your shell in its start-up file.'
  static override examples = [
    'eval "$(werk completion bash)"',
    'source <(werk completion zsh)',
    'werk completion fish | source',
  ]
  static override args = {
    shell: Args.string({description: 'Your shell', options: [...SHELLS], required: true, ignoreStdin: true}),
  }
  protected override readonly isVerbatim = true

  async run(): Promise<void> {
    const {args} = await this.parse(Completion)
    const shell = args.shell as (typeof SHELLS)[number]
    this.report({shell, script: COMPLETION_SCRIPTS[shell]}, ({script}) => script)
  }
}
