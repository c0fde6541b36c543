import {builtInsOf, describeAgent} from '../../agents/agent.ts'
import type {Limits} from '../../agents/budget.ts'
import {type BuiltInAgent, CLIS, installHint, shellOf} from '../../agents/built-in.ts'
import type {Shell} from '../../agents/cli.ts'
import type {Cost} from '../../agents/role.ts'
import type {Settings} from '../../config/settings.ts'
import type {Criterion} from '../../contest/task.ts'
import {gateOf} from '../../gate/gate.ts'
import {globMatcher} from '../../globs.ts'
import {findSandbox} from '../../process/confine.ts'
import {findProgram} from '../../process/environment.ts'
import {installsOfCheckout} from '../../slots/setup.ts'
import {hintQuote, someOf} from '../../words.ts'
import type {Run} from '../record/runs.ts'
import type {Cast} from '../workflow/cast.ts'
import {anglesOf, contestsOf} from '../workflow/course.ts'
import type {Phase} from '../workflow/workflow.ts'
import {testsBoundToChange} from './bound-to-change.ts'

/** All that someone agrees to by typing `plan run`. */
export interface PlanSummary {
  readonly runId: string
  readonly shape: 'change'
  readonly statement: string
  readonly scope: readonly string[]
  readonly protect: readonly string[]
  readonly changesTests: readonly string[]
  /** Further tests that the description seems to alter. Only `--changes-tests` lets it. */
  readonly proposedChangesTests: readonly string[]
  readonly acceptance: readonly Criterion[]
  /** The tests that an agent writes before anything is built. */
  readonly fixture: {readonly files: readonly string[]; readonly agent: string} | null
  readonly candidates: readonly {readonly id: string; readonly angle: string; readonly agent: string}[]
  readonly referee: string | null
  /** Who plays the phases that are neither contests nor their referees. */
  readonly others: readonly {readonly phase: string; readonly agent: string}[]
  /** The gate's commands, which the leader runs too. */
  readonly gate: readonly string[]
  readonly setup: readonly string[]
  /** The sandbox that checks run in. With none, they have the user's rights. */
  readonly confinement: string | null
  readonly shells: readonly {readonly agent: string; readonly shell: Shell}[]
  readonly budget: Limits
  /** The agents that report no cost, so that the dollar budget does not hold them. */
  readonly uncounted: readonly string[]
  readonly phases: readonly Phase[]
  /** What reading the repository cost. It is not part of the run's budget. */
  readonly scoping: Cost | null
  readonly warnings: readonly string[]
  readonly workflow: string
  readonly next: string
}

export async function summarize(
  run: Run,
  cast: Cast,
  settings: Settings,
  files: readonly string[],
  scoping: Cost | null,
): Promise<PlanSummary> {
  const {id, plan, repo} = run
  const {statement, scope, protect, changesTests, criteria} = plan.task
  const sandbox = await findSandbox()
  const isNew = (glob: string): boolean => !files.some(globMatcher([glob]))
  const contests = contestsOf(plan.legs)
  const candidates = contests
    .flatMap((leg) => anglesOf(leg).map((angle) => ({angle, phase: leg.phase.id})))
    .map((each, at) => ({id: `c${at + 1}`, ...each}))
  const testWriter = plan.phases.fixture && cast.agentOf(plan.phases.fixture)
  const referee = cast.refereeOf(run.workflow.phases.find(({kind}) => kind === 'fanout-blind'))
  const writers = [...(cast.isByHand ? [] : candidates.map(cast.builderOf)), ...(testWriter ? [testWriter] : [])]
  const others = plan.legs.filter(({kind}) => kind === 'survey' || kind === 'counsel' || kind === 'synthesis')
  const workers = [...writers, ...others.map(({phase}) => cast.agentOf(phase))]
  const builtIns = builtInsOf([...writers, referee, ...workers])
  const unmatched = scope.filter((glob) => !protect.includes(glob) && isNew(glob))
  const proposed = await testsBoundToChange(repo, plan.task, files)
  return {
    runId: id,
    shape: 'change',
    statement,
    scope,
    protect,
    changesTests,
    proposedChangesTests: proposed,
    acceptance: criteria,
    fixture: testWriter ? {files: plan.fixtureFiles.filter(isNew), agent: describeAgent(testWriter)} : null,
    candidates: candidates.map((each) => ({
      ...each,
      agent: cast.isByHand ? 'you, or your own agent' : describeAgent(cast.builderOf(each)),
    })),
    referee: referee ? describeAgent(referee) : null,
    others: others.map(({phase}) => ({phase: phase.id, agent: describeAgent(cast.agentOf(phase))})),
    gate: gateOf({root: repo.root, files}, settings).stages.flatMap(({jobs}) =>
      jobs.map(({folder, command}) => (folder === '.' ? command : `in ${folder}: ${command}`)),
    ),
    setup: installsOfCheckout(repo, settings, files),
    confinement: (settings.checks.confine && sandbox?.name) || null,
    shells: builtInsOf(writers).map((agent) => ({agent: agent.name, shell: shellOf(agent, sandbox)})),
    budget: plan.limits,
    uncounted: builtIns.filter(({kind}) => !CLIS[kind].countsDollars).map(({name}) => name),
    phases: run.workflow.phases,
    scoping,
    warnings: [
      ...(unmatched.length > 0
        ? [`No file matches ${someOf(unmatched)} yet. Globs and checks start at the root of the repository.`]
        : []),
      ...proposeChangesTests(proposed),
      ...missingClis(builtIns, builtInsOf(workers)),
    ],
    workflow: `${run.dir}/workflow.json`,
    next: `werk plan run ${id}`,
  }
}

function proposeChangesTests(tests: readonly string[]): string[] {
  if (tests.length === 0) return []
  const flags = tests.map((path) => `--changes-tests ${hintQuote(path)}`).join(' ')
  return [
    `The description seems to alter tests, and a candidate that has to do so cannot win by itself. To allow it, compile again with: ${flags}`,
  ]
}

/** `workers` are those of the agents that do more than referee. */
function missingClis(agents: readonly BuiltInAgent[], workers: readonly BuiltInAgent[]): string[] {
  const missing = [...new Set(agents.map(({kind}) => kind))].filter((kind) => findProgram(kind) === undefined)
  return missing.map((kind) =>
    workers.some((worker) => worker.kind === kind)
      ? `This plan needs ${CLIS[kind].title}, which is not on PATH. ${installHint(kind)}`
      : `The referee is ${CLIS[kind].title}, which is not on PATH. To let the checks decide alone, add: --referee none`,
  )
}
