import {preflight} from '../../engine/andon/preflight.ts'
import {EXIT} from '../../engine/errors.ts'
import {renderPreflight} from '../../ui/andon/preflight.ts'
import {WerkCommand} from '../werk-command.ts'
import {stageFlag} from './args.ts'

export default class Preflight extends WerkCommand {
  static override summary = 'Show the stream that the loop would walk, and whether it can'
  static override description = 'It calls no model, and never creates the ledger. Exits 1 if the loop is not ready.'
  static override examples = ['werk andon preflight', 'werk andon preflight --stage ingest,normalize,publish']
  static override flags = {stage: stageFlag}

  async run(): Promise<void> {
    const {flags} = await this.parse(Preflight)
    const result = await preflight(process.cwd(), flags.stage ?? [])
    this.report(result, renderPreflight, result.verdicts.loop.verdict === 'not-ready' ? EXIT.refused : EXIT.done)
  }
}
