import {type Agent, describeAgent} from '../../agents/agent.ts'
import type {Limits} from '../../agents/budget.ts'
import {type Shell, shellOf} from '../../agents/claude/settings.ts'
import type {Cost} from '../../agents/role.ts'
import type {Settings} from '../../config/settings.ts'
import type {Criterion} from '../../contest/task.ts'
import {gateOf} from '../../gate/gate.ts'
import {globMatcher} from '../../globs.ts'
import {findConfiner} from '../../process/confine.ts'
import {findProgram} from '../../process/environment.ts'
import {installsOfCheckout} from '../../slots/setup.ts'
import {someOf} from '../../words.ts'
import type {Cast} from '../cast.ts'
import {anglesOf, contestsOf} from '../course.ts'
import type {Run} from '../runs.ts'
import type {Phase} from '../workflow.ts'

/** All that someone agrees to by typing `plan run`. */
export interface PlanSummary {
  readonly runId: string
  readonly shape: 'change'
  readonly statement: string
  readonly scope: readonly string[]
  readonly protect: readonly string[]
  readonly changesTests: readonly string[]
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
  readonly shells: readonly Shell[]
  readonly budget: Limits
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
  const confiner = await findConfiner()
  const isNew = (glob: string): boolean => !files.some(globMatcher([glob]))
  const contests = contestsOf(plan.legs)
  const candidates = contests
    .flatMap((leg) => anglesOf(leg).map((angle) => ({angle, phase: leg.phase.id})))
    .map((each, at) => ({id: `c${at + 1}`, ...each}))
  const testWriter = plan.phases.fixture && cast.agentOf(plan.phases.fixture)
  const referee = cast.refereeOf(run.workflow.phases.find(({kind}) => kind === 'fanout-blind'))
  const writers = [...(cast.isByHand ? [] : candidates.map(cast.builderOf)), ...(testWriter ? [testWriter] : [])]
  const others = plan.legs.filter(({kind}) => kind === 'survey' || kind === 'counsel' || kind === 'synthesis')
  const unmatched = scope.filter((glob) => !protect.includes(glob) && isNew(glob))
  return {
    runId: id,
    shape: 'change',
    statement,
    scope,
    protect,
    changesTests,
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
    confinement: (settings.checks.confine && confiner?.name) || null,
    shells: [...new Set(writers.flatMap((agent) => (agent.kind === 'claude' ? [shellOf(agent, confiner)] : [])))],
    budget: plan.limits,
    phases: run.workflow.phases,
    scoping,
    warnings: [
      ...(unmatched.length > 0
        ? [`No file matches ${someOf(unmatched)} yet. Globs and checks start at the root of the repository.`]
        : []),
      ...missingClaude([...writers, referee, ...others.map(({phase}) => cast.agentOf(phase))]),
    ],
    workflow: `${run.dir}/workflow.json`,
    next: `werk plan run ${id}`,
  }
}

function missingClaude(agents: readonly (Agent | undefined)[]): string[] {
  if (!agents.some((agent) => agent?.kind === 'claude') || findProgram('claude') !== undefined) return []
  return [
    'This plan needs Claude Code, which is not on PATH. To install it, run: npm install -g @anthropic-ai/claude-code',
  ]
}
