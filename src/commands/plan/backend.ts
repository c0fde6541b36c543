import {Flags} from '@oclif/core'
import {adviseOnBackend} from '../../engine/advice/backend.ts'
import {BACKEND_REASONS} from '../../engine/plan/catalog/backends.ts'
import {readSpec} from '../../engine/waves/design/read-spec.ts'
import {renderBackend} from '../../ui/advice.ts'
import {WerkCommand} from '../werk-command.ts'

export default class Backend extends WerkCommand {
  static override summary = 'Choose how a workflow runs, and print the "backend" object for its workflow.json'
  static override description = 'Without flags it shows the decision table.'
  static override examples = [
    'werk plan backend',
    'werk plan backend --why writes-shared-tree --why runtime-fanout-width',
    'werk plan backend --spec workflow.json',
  ]
  static override flags = {
    why: Flags.string({
      summary: 'A row of the table that applies',
      helpValue: 'ID',
      options: BACKEND_REASONS.map(({id}) => id),
      multiple: true,
      delimiter: ',',
    }),
    spec: Flags.string({summary: 'A workflow.json to read more rows from. It need not be finished', helpValue: 'FILE'}),
    'one-right-answer': Flags.boolean({summary: 'There is one right answer, and a check can tell it'}),
  }

  async run(): Promise<void> {
    const {flags} = await this.parse(Backend)
    const spec = flags.spec === undefined ? undefined : readSpec(flags.spec)
    const advice = adviseOnBackend({reasons: flags.why ?? [], spec, hasOneRightAnswer: flags['one-right-answer']})
    this.report(advice, renderBackend)
  }
}
