import {Args, Flags} from '@oclif/core'
import {verifyCheckout} from '../../engine/andon/verify/verify-checkout.ts'
import {EXIT} from '../../engine/errors.ts'
import {renderVerified} from '../../ui/andon/verify.ts'
import {budgetUsdFlag} from '../plan-args.ts'
import {WerkCommand} from '../werk-command.ts'

const EXITS = {green: EXIT.done, red: EXIT.refused, unknown: EXIT.unmeasured}

export default class Verify extends WerkCommand {
  static override summary = 'Prove one wire against its contract'
  static override description =
    'The contract of enrich->score is analysis/andon/contracts/enrich--score.yaml. Everything in it is proven on the ' +
    'working tree, in a slot, the cheapest proof first. Exits 0 for green, 1 for red and 3 for unknown.'
  static override examples = [
    `werk andon verify 'enrich->score'`,
    'werk andon verify enrich--score --record',
    'werk andon verify enrich--score --contract draft.yaml',
  ]
  static override args = {
    wire: Args.string({
      description: "In quotes, 'enrich->score', or as enrich--score",
      required: true,
      ignoreStdin: true,
    }),
  }
  static override flags = {
    record: Flags.boolean({summary: 'Write the evidence to the ledger'}),
    contract: Flags.string({
      summary: "Try this file in place of the wire's contract",
      helpValue: 'FILE',
      exclusive: ['record'],
    }),
    agent: Flags.string({
      summary: 'Who plays the roles that need a model. Defaults to the first that is installed',
      helpValue: 'NAME',
    }),
    'budget-usd': budgetUsdFlag,
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Verify)
    const {record = false, contract, agent, 'budget-usd': budgetUsd} = flags
    const verified = await this.interruptible((signal) =>
      verifyCheckout({
        cwd: process.cwd(),
        wire: args.wire,
        record,
        contract,
        agent,
        budgetUsd,
        signal,
        onProgress: this.narrate,
      }),
    )
    this.report(verified, renderVerified, EXITS[verified.verdict])
  }
}
