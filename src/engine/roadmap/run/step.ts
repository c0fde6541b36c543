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
import {type Deed, isUnchanged, record, recordStop, type Shift, superseded} from './shift.ts'

const LEAST_USD_A_BUILDER = 1
/** Refusals to land that are about the moment, and not about the diff. */
const PASSING_REFUSALS = ['beat-unmet', 'line-stopped', 'underway']

export async function workOnStep(shift: Shift, seen: Node): Promise<Deed> {
  const step = hasRun(shift.repo, seen) && seen.runTerms === termsOf(seen) ? seen : await begin(shift, seen)
  if ('result' in step) return step
  using run = lockRun(shift.repo, step.run)
  if (run.state.status === 'undone')
    return recordStop(shift, step, {kind: 'needs-person', reason: `run ${run.id} was undone`})
  if (run.state.landing === undefined) {
    const stopped = (await compete(shift, step, run)) ?? (await land(shift, step, run))
    if (stopped !== undefined) return stopped
  }
  return closeLanded(shift, step, run)
}

/** Compiles the step and returns it with its run, unless there is no need to. */
async function begin(shift: Shift, seen: Node): Promise<Node | Deed> {
  const {repo, builders, referee, candidates, signal} = shift
  const met = seen.mustBuild ? undefined : await closeIfMet(shift, seen)
  if (met !== undefined) return met

  const compiled = await compileChange(repo, {
    ...{statement: seen.goal, checks: checksOf(seen), protect: seen.protect, changesTests: seen.changesTests},
    scope: seen.scope.length > 0 ? seen.scope : ['**'],
    step: {node: seen.id, criteria: seen.criteria, background: backgroundOf(readTree(repo), seen)},
    ...{builders, referee, candidates, signal, onProgress: (text) => shift.onProgress({kind: 'note', text})},
  })
  if (!('workflow' in compiled)) {
    const why = 'problems' in compiled ? compiled.problems.map(describeProblem) : [compiled.why]
    return recordStop(shift, seen, {kind: 'failed', reason: `it cannot be compiled: ${why.join('; ')}`})
  }
  const {runId} = compiled
  shift.onProgress({kind: 'note', text: `Building ${seen.id} in run ${runId}`})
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
async function compete(shift: Shift, step: Node, run: Run): Promise<Deed | undefined> {
  const {budget, signal, onProgress} = shift
  const before = run.state.spent
  const own = limitsOf(run).usd
  const usd = Math.min(own, before.usd + budget.freeUsd)
  // Builders that are cut off after a few cents would fail, and that would count against the step.
  if (budget.spent.usd > 0 && usd < own && budget.freeUsd < LEAST_USD_A_BUILDER * run.plan.angles.length) {
    const reason = `the ${dollars(budget.freeUsd)} that is left of the budget is too little for a fair try`
    return {node: step.id, result: 'held', reason, runId: run.id, exit: EXIT.unmeasured, holdsAll: true}
  }
  const casting = {builders: shift.builders, referee: shift.referee}
  let view: RunView
  try {
    view = await runPlan(run, {casting, mostUsd: usd, signal, onProgress})
  } finally {
    budget.spendElsewhere(before, run.state.spent)
  }
  if (view.winner !== null) {
    const held = await loweredBar(shift, step, run, view.winner)
    if (held === undefined) return undefined
    const candidates = run.state.candidates.map((each) => (each.id === view.winner ? {...each, held} : each))
    saveState(run, {status: 'running', candidates})
    return compete(shift, step, run)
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
  if (view.state === 'waiting') return recordStop(shift, step, {kind: 'needs-person', reason, next}, {keepsRun: true})
  const rejections = [...new Set(view.candidates.flatMap((each) => each.reason ?? []))]
  const why = [reason, someOf(rejections, 3), lastLines(tail, 5)].filter(Boolean).join('\n')
  return recordStop(shift, step, {kind: 'failed', reason: why, next}, {keepsRun: true})
}

/** Undefined once it has landed. */
async function land(shift: Shift, step: Node, run: Run): Promise<Deed | undefined> {
  if (!isUnchanged(readTree(shift.repo), step)) return superseded(step)
  try {
    await landRun(run, {commit: shift.commit ?? false, signal: shift.signal, onProgress: shift.onProgress})
    return undefined
  } catch (error) {
    const {code, exit, message} = asWerkError(error)
    // Half a landing has to be finished by this run, and no other.
    if (exit !== EXIT.refused || PASSING_REFUSALS.includes(code) || run.state.underway) throw error
    return recordStop(shift, step, {kind: 'failed', reason: `its winner cannot land: ${message}`})
  }
}

/** The step closes if every criterion was measured or refereed as met. Any other is for a person to judge. */
function closeLanded(shift: Shift, step: Node, run: Run): Promise<Deed> {
  const {landed, candidates, criteria} = viewOf(run, false)
  const states = candidates.find(({id}) => id === landed)?.criteria ?? {}
  const open = criteria.filter(({id}) => states[id] !== 'met').map(({criterion}) => criterion)
  const {files, head} = run.state.landing?.transition ?? {}
  const outcome = `${landed} of run ${run.id} landed`
  const reason =
    open.length === 0 ? `${outcome}, and met every criterion` : `${outcome}, and only you can judge: ${someOf(open)}`
  return record(shift, step, {result: 'landed', reason, runId: run.id}, (node, tree) => {
    if (head !== undefined) link(node, {kind: 'commit', ref: head.to})
    leaveRun(node)
    if (open.length > 0) block(node, {kind: 'judge', reason})
    else close(tree, node, {status: 'done', by: 'measurement', outcome: reason, measured: files?.to})
  })
}
