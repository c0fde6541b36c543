import {Flags} from '@oclif/core'
import {EXIT} from '../../engine/errors.ts'
import {emitBeats, pluginFoldersOf} from '../../engine/plan/beats/emit.ts'
import {loadRun, repoOfRuns} from '../../engine/plan/record/runs.ts'
import {refuseDesign} from '../../engine/waves/record/choose.ts'
import {renderEmission} from '../../ui/plan/beats.ts'
import {pluginsFlag, runArg} from '../plan-args.ts'
import {WerkCommand} from '../werk-command.ts'

export default class Beats extends WerkCommand {
  static override summary = "Show the order of a run and of the repository's plugins as takt beats, and write them"
  static override description =
    'Only --write writes .claude/takt.local.md, and never over a file that neither werk nor the arbeitsplan plugin wrote.'
  static override examples = ['werk plan beats', 'werk plan beats --write', 'werk plan beats --repo-only --write']
  static override args = {run: runArg}
  static override flags = {
    write: Flags.boolean({summary: 'Write the declaration. From then on the hook enforces it'}),
    'repo-only': Flags.boolean({summary: "Only the beats that plugins declare, and no run's"}),
    plugins: pluginsFlag(),
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Beats)
    if (flags['repo-only'] && args.run !== undefined) this.error('Give a run or --repo-only, not both')
    const repo = repoOfRuns(process.cwd())
    if (!flags['repo-only']) refuseDesign(repo, args.run, 'beats')
    const emission = emitBeats(repo, {
      run: flags['repo-only'] ? undefined : loadRun(repo, args.run),
      pluginFolders: pluginFoldersOf(repo, flags.plugins),
      isApproved: flags.write ?? false,
    })
    this.report(emission, renderEmission, emission.outcome === 'refused' ? EXIT.refused : EXIT.done)
  }
}
