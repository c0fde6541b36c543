import {Args, Flags} from '@oclif/core'
import {EXIT} from '../../engine/errors.ts'
import {listMutants, mutateCheckout} from '../../engine/evidence/mutate-checkout.ts'
import {describeProgress, renderListing, renderMutation} from '../../ui/gate/mutation.ts'
import {MANY} from '../plan-args.ts'
import {WerkCommand} from '../werk-command.ts'

const EXITS = {pass: EXIT.done, 'nothing-to-mutate': EXIT.done, fail: EXIT.refused, unmeasured: EXIT.unmeasured}

export default class Mutate extends WerkCommand {
  static override summary = 'Break the changed lines on purpose, and show where no test notices'
  static override description =
    'Mutants are tried in slots, so your files are never touched. ' +
    'If one can make no difference, say so in a comment on its line: "werk-equivalent: the reason".'
  static override examples = [
    'werk gate mutate',
    'werk gate mutate --base release/2.0',
    'werk gate mutate src/price.ts:10-40',
    'werk gate mutate --test "sh test/run.sh"',
  ]
  static override strict = false
  static override args = {
    file: Args.string({
      description: 'Sources to mutate in place of the changed lines: FILE or FILE:10-40',
      ignoreStdin: true,
    }),
  }
  static override flags = {
    base: Flags.string({
      summary: 'Mutate what changed since the merge base with this. Defaults to the main branch',
      helpValue: 'REF',
    }),
    test: Flags.string({
      summary: "Test command, run at the root. Defaults to the gate's unit stage",
      helpValue: 'CMD',
      ...MANY,
    }),
    list: Flags.boolean({summary: 'Show the mutants and run nothing'}),
  }

  async run(): Promise<void> {
    const {argv, flags} = await this.parse(Mutate)
    const selection = {cwd: process.cwd(), base: flags.base, files: argv.map(String)}
    if (flags.list) return this.report(await listMutants(selection), renderListing)

    const mutation = await this.interruptible((signal) =>
      mutateCheckout({
        ...selection,
        tests: flags.test ?? [],
        signal,
        onTried: (...step) => this.narrate(describeProgress(...step)),
      }),
    )
    this.report(mutation, renderMutation, EXITS[mutation.verdict])
  }
}
