// A node that writes: a row, an integrator or a fixer. Each is a contest, most of them with one candidate.

import {join} from 'node:path'
import {fenced} from '../../agents/brief.ts'
import {jsonIn} from '../../agents/dispatch.ts'
import {MOST_CANDIDATES} from '../../config/limits.ts'
import {conclude, DEFAULT_BREAKER} from '../../contest/conclusion.ts'
import {type Recorder, runContest} from '../../contest/contest.ts'
import {obstacleIn, probeBase} from '../../contest/measure.ts'
import type {Candidate} from '../../contest/records.ts'
import {STAGE_WORDS} from '../../contest/records.ts'
import type {Site} from '../../contest/site.ts'
import {type Rules, standingOf} from '../../contest/standing.ts'
import {exactPatch} from '../../git/patch.ts'
import {pathsIn, type Revision} from '../../git/trees.ts'
import {freshAngles} from '../../plan/workflow/angles.ts'
import {misfit} from '../../scripts/output-schema.ts'
import {writeAtomically} from '../../store/files.ts'
import {isObject} from '../../values.ts'
import {count} from '../../words.ts'
import type {Node} from '../design/design.ts'
import {fieldsOf} from '../design/design.ts'
import {rulesOf, taskOf, withOwnTests} from '../design/task.ts'
import {type Attempt, entryOf, type Result} from '../record/state.ts'
import {briefingFor, outputOf} from './briefing.ts'
import {Halted, type Session} from './session.ts'
import {poolFor} from './workplace.ts'

const KNOWN_TO_WERK = ['branch', 'baseSha', 'notes']

export interface Retry {
  /** Adds candidates under new angles to a node that has none accepted. */
  readonly widen?: boolean | undefined
  /** Measures failed candidates again. */
  readonly remeasure?: boolean | undefined
}

export async function buildNode(
  session: Session,
  node: Node,
  tip: Revision,
  retry: Retry,
): Promise<Omit<Result, 'key'>> {
  const {run, cast} = session
  const referee = cast.refereeOf(node)
  const rules = rulesOf(node, referee !== undefined)
  const earlier = attemptToResume(session, node, tip, rules)
  const base = earlier?.base ?? tip
  const task = taskOf(run.design, node)
  const site: Site = {...session, pool: poolFor(session, node), task}
  const probe =
    earlier?.probe ??
    (node.acceptance?.length
      ? await probeBase(site, `${node.id}.probe`, base)
      : {results: [], byproducts: [], missing: []})
  const obstacle = obstacleIn(probe, task)
  if (obstacle !== undefined) throw new Halted(obstacle)

  const candidates = lineUp(session, node, earlier?.candidates ?? [], rules, retry)
  let attempt: Attempt = {key: run.keys.get(node.id) ?? '', base, probe, hasReferee: rules.hasReferee, candidates}
  const store = (changed?: Candidate): void => {
    attempt = {...attempt, candidates: attempt.candidates.map((each) => (each.id === changed?.id ? changed : each))}
    session.save({attempts: {...run.state.attempts, [node.id]: attempt}})
  }
  store()
  const builderOf = ({id}: Candidate): ReturnType<typeof cast.agentOf> =>
    cast.agentOf(node, candidates.map((each) => each.id).indexOf(id))
  const briefingOf = async (): Promise<string> => briefingFor(run, node) + answerDemand(node)
  const judged = withOwnTests(task, await pathsIn(session.pool.store, base.tree), probe)
  await runContest(
    {...site, task: judged, base, probe, referee, builderOf, briefingOf},
    candidates,
    recorderOf(session, base, store),
  )
  return settle(session, node, attempt, rules)
}

/** Work that may still be accepted is taken up on its own base. What has failed is built anew only on another one. */
function attemptToResume({run}: Session, {id}: Node, tip: Revision, rules: Rules): Attempt | undefined {
  const attempt = entryOf(run.state.attempts, id)
  if (attempt === undefined || attempt.key !== run.keys.get(id)) return undefined
  const isAlive = (candidate: Candidate): boolean => {
    const {outcome, needsPerson = false} = standingOf(candidate, rules)
    return candidate.unsaved !== undefined || (candidate.build !== undefined && (outcome !== 'rejected' || needsPerson))
  }
  return attempt.base.tree === tip.tree || attempt.candidates.some(isAlive) ? attempt : undefined
}

function lineUp({cast}: Session, node: Node, earlier: readonly Candidate[], rules: Rules, retry: Retry): Candidate[] {
  const {id, swarm = 1} = node
  const kept = earlier.map((candidate) =>
    retry.remeasure && candidate.measurement?.results.some(({status}) => status === 'failed')
      ? {...candidate, measurement: undefined}
      : candidate,
  )
  const isSpent = kept.every((candidate) => standingOf(candidate, rules).due === undefined)
  const wanted = kept.length === 0 || (retry.widen && isSpent) ? Math.min(swarm, MOST_CANDIDATES - kept.length) : 0
  const batch = Math.max(0, ...kept.map(({batch = 1}) => batch)) + 1
  const used = kept.map(({angle}) => angle)
  const added = freshAngles(wanted, [], used).map((angle, at): Candidate => {
    const turn = kept.length + at
    const name = swarm === 1 && turn === 0 ? id : `${id}+c${turn + 1}`
    return {id: name, angle, agent: cast.agentOf(node, turn).name, batch, ms: 0}
  })
  return [...kept, ...added]
}

