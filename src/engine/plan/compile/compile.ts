import {cpSync} from 'node:fs'
import {join} from 'node:path'
import {DEFAULT_MODEL, defaultAgent, resolveAgent} from '../../agents/agent.ts'
import type {Cost} from '../../agents/role.ts'
import {requirePortable} from '../../checks/portable.ts'
import {gateCommands} from '../../checks/project-commands.ts'
import {MOST_CANDIDATES} from '../../config/limits.ts'
import {loadSettings, type Settings} from '../../config/settings.ts'
import {commandsOf} from '../../contest/task.ts'
import {badUsage, EXIT, WerkError} from '../../errors.ts'
import {filesIn} from '../../git/files.ts'
import {settledHead} from '../../git/head.ts'
import type {Repo} from '../../git/repo.ts'
import type {Problem} from '../../problems.ts'
import {describeProblem} from '../../problems.ts'
import {remove, writeAtomically} from '../../store/files.ts'
import {recordJson} from '../../store/python-json.ts'
import {RUNS_FOLDER} from '../record/folder.ts'
import {createRun, keepOutOfGit, newRunId, runDir} from '../record/runs.ts'
import {validateWorkflow} from '../rules/validate.ts'
import {castOf, isNoReferee} from '../workflow/cast.ts'
import {planOf} from '../workflow/plan.ts'
import {modelSchema, parseWorkflow} from '../workflow/workflow.ts'
import {type Draft, workflowOf} from './draft.ts'
import {tidyGlobs} from './globs.ts'
import {scopeChange, withWayRound} from './scoper.ts'
import {shapeOf} from './shape.ts'
import {type PlanSummary, summarize} from './summary.ts'
import {lockCompile, scoperLogs} from './workspace.ts'

const DEFAULT_CANDIDATES = 3
const SCOPER_USD = 2
const LONGEST_STATEMENT = 64_000

export interface ChangeRequest {
  readonly statement: string
  readonly checks: readonly string[]
  readonly scope: readonly string[]
  readonly protect: readonly string[]
  readonly changesTests: readonly string[]
  readonly candidates?: number | undefined
  readonly builders?: readonly string[] | undefined
  readonly referee?: string | undefined
  readonly testWriter?: string | undefined
  readonly model?: string | undefined
  readonly usd?: number | undefined
  readonly minutes?: number | undefined
  /** People or their interactive agents build the candidates. */
  readonly inSession?: boolean | undefined
  /** The step of the roadmap that it builds, whose criteria say more than their `checks`. */
  readonly step?: Draft['step'] & Pick<Draft, 'criteria'>
  readonly signal: AbortSignal
  readonly onProgress: (line: string) => void
}

export interface Question {
  readonly runId: string
  readonly shape: 'question'
  readonly statement: string
  readonly why: string
  readonly record: string
}

export interface Rejection {
  readonly problems: readonly Problem[]
}

export type Compiled = PlanSummary | Question | Rejection

