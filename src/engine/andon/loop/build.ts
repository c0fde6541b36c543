// A fix is built as a plan: several candidates in slots, with the plan's own budget, record and resume.

import {EXIT, WerkError} from '../../errors.ts'
import {filesIn} from '../../git/files.ts'
import {globMatcher} from '../../globs.ts'
import type {Gap} from '../../ledger/docs.ts'
import {andonCommand} from '../../ledger/line.ts'
import {CONTRACTS_FOLDER} from '../../ledger/place.ts'
import {ANDON_SETTINGS} from '../../ledger/settings.ts'
import {globsOf, type Wire} from '../../ledger/stream.ts'
import {compileChange} from '../../plan/compile/compile.ts'
import type {Run} from '../../plan/record/runs.ts'
import {runPlan} from '../../plan/run/run.ts'
import type {RunView} from '../../plan/view/view.ts'
import {NO_REFEREE} from '../../plan/workflow/cast.ts'
import {describeProblem} from '../../problems.ts'
import {maskSecrets} from '../../secrets.ts'
import {describeAnswers, houseRulesOf} from '../propose/propose.ts'
import {checksOf, fixOf, questionsOf} from '../record/proposal.ts'
import {contractOf, describeContract, type Survey} from '../site.ts'
import {mayRunModelCommands} from '../verify/availability.ts'
import {type Halt, setBack, waiting} from './halt.ts'
import type {Session} from './session.ts'

export const MOST_STAGES_BACK = 2

export interface Contested {
  /** The candidates that may land, the winner first. */
  readonly accepted: readonly string[]
  /** Why each of the others may not. */
  readonly rejections: readonly string[]
}

/** Returns the run's id. */
export async function compileFix(session: Session, seen: Survey, gap: Gap, wire: Wire): Promise<string> {
  const {repo, place, pool, agent, signal, onProgress} = session
  const {agents, referee = pool.settings.plan.referee ?? agent?.name, candidates} = session.state.terms
  const contract = contractOf(session, seen, wire)
  const {stages} = seen.ledger
  const within = stages.slice(Math.max(0, stages.indexOf(wire.from) - MOST_STAGES_BACK), stages.indexOf(wire.from))
  const {ledgerDir, outputDir, houseRules, skipVerification} = place.settings
  const files = await filesIn(repo)
  const commands = [
    ...[...contract.checks, contract.numeric, contract.property].flatMap((each) => each?.run ?? []),
    ...proposedChecks(session, gap),
  ]

  const compiled = await compileChange(repo, {
    statement: statementOf(session, gap, describeContract(contract)),
    // A plan needs a check. Where the contract has no command, the wire's proof alone tells the candidates apart.
    checks: commands.length > 0 ? [...new Set(commands)] : ['true'],
    scope: [...new Set([...gap.files, ...[...within, wire.from, wire.to].flatMap(globsOf)])],
    // A protected glob that matches nothing would be taken for a test to write.
    protect: [`${ledgerDir}/**`, `${outputDir}/${CONTRACTS_FOLDER}/**`, ANDON_SETTINGS, houseRules].filter((glob) =>
      files.some(globMatcher([glob])),
    ),
    changesTests: [],
    ...{builders: agents, candidates, referee: skipVerification ? NO_REFEREE : referee, signal, onProgress},
  })
  if (!('problems' in compiled)) return compiled.runId
  throw new WerkError(`The proposal of ${gap.slug} cannot be built`, {
    code: 'invalid-proposal',
    reason: compiled.problems.map(describeProblem).join('\n'),
    hint: `To have it proposed anew, run: ${andonCommand('propose', gap.slug, '--record')}`,
    exit: EXIT.refused,
  })
}

export async function compete(session: Session, run: Run, gap: Gap): Promise<Contested | Halt> {
  const view = await runWithinBudget(session, run, gap)
  session.signal.throwIfAborted()
  const {winner, landed, halt, candidates} = view
  const {vouch} = session.request
  const accepted = candidates.filter(
    ({id, outcome, needsPerson}) => outcome === 'accepted' || (needsPerson && id === vouch),
  )
  const ids = new Set([landed ?? winner ?? [], accepted.map(({id}) => id)].flat())
  const rejections = candidates.flatMap(({id, outcome, reason}) => (outcome === 'rejected' ? `${id}: ${reason}` : []))
  if (ids.size > 0) return {accepted: [...ids], rejections}

  const held = candidates.find(({needsPerson}) => needsPerson)
  if (held !== undefined && halt?.kind === 'needs-person') {
    const reason = `Only a person can accept ${held.id} for ${gap.slug}: ${held.reason}.\nTo read it, run: werk plan diff ${run.id} --candidate ${held.id}`
    return waiting(reason, andonCommand('loop', '--vouch', held.id))
  }
  const wasMeasured = halt?.kind === 'contract' || (halt?.kind === 'no-winner' && rejections.length > 0)
  if (wasMeasured) return {accepted: [], rejections: rejections.length > 0 ? rejections : [halt.reason]}
  return setBack(
    `The fix of ${gap.slug} (run ${run.id}) had no fair try`,
    halt ?? {kind: 'crash', reason: 'it has no result'},
  )
}

/** A model wrote them, or whoever filed the gap. So they are shown, and run only where a verifier's commands would. */
function proposedChecks({pool, onProgress}: Session, gap: Gap): string[] {
  const mayRun = mayRunModelCommands(pool)
  for (const check of checksOf(gap))
    onProgress(
      `${gap.slug}: ${mayRun ? 'its proposal adds the check' : 'there is no sandbox, so this is left out'}: ${check}`,
    )
  return mayRun ? checksOf(gap) : []
}

/** A run may spend all that the cycle has left, and no more. What it has spent is counted even after a crash. */
async function runWithinBudget(session: Session, run: Run, gap: Gap): Promise<RunView> {
  const count = (): void => session.save({runs: {...session.state.runs, [run.id]: run.state.spent}})
  count()
  const {limits, spent, signal, request} = session
  const own = run.state.spent
  if (run.state.pick === undefined) session.onProgress(`${gap.slug}: building it, as run ${run.id}`)
  using progress = run.state.pick === undefined ? await request.watchContest() : undefined
  try {
    return await runPlan(run, {
      limits: {
        usd: own.usd + Math.max(0, limits.usd - spent.usd),
        dispatches: own.dispatches + Math.max(0, limits.dispatches - spent.dispatches),
        minutes: Math.ceil(own.ms / 60_000) + limits.minutes,
      },
      signal,
      onProgress: (each) => progress?.show(each),
    })
  } finally {
    count()
  }
}

function statementOf({place}: Session, gap: Gap, contract: string): string {
  const sections = {
    'The fix': fixOf(gap),
    'It should touch only': gap.files.join('\n'),
    'A person has decided': describeAnswers(questionsOf(gap)),
    "Afterwards the handoff's contract must hold": contract,
    'It must follow these house rules': houseRulesOf(place),
  }
  const filled = Object.entries(sections).flatMap(([title, text]) => (text ? `${title}:\n${text}` : []))
  return maskSecrets([`Fix: ${gap.title}`, ...filled].join('\n\n'))
}
