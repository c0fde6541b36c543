// The loop takes one small step at a time, each from the ledger as it is. So starting and resuming are the same.

import {join} from 'node:path'
import type {Limits, Spent} from '../../agents/budget.ts'
import {loadSettings} from '../../config/settings.ts'
import {temporaryStore} from '../../git/object-store.ts'
import {lockPath, openRepo, type Repo} from '../../git/repo.ts'
import type {Stage} from '../../ledger/docs.ts'
import {andonCommand, decisionCommand, stopSentence} from '../../ledger/line.ts'
import {findStage, findWire} from '../../ledger/stream.ts'
import {openPool} from '../../slots/pool.ts'
import {isFolder} from '../../store/links.ts'
import {takeLock} from '../../store/lock.ts'
import {count, dollars} from '../../words.ts'
import {type Board, readBoard} from '../board/board.ts'
import {cursorOf} from '../board/cursor.ts'
import {openAndon} from '../record/open.ts'
import {checkSettings, survey, wireToProve} from '../site.ts'
import {fixGap, jobInHand} from './fix.ts'
import {type Halt, stopped, unmeasured, waiting} from './halt.ts'
import {isScanDue} from './scan.ts'
import {type Closed, type LoopRequest, Session} from './session.ts'
import {startLedger} from './start.ts'
import {FRESH_STATE, loadState, storeState} from './state.ts'
import {isProofDue, visit} from './visit.ts'

export interface LoopResult extends Omit<Halt, 'isOverBudget'>, Pick<Board, 'wires' | 'stops' | 'cursor'> {
  /** The gaps that this process closed. */
  readonly closed: readonly Closed[]
  readonly spent: Spent
  readonly budget: Limits
}

export async function runLoop(request: LoopRequest): Promise<LoopResult> {
  const repo = openRepo(request.cwd)
  const {place} = openAndon(request.cwd)
  checkSettings(place)
  const settings = loadSettings(repo)
  using cleanup = new DisposableStack()
  cleanup.use(lockLoop(repo))
  const store = cleanup.use(temporaryStore(repo, 'andon-loop'))
  const stored = isFolder(place.dir) ? loadState(repo) : FRESH_STATE
  const session = cleanup.use(new Session(request, place, await openPool(store, settings), stored))

  const {isOverBudget, ...halt} = (await startLedger(session)) ?? (await runToHalt(session))
  const {wires, stops, cursor} = await readBoard({repo, place})
  const {closed, spent, limits: budget} = session
  session[Symbol.dispose]()
  // A budget is for one cycle.
  if (halt.state === 'converged') storeState(repo, {...FRESH_STATE, scanned: session.state.scanned})
  return {...halt, ...(isOverBudget && overBudget(session)), closed, wires, stops, cursor, spent, budget}
}

async function runToHalt(session: Session): Promise<Halt> {
  try {
    for (;;) {
      session.signal.throwIfAborted()
      const halt = await step(session)
      if (halt !== undefined) return halt
      session.save({})
    }
  } catch (error) {
    if (session.budget.outOfTime === undefined || session.request.signal.aborted) throw error
    return {...unmeasured('Out of time.'), isOverBudget: true}
  } finally {
    session.save({})
  }
}

async function step(session: Session): Promise<Halt | undefined> {
  const seen = await survey(session)
  const {ledger, line, stale} = seen
  const escalated = line.stops.find(({kind}) => kind === 'reopened')
  if (escalated !== undefined) return waiting(stopSentence(escalated), decisionCommand('settle', escalated.target))
  const unplaced = line.stops.find(({kind, target}) => kind !== 'radius' && !findWire(ledger.stages, target))
  if (unplaced !== undefined) {
    const reason = `${stopSentence(unplaced)} That is no wire of the stream.`
    if (unplaced.kind !== 'hold') return stopped(reason, decisionCommand('retire', unplaced.doc))
    const wires = `Its "wire" has to name two of these stages: ${ledger.stages.map(({title}) => title).join(', ')}`
    return stopped(`${reason}\n${wires}. Correct ${join(ledger.dir, unplaced.doc)}.md, or restore its stages.`)
  }

  const inHand = jobInHand(session, seen)
  if (inHand !== undefined) return fixGap(session, seen, inHand)

  const cursor = cursorOf(ledger, line, stale)
  // After a cycle has converged, any change starts the next one.
  const isDue = (each: Stage): boolean =>
    session.hasMeasured || isScanDue(session, seen, each) || isProofDue(session, seen, each)
  const stage =
    cursor === undefined
      ? ledger.stages.find(isDue)
      : (findStage(ledger.stages, cursor.stage) ?? (cursor.gap && wireToProve(ledger, cursor.gap).from))
  if (stage !== undefined) return visit(session, seen, stage, cursor?.gap)
  const reason = `Nothing has changed since cycle ${ledger.history.convergedCycles.at(-1)} converged.`
  return {state: 'converged', reason, next: null}
}

/** Names what was spent, and the flags that raise each limit that is used up. */
function overBudget({spent, limits}: Session): Pick<Halt, 'reason' | 'next'> {
  const minutes = spent.ms >= limits.minutes * 60_000 ? ['--minutes', `${2 * limits.minutes}`] : []
  const dispatches = spent.dispatches >= limits.dispatches ? ['--dispatches', `${spent.dispatches + 20}`] : []
  const usd = minutes.length + dispatches.length === 0 ? ['--budget-usd', `${Math.ceil(spent.usd + limits.usd)}`] : []
  const used = `${dollars(spent.usd)}, ${count(spent.dispatches, 'dispatch')} and ${count(Math.round(spent.ms / 60_000), 'minute')}`
  return {
    reason: `The cycle's budget is used up, after ${used}.`,
    next: andonCommand('loop', ...minutes, ...dispatches, ...usd),
  }
}

function lockLoop(repo: Repo): Disposable {
  return takeLock(lockPath(repo, 'andon-loop'), 'Another loop is working on this ledger', {
    code: 'loop-busy',
    hint: `Wait for it, or stop it with Ctrl-C. To follow it, run: ${andonCommand('status', '--watch')}`,
  })
}
