// A step is a plan run. Each stage here is stored before the next begins, so a kill at any point is resumed.

import {asWerkError, EXIT} from '../../errors.ts'
import {compileChange} from '../../plan/compile/compile.ts'
import {landRun} from '../../plan/land/land.ts'
import {lockRun, type Run, saveState} from '../../plan/record/runs.ts'
import {limitsOf} from '../../plan/record/terms.ts'
import {runPlan} from '../../plan/run/run.ts'
import {type RunView, viewOf} from '../../plan/view/view.ts'
import {describeProblem} from '../../problems.ts'
import {dollars, lastLines, someOf} from '../../words.ts'
import {hasRun} from '../next/activity.ts'
import {block, close, leaveRun, link} from '../tree/edits.ts'
import {checksOf, type Node, termsOf} from '../tree/node.ts'
import {readTree} from '../tree/read.ts'
import {writeTree} from '../tree/write.ts'
import {backgroundOf} from './background.ts'
import {loweredBar} from './exits.ts'
import {closeIfMet} from './measure.ts'
import {type Deed, isUnchanged, record, recordStop, type Session, superseded} from './session.ts'

const LEAST_USD_A_BUILDER = 1
/** Refusals to land that are about the moment, and not about the diff. */
const PASSING_REFUSALS = ['beat-unmet', 'line-stopped', 'underway']

export async function workOnStep(session: Session, seen: Node): Promise<Deed> {
  const step = hasRun(session.repo, seen) && seen.runTerms === termsOf(seen) ? seen : await begin(session, seen)
  if ('result' in step) return step
  using run = lockRun(session.repo, step.run)
  if (run.state.status === 'undone')
    return recordStop(session, step, {kind: 'needs-person', reason: `run ${run.id} was undone`})
  if (run.state.landing === undefined) {
    const stopped = (await compete(session, step, run)) ?? (await land(session, step, run))
    if (stopped !== undefined) return stopped
  }
  return closeLanded(session, step, run)
}

/** Compiles the step and returns it with its run, unless there is no need to. */
async function begin(session: Session, seen: Node): Promise<Node | Deed> {
  const {repo, builders, referee, candidates, signal} = session
  const met = seen.mustBuild ? undefined : await closeIfMet(session, seen)
  if (met !== undefined) return met

  const compiled = await compileChange(repo, {
    ...{statement: seen.goal, checks: checksOf(seen), protect: seen.protect, changesTests: seen.changesTests},
    scope: seen.scope.length > 0 ? seen.scope : ['**'],
    step: {node: seen.id, criteria: seen.criteria, background: backgroundOf(readTree(repo), seen)},
    ...{builders, referee, candidates, signal, onProgress: (text) => session.onProgress({kind: 'note', text})},
  })
  if (!('workflow' in compiled)) {
    const why = 'problems' in compiled ? compiled.problems.map(describeProblem) : [compiled.why]
    return recordStop(session, seen, {kind: 'failed', reason: `it cannot be compiled: ${why.join('; ')}`})
  }
  const {runId} = compiled
  session.onProgress({kind: 'note', text: `Building ${seen.id} in run ${runId}`})
  const {result} = await writeTree(repo, {by: 'run', action: 'begin'}, (tree) => {
    if (!isUnchanged(tree, seen)) return superseded(seen)
    const node = tree.get(seen.id)
    Object.assign(node, {status: 'active', stop: undefined, run: runId, runTerms: termsOf(node)})
    link(node, {kind: 'run', ref: runId})
    return node
  })
  return result
}

/** Undefined once there is a winner. */
async function compete(session: Session, step: Node, run: Run): Promise<Deed | undefined> {
  const {budget, signal, onProgress} = session
  const before = run.state.spent
  const own = limitsOf(run).usd
  const usd = Math.min(own, before.usd + budget.freeUsd)
  // Builders that are cut off after a few cents would fail, and that would count against the step.
  if (budget.spent.usd > 0 && usd < own && budget.freeUsd < LEAST_USD_A_BUILDER * run.plan.angles.length) {
    const reason = `the ${dollars(budget.freeUsd)} that is left of the budget is too little for a fair try`
    return {node: step.id, result: 'held', reason, runId: run.id, exit: EXIT.unmeasured, holdsAll: true}
  }
  const casting = {builders: session.builders, referee: session.referee}
  let view: RunView
  try {
    view = await runPlan(run, {casting, mostUsd: usd, signal, onProgress})
  } finally {
    budget.spendElsewhere(before, run.state.spent)
  }
  if (view.winner !== null) {
    const held = await loweredBar(session, step, run, view.winner)
    if (held === undefined) return undefined
    const candidates = run.state.candidates.map((each) => (each.id === view.winner ? {...each, held} : each))
    saveState(run, {status: 'running', candidates})
    return compete(session, step, run)
  }

  const {kind = 'no-winner', reason = 'Its run picked no winner.', tail = ''} = view.halt ?? {}
  const isShort = kind === 'budget' && usd < own
  if (isShort || kind === 'interrupted' || kind === 'usage-limit' || kind === 'login' || kind === 'environment')
    return {
      node: step.id,
      result: 'held',
      reason,
      runId: run.id,
      exit: EXIT.unmeasured,
      holdsAll: kind !== 'environment',
    }
  const next = view.next?.includes(run.id) ? view.next : undefined
  if (view.state === 'waiting') return recordStop(session, step, {kind: 'needs-person', reason, next}, {keepsRun: true})
  const rejections = [...new Set(view.candidates.flatMap((each) => each.reason ?? []))]
  const why = [reason, someOf(rejections, 3), lastLines(tail, 5)].filter(Boolean).join('\n')
  return recordStop(session, step, {kind: 'failed', reason: why, next}, {keepsRun: true})
}

/** Undefined once it has landed. */
async function land(session: Session, step: Node, run: Run): Promise<Deed | undefined> {
  if (!isUnchanged(readTree(session.repo), step)) return superseded(step)
  try {
    await landRun(run, {commit: session.commit ?? false, signal: session.signal, onProgress: session.onProgress})
    return undefined
  } catch (error) {
    const {code, exit, message} = asWerkError(error)
    // Half a landing has to be finished by this run, and no other.
    if (exit !== EXIT.refused || PASSING_REFUSALS.includes(code) || run.state.underway) throw error
    return recordStop(session, step, {kind: 'failed', reason: `its winner cannot land: ${message}`})
  }
}

/** The step closes if every criterion was measured or refereed as met. Any other is for a person to judge. */
function closeLanded(session: Session, step: Node, run: Run): Promise<Deed> {
  const {landed, candidates, criteria} = viewOf(run, false)
  const states = candidates.find(({id}) => id === landed)?.criteria ?? {}
  const open = criteria.filter(({id}) => states[id] !== 'met').map(({criterion}) => criterion)
  const {files, head} = run.state.landing?.transition ?? {}
  const outcome = `${landed} of run ${run.id} landed`
  const reason =
    open.length === 0 ? `${outcome}, and met every criterion` : `${outcome}, and only you can judge: ${someOf(open)}`
  return record(session, step, {result: 'landed', reason, runId: run.id}, (node, tree) => {
    if (head !== undefined) link(node, {kind: 'commit', ref: head.to})
    leaveRun(node)
    if (open.length > 0) block(node, {kind: 'judge', reason})
    else close(tree, node, {status: 'done', by: 'measurement', outcome: reason, measured: files?.to})
  })
}
