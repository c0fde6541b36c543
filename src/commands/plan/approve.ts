import {Flags} from '@oclif/core'
import {repoOfRuns} from '../../engine/plan/record/runs.ts'
import {approveDesign} from '../../engine/waves/approve.ts'
import {requireDesign} from '../../engine/waves/record/choose.ts'
import {lockDesign} from '../../engine/waves/record/runs.ts'
import {renderApproval} from '../../ui/waves/summary.ts'
import {runArg} from '../plan-args.ts'
import {WerkCommand} from '../werk-command.ts'

export default class Approve extends WerkCommand {
  static override summary = 'Approve a design as it is now, or what its run is waiting for'
  static override description =
    "The approval is bound to the design's sha256. An edit voids it, and the results of the nodes that it touches."
  static override examples = [
    'werk plan approve',
    'werk plan approve --sha256 aaf22fed219e',
    'werk plan approve --gate pause-1',
  ]
  static override args = {run: runArg}
  static override flags = {
    gate: Flags.string({summary: 'A human gate, or the node that the run is waiting at', helpValue: 'ID'}),
    sha256: Flags.string({summary: "Refuse unless the design's hash starts so", helpValue: 'HASH'}),
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Approve)
    const repo = repoOfRuns(process.cwd())
    using run = lockDesign(repo, requireDesign(repo, args.run))
    this.report(await approveDesign(run, {node: flags.gate, sha256: flags.sha256}), renderApproval)
  }
}
