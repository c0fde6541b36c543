import type {Agent} from '../agents/agent.ts'
import {type Dispatched, dispatch} from '../agents/dispatch.ts'
import type {Role} from '../agents/role.ts'
import type {Revision} from '../git/trees.ts'
import type {Env} from '../process/environment.ts'
import {leaseSlot, type Pool, type Slot} from '../slots/pool.ts'
import {prepareSlot} from '../slots/prepare.ts'
import {freshLog, type Site} from './site.ts'

export interface Question<Answer> {
  /** Starts the name of its log. */
  readonly name: string
  readonly agent: Agent
  readonly role: Role<Answer>
  readonly brief: string
  readonly slot: Slot
  readonly wantedUsd: number
  readonly env?: Env
}

/** Has an agent that only reads answer one question, within the budget. */
export async function consult<Answer>(
  site: Pick<Site, 'runId' | 'budget' | 'logs' | 'signal'>,
  {name, agent, role, brief, slot, wantedUsd, env}: Question<Answer>,
): Promise<Dispatched<Answer>> {
  const grant = site.budget.request(wantedUsd)
  if ('reason' in grant) return {setback: {kind: 'budget', reason: grant.reason}}
  using _unlessSettled = grant
  const assignment = {brief, slot, log: freshLog(site, name), env: {...env, WERK_RUN: site.runId}, signal: site.signal}
  const outcome = await dispatch(agent, role, {...assignment, maxUsd: grant.maxUsd})
  grant.settle(outcome, 'answer' in outcome)
  return outcome
}

/** A slot for agents that only read. Nothing is installed in it, and any number of them can share it. */
export function readingSlot(pool: Pool, revision: Revision, signal: AbortSignal): Promise<Slot> {
  return pool.onACore(async () => {
    using untilReady = new DisposableStack()
    const slot = untilReady.use(leaseSlot(pool, 'build'))
    await prepareSlot(slot, {revision, signal})
    untilReady.move()
    return slot
  })
}
