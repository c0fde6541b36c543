import {Flags} from '@oclif/core'
import {repoOfRuns} from '../../engine/plan/record/runs.ts'
import {sweep} from '../../engine/plan/sweep.ts'
import {designsToSweep} from '../../engine/waves/sweep.ts'
import {renderSweep} from '../../ui/plan/list.ts'
import {WerkCommand} from '../werk-command.ts'

export default class Sweep extends WerkCommand {
  static override summary = 'Free idle slots and the logs of finished runs. A dry run without --apply'
  static override description = 'A run that is not finished is never touched.'
  static override examples = ['werk plan sweep', 'werk plan sweep --apply', 'werk plan sweep --candidates --apply']
  static override flags = {
    apply: Flags.boolean({summary: 'Remove what is listed', default: false}),
    candidates: Flags.boolean({
      summary: 'Also remove finished runs whole: their candidates and their record',
      default: false,
    }),
  }

  async run(): Promise<void> {
    const {flags} = await this.parse(Sweep)
    const repo = repoOfRuns(process.cwd())
    this.report(await sweep(repo, flags, designsToSweep(repo)), renderSweep)
  }
}
