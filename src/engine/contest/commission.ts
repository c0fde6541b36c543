import {dirname, join} from 'node:path'
import * as z from 'zod'
import type {Agent} from '../agents/agent.ts'
import {writeBuilderRules} from '../agents/builder-rules.ts'
import {dispatch} from '../agents/dispatch.ts'
import type {Cost, Setback} from '../agents/role.ts'
import {gateCommandsIn} from '../checks/project-commands.ts'
import {asWerkError, WerkError} from '../errors.ts'
import type {ObjectStore} from '../git/object-store.ts'
import type {Revision} from '../git/trees.ts'
import type {Env} from '../process/environment.ts'
import {ROADMAP_FILES} from '../project/roadmap-folder.ts'
import {maskSecrets} from '../secrets.ts'
import {holderOf, holdSlot, releaseHold} from '../slots/holds.ts'
import {leftOutOf} from '../slots/left-out.ts'
import {leaseNamedSlot, leaseSlot, type Slot} from '../slots/pool.ts'
import {captureSlot, prepareSlot} from '../slots/prepare.ts'
import type {LeftOut, Start} from '../slots/start.ts'
import {lastLines} from '../words.ts'
import type {Unsaved} from './records.ts'
import {freshLog, type Site} from './site.ts'
import {commandsOf, type Task} from './task.ts'

// A writer need not answer at all.
const declineSchema = z.object({impossible: z.string().min(1).optional().describe('Why it cannot be done')}).catch({})

/** One piece of writing for one agent. */
export interface Commission {
  /** Unique in the run. */
  readonly name: string
  readonly role: string
  readonly agent: Agent
  readonly brief: string
  readonly base: Revision
  /** What the run guard holds it to. That is only an early warning. */
  readonly bounds: Pick<Task, 'scope' | 'protect'>
  readonly env?: Env
  readonly wantedUsd: number
  /** Where an earlier process left off. */
  readonly unsaved: Unsaved | undefined
  /** Untracked files that are no part of the work. */
  readonly isNoise?: (path: string) => boolean
  readonly onAction: (action: string) => void
  /** Must store where the work is, so that a crash cannot lose it. */
  readonly onUnsaved: (unsaved: Unsaved, cost?: Cost) => void
  /** Must store the tree, and forget where it was. Without `finished` it is the remains of a try that broke off. */
  readonly save: (tree: string, finished: Unsaved['finished'], leftOut: LeftOut) => Promise<void>
}

/** Has an agent write in a slot, and saves what it wrote before anyone else gets that slot. */
export async function commission(site: Site, job: Commission): Promise<Setback | undefined> {
  if (await recover(site, job)) return undefined
  const {pool, budget, signal, runId} = site
  const grant = budget.request(job.wantedUsd)
  if ('reason' in grant) return {kind: 'budget', reason: grant.reason}

  using cleanup = new DisposableStack()
  cleanup.use(grant)
  const {slot, prepared} = await pool.onACore(async () => {
    const slot = cleanup.use(leaseSlot(pool, 'build'))
    const setupLog = freshLog(site, `${job.name}.${job.role}.setup`)
    return {
      slot,
      prepared: await prepareSlot(slot, {revision: job.base, setupLog, usersOwn: site.usersOwn?.(), signal}),
    }
  })
  if ('failure' in prepared) {
    const {command, output} = prepared.failure
    return {kind: 'environment', reason: `"${command}" failed in its slot: ${lastLines(output, 1)}`}
  }

  const unsaved = {slot: slot.name, start: prepared.start}
  job.onUnsaved(unsaved)
  holdSlot(dirname(slot.root), holderName(site.pool.store, job.name))
  const outcome = await dispatch(
    job.agent,
    {name: job.role, access: 'write', answer: declineSchema},
    {
      brief: job.brief,
      slot,
      log: freshLog(site, `${job.name}.${job.role}`),
      env: {WERK_RUN: runId, ...job.env, ...guardOf(site, slot, job)},
      maxUsd: grant.maxUsd,
      commands: [...commandsOf(site.task), ...(await gateCommandsIn(slot, job.base.tree))],
      signal,
      onAction: job.onAction,
    },
  )
  const finished =
    'setback' in outcome
      ? undefined
      : {message: outcome.message, impossible: outcome.answer.impossible && maskSecrets(outcome.answer.impossible)}
  grant.settle(outcome, finished !== undefined)
  job.onUnsaved({...unsaved, finished}, outcome)
  await saveSlot(slot, prepared.start, finished, job)
  return 'setback' in outcome ? outcome.setback : undefined
}

/** What a slot is held under while it has this run's work in it. */
export function holderName({objects}: ObjectStore, name = ''): string {
  return `${objects}\n${name}`
}

function guardOf({runId, pool}: Site, {root, control}: Slot, {name, bounds: {scope, protect}}: Commission): Env {
  const place = {root, checkout: pool.store.repo.root, ignoreCase: pool.traits.ignoreCase}
  return writeBuilderRules(join(control, 'guard.json'), {
    runId,
    candidate: name,
    scope,
    protect: [...protect, ROADMAP_FILES],
    ...place,
  })
}

/** Saves what an earlier process left in a slot. Says whether that was the finished work. */
async function recover(site: Site, job: Commission): Promise<boolean> {
  const {unsaved} = job
  if (unsaved === undefined || holderOf(join(site.pool.dir, unsaved.slot)) !== holderName(site.pool.store, job.name))
    return false
  using slot = await leaseNamedSlot(site.pool, unsaved.slot)
  await saveSlot(slot, unsaved.start, unsaved.finished, job)
  return unsaved.finished !== undefined
}

async function saveSlot(slot: Slot, start: Start, finished: Unsaved['finished'], job: Commission): Promise<void> {
  try {
    const tree = await captureSlot(slot, start, job.isNoise)
    await job.save(tree, finished, await leftOutOf(slot, start))
  } catch (cause) {
    const {message, reason = message, hint, code, exit} = asWerkError(cause)
    throw new WerkError(`It could not be saved, so its work stays in ${slot.root}`, {code, reason, hint, exit, cause})
  }
  releaseHold(dirname(slot.root))
}
