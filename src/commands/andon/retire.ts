import {Args} from '@oclif/core'
import {retire} from '../../engine/andon/decide/decisions.ts'
import {openAndon} from '../../engine/andon/record/open.ts'
import {renderDecided} from '../../ui/andon/decided.ts'
import {WerkCommand} from '../werk-command.ts'
import {reasonFlag} from './args.ts'

export default class Retire extends WerkCommand {
  static override summary = 'Move a gap or evidence that should no longer gate to retired/, on the record'
  static override description = 'A Tier 1 contradiction that still stands cannot be retired.'
  static override examples = [
    'werk andon retire ingest-retry-storm-on-429 --reason "filed twice"',
    'werk andon retire evidence normalize-enrich-tribunal-hung --reason "the contract was rewritten"',
  ]
  static override args = {
    doc: Args.string({description: 'Its slug or path, or "gaps" or "evidence"', required: true, ignoreStdin: true}),
    slug: Args.string({description: 'Its slug, after "gaps" or "evidence"', ignoreStdin: true}),
  }
  static override flags = {reason: reasonFlag}

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Retire)
    const typed = args.slug === undefined ? args.doc : `${args.doc.replace(/^gap$/, 'gaps')}/${args.slug}`
    this.report(await retire(openAndon(process.cwd()), typed, flags.reason), renderDecided)
  }
}