function recorderOf(
  {run, pool, onProgress}: Session,
  base: Revision,
  update: (candidate: Candidate) => void,
): Recorder {
  return {
    saveTree: async (id, tree, isWhole) => {
      if (tree === base.tree) return
      const name = `${id}.${isWhole ? '' : 'unfinished-'}${tree.slice(0, 8)}.patch`
      writeAtomically(join(run.dir, 'candidates', name), await exactPatch(pool.store, base.tree, tree))
    },
    update,
    activity: (id, stage, action) => {
      if (stage !== undefined && action === undefined) onProgress(id, STAGE_WORDS[stage])
    },
  }
}

function settle(session: Session, node: Node, attempt: Attempt, rules: Rules): Omit<Result, 'key'> {
  const {run} = session
  const {base, probe, candidates} = attempt
  const outputFor = ({build}: Candidate): Record<string, unknown> => {
    const said = jsonIn(build?.rationale ?? '')
    const notes = build?.rationale ? [build.rationale] : []
    const facts = {notes, ...(isObject(said) && said), branch: run.design.integration.branch, baseSha: base.commit}
    return outputOf(node, facts)
  }
  const resultFor = (winner: Candidate): Omit<Result, 'key'> => {
    const {tree = base.tree, files = 0, added = 0, removed = 0} = winner.build ?? {}
    const of = candidates.length > 1 ? `, by ${winner.id} of ${candidates.length}` : ''
    const summary = `${count(files, 'file')}, +${added} -${removed}${of}`
    return {status: 'done', summary, output: outputFor(winner), work: {from: base.tree, to: tree}, winner: winner.id}
  }
  const misfitOf = (candidate: Candidate): string | undefined =>
    standingOf(candidate, rules).outcome === 'accepted' ? misfit(node.output_schema, outputFor(candidate)) : undefined
  const hint = `Edit the design or commit a fix to ${run.design.integration.target}, and the node is built anew. To try another angle, add --widen.`

  const fitting = candidates.filter((candidate) => misfitOf(candidate) === undefined)
  if (fitting.length === 0)
    throw new Halted({
      kind: 'contract',
      reason: `Its answer does not fit its schema: ${candidates.map(misfitOf)[0]}`,
      hint,
    })
  const conclusion = conclude(fitting, rules, DEFAULT_BREAKER)
  const picked = 'pick' in conclusion && fitting.find(({id}) => id === conclusion.pick.winner)
  if (picked) return resultFor(picked)
  if ('pick' in conclusion) throw new Error(`The winner of ${node.id} is none of its candidates`)

  const {halt} = conclusion
  if (!['needs-person', 'contract', 'no-winner'].includes(halt.kind)) throw new Halted(halt)
  const isNeedless = probe.results.every(({status}) => status === 'passed')
  const idle = fitting.find(({build}) => isNeedless && build?.files === 0 && build.impossible === undefined)
  const doubtful = fitting.find((candidate) => standingOf(candidate, rules).needsPerson) ?? idle
  if (doubtful === undefined) {
    const reasons = fitting.map(
      (each) => `${fitting.length > 1 ? `${each.id}: ` : ''}${standingOf(each, rules).reason}`,
    )
    throw new Halted({...halt, reason: `Not accepted: ${reasons.join('; ')}.`, hint})
  }
  const asks = `${attempt.key} ${doubtful.build?.tree}`
  // After an edit, a row whose earlier work has landed may find nothing left to do.
  const hasLanded = doubtful === idle && run.state.merged.some((each) => each.node === node.id && each.landed)
  if (hasLanded || entryOf(run.state.consents, node.id) === asks) return resultFor(doubtful)
  const reason = doubtful === idle ? 'It changed nothing, and no check says that it had to.' : halt.reason
  const read = doubtful === idle ? hint : `To read it, run: werk plan diff ${run.id} --candidate ${doubtful.id}`
  throw new Halted({kind: 'needs-person', reason, asks, hint: read})
}

function answerDemand(node: Node): string {
  const own = fieldsOf(node).filter((field) => !KNOWN_TO_WERK.includes(field))
  if (own.length === 0) return ''
  const demand = `End your last message, which must stay under 1500 characters, with one JSON object that starts on a line of its own. Of this schema, give ${own.join(', ')}:`
  return `\n## Your answer\n\n${demand}\n\n${fenced(JSON.stringify(node.output_schema), 'json')}\n`
}