/** Turns a described change into a stored plan. It runs no command that a model wrote. */
export async function compileChange(repo: Repo, request: ChangeRequest): Promise<Compiled> {
  const statement = checkedStatement(request)
  const settings = loadSettings(repo)
  const [files] = await Promise.all([filesIn(repo), settledHead(repo)])
  const tidy = (flag: string, globs: readonly string[]): string[] => tidyGlobs(flag, globs, repo, files)
  const [scope, protect, changesTests] = [
    tidy('--scope', request.scope),
    tidy('--protect', request.protect),
    tidy('--changes-tests', request.changesTests),
  ]
  const {checks, testWriter, signal, onProgress, model = DEFAULT_MODEL} = request
  const {builders = settings.plan.agents ?? [defaultAgent()], referee = settings.plan.referee ?? defaultAgent()} =
    request
  const {usd = settings.plan.budgetUsd, minutes = settings.plan.minutes} = request
  const chosen = request.candidates ?? settings.plan.candidates
  const candidates = chosen ?? Math.min(Math.max(DEFAULT_CANDIDATES, builders.length), MOST_CANDIDATES)
  // Every name is checked before a model is paid.
  const names = [...builders, ...(isNoReferee(referee) ? [] : [referee]), ...(testWriter ? [testWriter] : [])]
  const [agent = resolveAgent(defaultAgent(), settings)] = names.map((name) => resolveAgent(name, settings, model))

  requirePortable(repo, checks)

  const runId = newRunId(repo)
  const needsScoper = checks.length === 0 || scope.length === 0
  using _alive = needsScoper ? await lockCompile(repo, runId) : undefined
  if (needsScoper) onProgress(`${agent.name} is reading the repository`)
  const maxUsd = Math.min(usd ?? SCOPER_USD, SCOPER_USD)
  const onAction = (action: string): void => onProgress(`  ${action}`)
  const scoping = needsScoper
    ? await scopeChange(repo, settings, {
        runId,
        statement,
        checks,
        scope,
        candidates,
        agent,
        maxUsd,
        signal,
        onAction,
      }).catch((error: unknown) => {
        throw withWayRound(error, {checks, scope}, gateCommands({root: repo.root, files}, settings, 'unit'))
      })
    : undefined
  if (scoping?.shape === 'question') {
    remove(scoperLogs(repo, runId))
    return refuseQuestion(repo, runId, statement, scoping.why)
  }

  const criteria =
    request.step?.criteria ??
    (checks.length > 0 ? checks.map((check) => ({criterion: `${check} passes`, check})) : (scoping?.acceptance ?? []))
  const draft = {
    ...{runId, statement, criteria, builders, referee, testWriter, model, usd, minutes},
    ...shapeOf({criteria, candidates, isWidthChosen: chosen !== undefined || builders.length > 1, scoping}),
    inSession: request.inSession ?? false,
    step: request.step,
    scope: scope.length > 0 ? scope : tidy('--scope', scoping?.scope ?? []),
    protect: [...protect, ...tidy('--protect', checks.length > 0 ? [] : (scoping?.newTests ?? []))],
    changesTests: [...changesTests, ...tidy('--changes-tests', scoping?.changesTests ?? [])],
    angles: scoping?.angles ?? [],
  }
  const value = workflowOf(draft, files)
  const {problems, warnings} = validateWorkflow(value, files)
  if (problems.length > 0 && scoping !== undefined) throw unusablePlan(agent.name, problems)
  if (problems.length > 0) return {problems}
  const cost = scoping ? {usd: scoping.usd, notional: scoping.notional} : null
  const compiled = await storeWorkflow(repo, settings, {value, files, warnings}, cost)
  if (scoping === undefined) return compiled
  cpSync(scoperLogs(repo, runId), join(runDir(repo, runId), 'logs'), {recursive: true})
  remove(scoperLogs(repo, runId))
  return compiled
}

/** Stores a workflow in which `validateWorkflow` has found no problem. */
export async function storeWorkflow(
  repo: Repo,
  settings: Settings,
  {
    value,
    files,
    warnings,
  }: {readonly value: unknown; readonly files: readonly string[]; readonly warnings: readonly Problem[]},
  scoping: Cost | null,
): Promise<PlanSummary> {
  const workflow = parseWorkflow(value)
  requirePortable(repo, [
    ...commandsOf(planOf(workflow).task),
    ...workflow.phases.flatMap(({script}) => script?.command ?? []),
  ])
  const cast = castOf(workflow, settings)
  const summary = await summarize(createRun(repo, value), cast, settings, files, scoping)
  const advice = warnings.map(({rule, where, message}) => `${where}: ${rule ? `[${rule}] ` : ''}${message}`)
  return {...summary, warnings: [...advice, ...summary.warnings]}
}

export function refuseQuestion(
  repo: Repo,
  runId: string,
  statement: string,
  why = 'It asks for an answer, not for a change.',
): Question {
  const record = join(repo.root, RUNS_FOLDER, 'out-of-scope-reasoning.json')
  keepOutOfGit(repo)
  writeAtomically(record, recordJson({runId, statement, route: 'zirkel:zirkel-solve', why}))
  return {runId, shape: 'question', statement, why, record}
}

function checkedStatement({statement, checks, model}: ChangeRequest): string {
  if (statement.trim() === '')
    throw badUsage('The change is not described', 'Say what should change: werk plan compile "add a rate limit"')
  if (statement.length > LONGEST_STATEMENT) {
    throw badUsage(
      `The description is longer than ${LONGEST_STATEMENT} characters`,
      'Put the detail in a file, and name that file.',
    )
  }
  if (checks.some((check) => check.trim() === ''))
    throw badUsage('A --check is empty', "Give a command, in quotes: --check 'npm test'")
  const wrongModel = model === undefined ? undefined : modelSchema.safeParse(model).error
  if (wrongModel)
    throw badUsage(
      `--model ${wrongModel.issues[0]?.message}`,
      'For any other name, give an agent a "model" in werk.yaml.',
    )
  return statement.trim()
}

function unusablePlan(agent: string, problems: readonly Problem[]): WerkError {
  return new WerkError(`${agent} returned a plan that cannot be run`, {
    code: 'agent-no-answer',
    reason: problems.map(describeProblem).join('\n'),
    hint: 'Say more about the change, or give --check and --scope.',
    exit: EXIT.unmeasured,
  })
}
