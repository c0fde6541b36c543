import {Args, Flags} from '@oclif/core'
import {diffOf} from '../../engine/plan/record/candidates.ts'
import {loadRun, repoOfRuns} from '../../engine/plan/record/runs.ts'
import {chosenDesign} from '../../engine/waves/record/choose.ts'
import {renderPatch} from '../../ui/plan/land.ts'
import {runAndCandidate, runArg} from '../plan-args.ts'
import {WerkCommand} from '../werk-command.ts'

export default class Diff extends WerkCommand {
  static override summary = "Print a candidate's diff: the winner's, or any loser's"
  static override description = 'In a pipe it is the exact patch, which "git apply" takes.'
  static override examples = ['werk plan diff', 'werk plan diff c2', 'werk plan diff a3f1 --candidate c2 > c2.patch']
  static override args = {run: runArg, candidate: Args.string({hidden: true, ignoreStdin: true})}
  static override flags = {
    candidate: Flags.string({
      summary: 'Defaults to the winner. In a design, a node; by default all of its work',
      helpValue: 'ID',
    }),
  }
  protected override readonly isVerbatim = true

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Diff)
    const typed = runAndCandidate(args, flags.candidate)
    const repo = repoOfRuns(process.cwd())
    const design = chosenDesign(repo, typed.run)
    const {patch, ...about} =
      design === undefined
        ? diffOf(loadRun(repo, typed.run), typed.candidate)
        : await (await import('../../engine/waves/view/diff.ts')).diffOfDesign(repo, design, typed.candidate)
    if (this.jsonEnabled() || process.stdout.isTTY)
      this.report({...about, diff: patch.toString()}, ({diff}) => renderPatch(diff))
    else process.stdout.write(patch)
  }
}
