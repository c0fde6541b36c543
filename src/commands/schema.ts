import {Args} from '@oclif/core'
import {jsonSchemaFor, TYPED_FILE_NAMES, type TypedFile} from '../engine/schemas/schemas.ts'
import {AttachedCommand} from './werk-command.ts'

export default class Schema extends AttachedCommand {
  static override summary = 'Print the JSON Schema of werk.yaml or of another file that you type, for your editor'
  static override examples = ['werk schema > werk.schema.json', 'werk schema workflow']
  static override args = {
    name: Args.string({description: 'Which file', options: TYPED_FILE_NAMES, default: 'werk', ignoreStdin: true}),
  }
  protected override readonly isVerbatim = true

  async run(): Promise<void> {
    const {args} = await this.parse(Schema)
    this.report(jsonSchemaFor(args.name as TypedFile), (schema) => JSON.stringify(schema, null, 2))
  }
}
