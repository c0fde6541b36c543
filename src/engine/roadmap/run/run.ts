import {resolveAgent} from '../../agents/agent.ts'
import {Budget, NOTHING_SPENT, type Spent} from '../../agents/budget.ts'
import {startClock} from '../../agents/budget-clock.ts'
import {loadSettings} from '../../config/settings.ts'
import {asWerkError, EXIT, type ExitCode} from '../../errors.ts'
import type {Repo} from '../../git/repo.ts'
import {isNoReferee} from '../../plan/workflow/cast.ts'
import {PAST_A_LOOK_MS, tryLock} from '../../store/lock.ts'
import {count, dollars} from '../../words.ts'
import {activityOf, announceWork} from '../next/activity.ts'
import {decideNext, type Next} from '../next/next.ts'
import {describeChange} from '../recalibrate/diff.ts'
import {recalibrate, skipRecalibration} from '../recalibrate/recalibrate.ts'
import type {Node} from '../tree/node.ts'
import {lockOf} from '../tree/place.ts'
import {readTree} from '../tree/read.ts'
import {refuseAgents} from '../tree/write.ts'
import {closePhase} from './measure.ts'
import {type Deed, type Session, superseded} from './session.ts'
import {workOnStep} from './step.ts'

/** Errors that are about one node. Any other would be met at the next node too. */
const OF_ONE_NODE =
  /^(?:beat-unmet|line-stopped|run-busy|landing-unmeasured|absolute-check|bad-glob|damaged-record|plan-changed)$/

export interface RunRequest extends Omit<Session, 'repo' | 'settings' | 'budget'> {
  readonly usd?: number | undefined
  readonly minutes?: number | undefined
  /** The most steps to work on. */
  readonly steps?: number | undefined
}

export interface Ran extends Next {
  readonly deeds: readonly Deed[]
  /** Why it ended although there is more to do. */
  readonly halt: string | null
  readonly spent: Spent
}

/** Acts on `next` until it must wait. A second process finds the lock taken, and does nothing. */
export async function runRoadmap(repo: Repo, request: RunRequest): Promise<{ran: Ran; exit: ExitCode}> {
  refuseAgents()
  readTree(repo)
  const settings = loadSettings(repo)
  for (const name of [...(request.builders ?? []), request.referee, request.planner])
    if (name !== undefined && !isNoReferee(name)) resolveAgent(name, settings)
  const {
    usd = settings.roadmap.budgetUsd,
    minutes = settings.roadmap.minutes,
    steps = Number.POSITIVE_INFINITY,
  } = request
  const budget = new Budget({dispatches: Number.POSITIVE_INFINITY, usd, minutes}, NOTHING_SPENT)
  const deeds: Deed[] = []
  const ended = (next: Next, exit: ExitCode, halt: string | null = null): {ran: Ran; exit: ExitCode} => ({
    ran: {...next, deeds, halt, spent: budget.spent},
    exit,
  })

  using lock = tryLock(lockOf(repo, 'run'), {patienceMs: PAST_A_LOOK_MS})
  if (lock === undefined) return ended({decision: 'wait', reason: 'another "werk roadmap run" is at work'}, EXIT.done)
  using clock = startClock(budget, request.signal)
  const session = {...request, repo, settings, budget, signal: clock.signal}
  const [held, worked] = [new Set<string>(), new Set<string>()]
  for (;;) {
    announceWork(repo, undefined)
    const tree = readTree(repo)
    const next = decideNext(tree, activityOf(repo, tree), held)
    const last = deeds.at(-1)
    const spentUp =
      budget.outOfTime?.reason ?? (budget.freeUsd > 0 ? undefined : `the budget of ${dollars(usd)} is used up`)
    if (request.signal.aborted) return ended(next, EXIT.interrupted, 'interrupted. What was finished is kept')
    if (last?.holdsAll) return ended(next, last.exit ?? EXIT.unmeasured, spentUp ?? last.reason)
    if (next.node === undefined || next.decision === 'decide' || next.decision === 'wait')
      return ended(next, next.decision === 'decide' ? EXIT.waiting : (deeds.find(({exit}) => exit)?.exit ?? EXIT.done))
    if (spentUp !== undefined) return ended(next, EXIT.unmeasured, spentUp)

    const node = tree.get(next.node.id)
    if (next.decision === 'continue' && node.level === 'step' && worked.add(node.id).size > steps)
      return ended(next, EXIT.done, `it was to work on ${count(steps, 'step')}`)
    // A recalibration is work on the whole plan, and may change the node that it is about.
    announceWork(repo, next.decision === 'recalibrate' ? tree.rootOf(node) : node)
    const deed = await act(session, next, node)
    deeds.push(deed)
    if (deed.result === 'held') held.add(node.id)
  }
}

async function act(session: Session, {decision}: Next, node: Node): Promise<Deed> {
  try {
    if (decision === 'recalibrate') return await recalibrateFor(session, node)
    return await (node.level === 'phase' ? closePhase(session, node) : workOnStep(session, node))
  } catch (error) {
    const {code, message, reason, hint, exit} = asWerkError(error)
    if (code === 'bug') throw error
    const skip = decision === 'recalibrate' && 'To go on without it, run: werk roadmap recalibrate --skip'
    return {
      ...{node: node.id, result: 'held', reason: [message, reason, hint, skip].filter(Boolean).join('\n')},
      exit: code === 'interrupted' ? EXIT.unmeasured : exit,
      holdsAll: decision === 'recalibrate' || !OF_ONE_NODE.test(code),
    }
  }
}

async function recalibrateFor(session: Session, node: Node): Promise<Deed> {
  const {id, revision} = node
  const onProgress = (text: string): void => session.onProgress({kind: 'note', text})
  try {
    const {summary, changes} = await recalibrate(session.repo, {
      ...session,
      node: id,
      revision,
      mode: 'unattended',
      onProgress,
    })
    return {node: id, result: 'recalibrated', reason: [summary, ...changes.map(describeChange)].join('\n')}
  } catch (error) {
    const {code, reason: cause = ''} = asWerkError(error)
    if (code === 'stale') return superseded(node)
    if (code !== 'agent-no-answer') throw error
    // The planner was paid twice for nothing. From cron, that must not happen again at every start.
    const reason = `The planner gave no usable answer, so nothing was changed: ${cause.split('\n', 1)[0]}`
    await skipRecalibration(session.repo, id, 'run', reason)
    return {node: id, result: 'recalibrated', reason}
  }
}
