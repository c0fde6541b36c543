// Where the roadmap's read-only roles are asked: a snapshot of the checkout, a budget and a folder for logs.

import * as z from 'zod'
import {type Agent, checkAgents, describeAgent} from '../../agents/agent.ts'
import {fenced} from '../../agents/brief.ts'
import type {Budget} from '../../agents/budget.ts'
import {startClock} from '../../agents/budget-clock.ts'
import type {Role} from '../../agents/role.ts'
import {gateCommandsIn} from '../../checks/project-commands.ts'
import type {Settings} from '../../config/settings.ts'
import {consult, readingSlot} from '../../contest/consult.ts'
import {EXIT, WerkError} from '../../errors.ts'
import {temporaryStore} from '../../git/object-store.ts'
import type {Repo} from '../../git/repo.ts'
import {snapshot} from '../../git/snapshot.ts'
import {withSecretsMasked} from '../../secrets.ts'
import {openPool} from '../../slots/pool.ts'
import {readText, remove} from '../../store/files.ts'
import {sha256} from '../../store/hash.ts'
import {writeStored} from '../../store/stored.ts'
import {tryJson} from '../../values.ts'
import {privatePath} from '../tree/place.ts'

const kept = z.object({version: z.literal(1), answer: z.unknown(), usd: z.number().optional()})

export interface DeskRequest {
  /** Names the logs, and is the agents' WERK_RUN. */
  readonly id: string
  readonly agents: readonly Agent[]
  readonly budget: Budget
  readonly signal: AbortSignal
  readonly onProgress: (line: string) => void
}

export interface Desk extends Disposable {
  /** Those that check the whole project. */
  readonly commands: readonly string[]
  /** An answer in the wrong shape goes back once, with what is wrong. Throws if there is none in the end. */
  ask<Answer>(agent: Agent, role: Role<Answer>, brief: string): Promise<Answer>
  /** Until this is called, the answers are kept, so that the same command does not pay for them again. */
  forget(): void
}

export async function openDesk(repo: Repo, settings: Settings, request: DeskRequest): Promise<Desk> {
  const {id, agents, budget, onProgress} = request
  await checkAgents(agents)
  using untilOpen = new DisposableStack()
  const {signal} = untilOpen.use(startClock(budget, request.signal))
  const store = untilOpen.use(temporaryStore(repo))
  const [revision, pool] = await Promise.all([snapshot(store), openPool(store, settings)])
  const slot = untilOpen.use(await readingSlot(pool, revision, signal))
  const site = {runId: id, budget, signal, logs: privatePath(repo, 'logs', id)}
  const answerFiles: string[] = []

  const ask = async <Answer>(agent: Agent, role: Role<Answer>, brief: string): Promise<Answer> => {
    const file = privatePath(
      repo,
      'answers',
      sha256([revision.tree, answerFiles.length, describeAgent(agent), brief].join('\n')),
    )
    answerFiles.push(file)
    const earlier = kept.safeParse(tryJson(readText(file) ?? '')).data
    const remembered = earlier && role.answer.safeParse(earlier.answer).data
    if (remembered !== undefined) {
      const grant = budget.request(budget.freeUsd)
      if ('settle' in grant) grant.settle({usd: earlier?.usd}, true)
      return remembered
    }

    onProgress(`${agent.name} is at work as the ${role.name}`)
    const usdBefore = budget.spent.usd
    const question = {name: role.name, agent, role, slot}
    let outcome = await consult(site, {...question, brief, wantedUsd: budget.freeUsd})
    if ('setback' in outcome && outcome.setback.kind === 'no-answer') {
      const again = `${brief}\n\n## Your last answer was refused\n\n${fenced(outcome.setback.reason)}\n`
      outcome = await consult(site, {...question, brief: again, wantedUsd: budget.freeUsd})
    }
    if ('answer' in outcome) {
      // Answers end up in files that are committed.
      const answer = role.answer.parse(withSecretsMasked(outcome.answer))
      writeStored(file, {version: 1, answer, usd: budget.spent.usd - usdBefore})
      return answer
    }
    request.signal.throwIfAborted()
    const {kind, reason} = budget.outOfTime ? {kind: 'budget', ...budget.outOfTime} : outcome.setback
    throw new WerkError(`The ${role.name} gave no usable answer`, {
      code: `agent-${kind}`,
      reason: `${reason}\nThe logs are in ${site.logs}`,
      hint: `Run the same command again${kind === 'budget' ? ', with more --budget-usd or --minutes' : ''}. What was answered is kept.`,
      exit: EXIT.unmeasured,
    })
  }
  const commands = await gateCommandsIn(slot, revision.tree)
  const open = untilOpen.move()
  return {commands, ask, forget: () => answerFiles.forEach(remove), [Symbol.dispose]: () => open.dispose()}
}
