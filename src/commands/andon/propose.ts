import {Args, Flags} from '@oclif/core'
import {proposeForGap, withAsk} from '../../engine/andon/propose/propose-gap.ts'
import {openAndon} from '../../engine/andon/record/open.ts'
import {EXIT} from '../../engine/errors.ts'
import {renderProposed} from '../../ui/andon/loop.ts'
import {hasPerson} from '../../ui/prompt.ts'
import {WerkCommand} from '../werk-command.ts'
import {askPerson} from './ask-person.ts'

export default class Propose extends WerkCommand {
  static override summary = 'Have a read-only agent draft the fix of one gap, and rate its blast radius'
  static override description =
    'Nothing is built. With --record the gap keeps the proposal for the loop, and its questions are asked one at a time.'
  static override examples = ['werk andon propose', 'werk andon propose enrich-null-taxonomy-join --record']
  static override args = {gap: Args.string({description: "A gap's slug. Defaults to the cursor's", ignoreStdin: true})}
  static override flags = {
    record: Flags.boolean({summary: 'Write the proposal to the gap'}),
    agent: Flags.string({summary: 'Who proposes', helpValue: 'NAME'}),
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Propose)
    const cwd = process.cwd()
    const request = {cwd, gap: args.gap, agent: flags.agent, record: flags.record ?? false, onProgress: this.narrate}
    let proposed = await this.interruptible((signal) => proposeForGap({...request, signal}))
    const andon = openAndon(cwd)
    while (proposed.ask && hasPerson() && !this.jsonEnabled() && (await askPerson(andon, proposed.ask)))
      proposed = withAsk(andon, proposed)
    this.report(proposed, renderProposed, proposed.ask ? EXIT.waiting : EXIT.done)
  }
}
