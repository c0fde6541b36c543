import {Args, Flags} from '@oclif/core'
import {EXIT} from '../../engine/errors.ts'
import {emitBeats, pluginFoldersOf} from '../../engine/plan/beats/emit.ts'
import {type Compiled, compileChange} from '../../engine/plan/compile/compile.ts'
import {compileSpec} from '../../engine/plan/compile/spec.ts'
import {loadRun, repoOfRuns} from '../../engine/plan/record/runs.ts'
import {compileDesign} from '../../engine/waves/compile.ts'
import {isDesign} from '../../engine/waves/design/design.ts'
import {readSpec} from '../../engine/waves/design/read-spec.ts'
import {renderEmission} from '../../ui/plan/beats.ts'
import {renderCompiled} from '../../ui/plan/compile.ts'
import {renderDesign} from '../../ui/waves/summary.ts'
import {agentFlag, budgetUsdFlag, candidatesFlag, MANY, minutesFlag, pluginsFlag, refereeFlag} from '../plan-args.ts'
import {WerkCommand} from '../werk-command.ts'

export default class Compile extends WerkCommand {
  static override summary = 'Turn a described change into a plan, and show all that running it would do'
  static override description =
    'Given --check and --scope, no model is called. Otherwise a read-only agent reads the repository and proposes ' +
    'them. No check is run. Globs and checks start at the root of the repository.'
  static override examples = [
    'werk plan compile "add a per-key rate limit to the search endpoint, covered by tests/test_ratelimit.py"',
    `werk plan compile "fix the off-by-one in paging" --check 'npm test' --scope 'src/**'`,
    'werk plan compile --spec workflow.json',
  ]
  static override args = {change: Args.string({description: 'What should change, in quotes', ignoreStdin: true})}
  static override flags = {
    check: Flags.string({...MANY, summary: 'Command that must exit 0. Each is one criterion', helpValue: 'CMD'}),
    scope: Flags.string({...MANY, summary: 'Files that a candidate may change', helpValue: 'GLOB'}),
    protect: Flags.string({
      ...MANY,
      summary: 'Files that it may not. Missing ones are written first',
      helpValue: 'GLOB',
    }),
    'changes-tests': Flags.string({...MANY, summary: 'Tests that the change is meant to alter', helpValue: 'GLOB'}),
    candidates: candidatesFlag,
    agent: agentFlag,
    referee: refereeFlag,
    'test-writer': Flags.string({
      summary: 'Agent that writes missing tests (default: the first builder)',
      helpValue: 'NAME',
    }),
    model: Flags.string({summary: 'Model for Claude Code agents that name none (default sonnet)', helpValue: 'NAME'}),
    'budget-usd': budgetUsdFlag,
    minutes: minutesFlag,
    'in-session': Flags.boolean({summary: 'Have you or your interactive agent build, in slots that werk opens'}),
    'write-beats': Flags.boolean({summary: "Also write the run's takt beats, which the hook then enforces"}),
    plugins: pluginsFlag({dependsOn: ['write-beats']}),
    strict: Flags.boolean({summary: 'Reject a spec for a warning too', dependsOn: ['spec']}),
    'probe-checks': Flags.boolean({
      summary: "Run the spec's checks now, and reject it if one cannot run",
      dependsOn: ['spec'],
    }),
    spec: Flags.string({
      summary: 'Take the plan from a workflow.json or a design.json instead',
      helpValue: 'FILE',
      exclusive: [
        'check',
        'scope',
        'protect',
        'changes-tests',
        'candidates',
        'agent',
        'referee',
        'test-writer',
        'model',
        'budget-usd',
        'minutes',
        'in-session',
      ],
    }),
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Compile)
    if (flags.spec !== undefined && args.change !== undefined) this.error('Give a change or --spec, not both')
    const repo = repoOfRuns(process.cwd())
    const spec = flags.spec === undefined ? undefined : readSpec(flags.spec)
    if (isDesign(spec)) {
      const unfit = (['probe-checks', 'write-beats'] as const).find((name) => flags[name])
      if (unfit !== undefined) this.error(`${flags.spec} is a design, and --${unfit} is for workflows`)
      const design = await compileDesign(repo, spec, {file: flags.spec, strict: flags.strict})
      return this.report(design, renderDesign, 'problems' in design ? EXIT.refused : EXIT.done)
    }
    const pluginFolders = pluginFoldersOf(repo, flags.plugins)
    const compiled = await this.interruptible((signal): Promise<Compiled> => {
      if (spec !== undefined)
        return compileSpec(repo, spec, {strict: flags.strict, probeChecks: flags['probe-checks'], signal})
      return compileChange(repo, {
        statement: args.change ?? '',
        checks: flags.check ?? [],
        scope: flags.scope ?? [],
        protect: flags.protect ?? [],
        changesTests: flags['changes-tests'] ?? [],
        candidates: flags.candidates,
        builders: flags.agent,
        referee: flags.referee,
        testWriter: flags['test-writer'],
        model: flags.model,
        usd: flags['budget-usd'],
        minutes: flags.minutes,
        inSession: flags['in-session'],
        signal,
        onProgress: this.narrate,
      })
    })
    if (!('workflow' in compiled)) return this.report(compiled, renderCompiled, EXIT.refused)
    if (!flags['write-beats']) return this.report(compiled, renderCompiled)
    const takt = emitBeats(repo, {run: loadRun(repo, compiled.runId), pluginFolders, isApproved: true})
    const render = (): string => `${renderCompiled(compiled)}\n\n${renderEmission(takt)}`
    this.report({...compiled, takt}, render, takt.outcome === 'refused' ? EXIT.refused : EXIT.done)
  }
}
