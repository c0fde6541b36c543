import {join} from 'node:path'
import * as z from 'zod'
import {type Agent, checkAgents} from '../../agents/agent.ts'
import {fenced, fillBrief} from '../../agents/brief.ts'
import {dispatch} from '../../agents/dispatch.ts'
import type {Cost, Role} from '../../agents/role.ts'
import {gateCommandsIn} from '../../checks/project-commands.ts'
import type {Settings} from '../../config/settings.ts'
import {glob} from '../../config/values.ts'
import {readingSlot} from '../../contest/consult.ts'
import {EXIT, WerkError} from '../../errors.ts'
import {temporaryStore} from '../../git/object-store.ts'
import type {Repo} from '../../git/repo.ts'
import {snapshot} from '../../git/snapshot.ts'
import {deadline} from '../../process/awake-clock.ts'
import {openPool} from '../../slots/pool.ts'
import {clip, hintQuote} from '../../words.ts'
import template from './scoper.md' with {type: 'text'}
import {scoperLogs, scoperStoreName} from './workspace.ts'

const MOST_MINUTES = 10
const MOST_CHECKS_OFFERED = 3

const scopingSchema = z.object({
  shape: z.enum(['change', 'question']),
  why: z.string().optional(),
  scope: z.array(glob).default([]),
  acceptance: z.array(z.object({criterion: z.string().min(1), check: z.string().nullish()})).default([]),
  newTests: z.array(glob).default([]),
  changesTests: z.array(glob).default([]),
  angles: z.array(z.string()).default([]),
  oneRightAnswer: z.boolean().default(false),
  sources: z.array(z.string()).default([]),
})
export type Scoping = z.infer<typeof scopingSchema>

const SCOPER: Role<Scoping> = {name: 'scoper', access: 'read', answer: scopingSchema}

export interface ScopingRequest {
  readonly runId: string
  readonly statement: string
  readonly checks: readonly string[]
  readonly scope: readonly string[]
  readonly candidates: number
  readonly agent: Agent
  readonly maxUsd: number
  readonly signal: AbortSignal
  readonly onAction: (action: string) => void
}

/** Has a read-only agent read a snapshot of the repository, which holds no ignored secrets, and propose a plan. */
export async function scopeChange(repo: Repo, settings: Settings, request: ScopingRequest): Promise<Scoping & Cost> {
  const {runId, agent, maxUsd, onAction} = request
  await checkAgents([agent])
  using store = temporaryStore(repo, scoperStoreName(runId))
  const [revision, pool] = await Promise.all([snapshot(store), openPool(store, settings)])
  using slot = await readingSlot(pool, revision, request.signal)

  using inTime = deadline(MOST_MINUTES, request.signal)
  const log = join(scoperLogs(repo, runId), 'scoper.log')
  const outcome = await dispatch(agent, SCOPER, {
    brief: briefFor(request, await gateCommandsIn(slot, revision.tree)),
    slot,
    log,
    env: {WERK_RUN: runId},
    maxUsd,
    signal: inTime.signal,
    onAction,
  })
  request.signal.throwIfAborted()
  if ('answer' in outcome) return {...outcome.answer, usd: outcome.usd, notional: outcome.notional}

  const {kind, reason} = outcome.setback
  throw new WerkError(`${agent.name} did not return a plan`, {
    code: `agent-${kind}`,
    reason: `${inTime.signal.aborted ? `It took more than ${MOST_MINUTES} minutes` : reason}\nIts log is ${log}`,
    hint: 'Try again.',
    exit: EXIT.unmeasured,
  })
}

/** Adds to an agent's failure the flags that make its reading needless. `tests` are the project's own commands. */
export function withWayRound(
  error: unknown,
  {checks, scope}: Pick<ScopingRequest, 'checks' | 'scope'>,
  tests: readonly string[],
): unknown {
  if (!(error instanceof WerkError && error.code.startsWith('agent-'))) return error
  const offered = tests.length > 0 && tests.length <= MOST_CHECKS_OFFERED ? tests : ['COMMAND']
  const flags = [
    ...(checks.length > 0 ? [] : offered.map((command) => `--check ${hintQuote(command)}`)),
    ...(scope.length > 0 ? [] : ["--scope '**'"]),
  ]
  const hint = `${error.hint}\nTo compile without a model, add: ${flags.join(' ')}`
  return new WerkError(error.message, {...error, hint})
}

function briefFor({statement, checks, scope, candidates}: ScopingRequest, commands: readonly string[]): string {
  const decided = [...checks.map((check) => `check: ${check}`), ...scope.map((each) => `scope: ${each}`)]
  return fillBrief(template, {
    statement: fenced(statement),
    decided: decided.length > 0 ? fenced(decided.join('\n')) : 'Nothing.',
    commands:
      commands.length > 0 ? fenced(commands.map((command) => clip(command, 200)).join('\n')) : 'None were found.',
    candidates: String(candidates),
  })
}
