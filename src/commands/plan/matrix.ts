import {Args, Flags} from '@oclif/core'
import {EXIT, type ExitCode} from '../../engine/errors.ts'
import {previewOf} from '../../engine/matrix/preview.ts'
import {planSweep, runSweep, type SweepResult} from '../../engine/matrix/run.ts'
import {describeCell, describeStart, renderPreview, renderSweep} from '../../ui/matrix.ts'
import {budgetUsdFlag} from '../plan-args.ts'
import {WerkCommand} from '../werk-command.ts'

const EXAMPLE = `{
  "cases": [{"id": "greet", "prompt": "Say hello to Ada", "expect_skills": ["greet"]}],
  "models": ["haiku", "sonnet"],
  "plugin_states": [{"id": "with", "plugin_dir": "plugins/greeter"}, {"id": "without"}],
  "repeats": 5
}`

export default class Matrix extends WerkCommand {
  static override summary = 'Run cases × models × plugin states × repeats, each in a fresh Claude Code process'
  static override description =
    `The same command goes on from where it stopped, until the file, a plugin or a fixture changes. A matrix file:\n\n${EXAMPLE}`
  static override examples = ['werk plan matrix matrix.json --dry-run', 'werk plan matrix matrix.json --budget-usd 5']
  static override args = {file: Args.string({description: 'The matrix file', required: true, ignoreStdin: true})}
  static override flags = {
    'dry-run': Flags.boolean({summary: 'Show the cells, and start and write nothing'}),
    'budget-usd': {...budgetUsdFlag, summary: 'Most dollars that the whole sweep may spend (default 20)'},
    // A cell mostly waits for its model, so this does not follow the number of cores.
    jobs: Flags.integer({summary: 'Most cells at once', helpValue: 'N', min: 1, max: 64, default: 12}),
    fresh: Flags.boolean({summary: 'Start a new sweep, and leave the earlier one as it is', exclusive: ['out']}),
    out: Flags.string({summary: 'Folder for the results', helpValue: 'DIR'}),
    'skip-probe': Flags.boolean({summary: 'Do without the one cheap call that tests the login'}),
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Matrix)
    const {out, jobs, fresh = false, 'budget-usd': budgetUsd, 'skip-probe': skipProbe = false} = flags
    const plan = planSweep({file: args.file, folder: process.cwd(), out, fresh, budgetUsd, jobs})
    if (flags['dry-run']) return this.report(previewOf(plan), renderPreview)
    const result = await this.interruptible((signal) =>
      runSweep(plan, {
        skipProbe,
        signal,
        onStart: (started) => this.narrate(describeStart(previewOf(started))),
        onCell: (record, progress) => this.narrate(describeCell(record, progress)),
      }),
    )
    this.report(result, renderSweep, exitOf(result))
  }
}

/** A failed cell is a result. A sweep falls short only where it could not measure. */
function exitOf({halt, due, rows}: SweepResult): ExitCode {
  if (halt?.kind === 'interrupted') return EXIT.interrupted
  return due > 0 || rows.every(({measured}) => measured === 0) ? EXIT.unmeasured : EXIT.done
}
