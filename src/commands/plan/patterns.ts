import {Args} from '@oclif/core'
import {adviseOnPatterns} from '../../engine/advice/patterns.ts'
import {renderCatalog} from '../../ui/advice.ts'
import {WerkCommand} from '../werk-command.ts'

export default class Patterns extends WerkCommand {
  static override summary = 'List the patterns of a phase: how many agents, which model, when it stops, what it costs'
  static override examples = ['werk plan patterns', 'werk plan patterns serial-fix-loop']
  static override args = {pattern: Args.string({description: 'Show only this one', ignoreStdin: true})}

  async run(): Promise<void> {
    const {args} = await this.parse(Patterns)
    this.report(adviseOnPatterns(args.pattern), renderCatalog)
  }
}
