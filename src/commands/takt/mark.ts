import {Args, Flags} from '@oclif/core'
import {EXIT} from '../../engine/errors.ts'
import {markBeat} from '../../engine/takt/mark.ts'
import {renderMarking} from '../../ui/takt.ts'
import {WerkCommand} from '../werk-command.ts'

const EXITS = {marked: EXIT.done, refused: EXIT.refused, unmeasured: EXIT.unmeasured}

export default class TaktMark extends WerkCommand {
  static override summary = "Create a beat's marker, once its proof has passed"
  static override description =
    "A beat's proof runs in the project's root and must exit 0. A beat without a proof is marked on your word."
  static override examples = ['werk takt mark ui-after-design', 'werk takt mark tests-before-push --minutes 60']
  static override args = {beat: Args.string({description: 'The id of the beat', required: true, ignoreStdin: true})}
  static override flags = {
    minutes: Flags.integer({summary: 'How long the proof may take', default: 30, min: 1, helpValue: 'N'}),
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(TaktMark)
    const onProof = (command: string): void => this.narrate(`Running the proof: ${command}`)
    const marking = await this.interruptible((signal) =>
      markBeat({folder: process.cwd(), id: args.beat, timeoutMs: flags.minutes * 60_000, signal, onProof}),
    )
    this.report(marking, renderMarking, EXITS[marking.outcome])
  }
}
