import {Flags} from '@oclif/core'
import {repoOfRuns} from '../../engine/plan/record/runs.ts'
import {requireDesign} from '../../engine/waves/record/choose.ts'
import {lockDesign} from '../../engine/waves/record/runs.ts'
import {saveDesign} from '../../engine/waves/save/save.ts'
import {renderSaved} from '../../ui/waves/summary.ts'
import {runArg} from '../plan-args.ts'
import {WerkCommand} from '../werk-command.ts'

export default class Save extends WerkCommand {
  static override summary = 'Write a design and a runbook into the project, for a teammate to run'
  static override description = 'Authored steps that are verified go along. Nothing is committed.'
  static override examples = ['werk plan save', 'werk plan save --to docs/designs']
  static override args = {run: runArg}
  static override flags = {
    to: Flags.string({summary: "Folder (default: the design's own in the project, or designs/)", helpValue: 'DIR'}),
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Save)
    const repo = repoOfRuns(process.cwd())
    using run = lockDesign(repo, requireDesign(repo, args.run))
    this.report(saveDesign(run, flags.to), renderSaved)
  }
}
