import {Args} from '@oclif/core'
import {isOwner, killStraysOf} from '../engine/process/strays.ts'
import {WerkCommand} from './werk-command.ts'

export default class Reap extends WerkCommand {
  static override hidden = true
  static override summary = 'Kill what a crashed werk process left running. Its watchdog calls this'
  static override examples = ['werk reap 123456789']
  static override args = {mark: Args.string({description: 'The number that marks its children', required: true})}

  async run(): Promise<void> {
    const {args} = await this.parse(Reap)
    if (!isOwner(args.mark)) this.error(`"${args.mark}" is not a mark that werk gives its children`)
    killStraysOf(args.mark)
  }
}
