// Takes a run through its legs. Each leg either ends, or says why the run halts.
import {existsSync} from 'node:fs'
import {conclude, type Halt} from '../../contest/conclusion.ts'
import {commandsOf} from '../../contest/task.ts'
import {schedule} from '../../scheduler.ts'
import {contest, hearing, missedHearings, synthesis} from '../legs/contest.ts'
import {CONTRACT_COMMANDS, counsel} from '../legs/counsel.ts'
import {announce, outputFile} from '../legs/outputs.ts'
import {script} from '../legs/script.ts'
import {survey} from '../legs/survey.ts'
import {allCandidates, builtCandidate} from '../record/candidates.ts'
import {markPhase} from '../record/journal.ts'
import {routeOfRun} from '../record/rounds.ts'
import type {Run} from '../record/runs.ts'
import {rulesOf} from '../record/terms.ts'
import type {Crew} from '../session/crew.ts'
import type {Ending} from '../session/finish.ts'
import {layGround, probeFirst} from '../session/groundwork.ts'
import {isBehind, judgesOneTree, legsAhead} from '../session/progress.ts'
import type {Session} from '../session/session.ts'
import type {Leg} from '../workflow/course.ts'
import {planOf} from '../workflow/plan.ts'

export async function walkCourse(session: Session, crew: Crew): Promise<Ending> {
  const {run} = session
  const {legs} = run.plan
  const walk = (stretch: readonly Leg[]): Promise<Halt | undefined> =>
    oneByOne(stretch, async (leg) =>
      isBehind(run, leg) ? undefined : (unseenCommands(run) ?? pauseBefore(run, leg) ?? take(session, crew, leg)),
    )
  const halt =
    endlessRounds(run) ??
    unseenCommands(run) ??
    (await probeFirst(session)) ??
    (await walk(legs)) ??
    (await missedHearings(session, crew)) ??
    // A later phase may have put another candidate in the lead than these saw.
    (await walk(legs.filter(judgesOneTree)))
  if (halt !== undefined) return {halt: (await scriptsBeforePerson(session, halt)) ?? halt}
  return run.state.contest === undefined ? {done: true} : conclude(run.state.candidates, rulesOf(run), run.plan.breaker)
}

function oneByOne(legs: readonly Leg[], step: (leg: Leg) => Promise<Halt | undefined>): Promise<Halt | undefined> {
  return schedule(
    legs.map((leg, at) => ({
      id: leg.phase.id,
      after: legs.slice(at - 1, at).map(({phase}) => phase.id),
      run: () => step(leg),
    })),
  )
}

async function take(session: Session, crew: Crew, leg: Leg): Promise<Halt | undefined> {
  const {run} = session
  const {phase} = leg
  const isNew = !allCandidates(run).some((each) => each.phase === phase.id)
  if (crew.onlyBuilt && isNew && (leg.kind === 'contest' || leg.kind === 'synthesis'))
    return {kind: 'pause', reason: `"${phase.id}" has yet to be built.`}
  switch (leg.kind) {
    case 'fixture': {
      const ground = await layGround(session, crew.cast.agentOf(phase))
      return 'halt' in ground ? ground.halt : void markPhase(run, phase, 'closed')
    }
    case 'survey':
    case 'counsel': {
      const agent = crew.cast.agentOf(phase)
      announce(session, phase, `${agent.name} is reading`)
      return (leg.kind === 'survey' ? survey : counsel)(session, phase, agent)
    }
    case 'script':
      return script(session, phase)
    case 'contest':
      return contest(session, crew, leg)
    case 'hearing':
      return hearing(session, crew, phase)
    case 'synthesis':
      return synthesis(session, crew, phase)
    case 'selection':
      // The last one is `plan land`.
      return void (phase.id === run.plan.phases.land?.id || markPhase(run, phase, 'closed'))
  }
}

/** A person's word stands in for a referee or an adjudicator, but they should not be asked for it over a failing script. */
async function scriptsBeforePerson(session: Session, halt: Halt): Promise<Halt | undefined> {
  if (halt.kind !== 'needs-person' || halt.candidate === undefined) return undefined
  const {run} = session
  const candidate = builtCandidate(run, halt.candidate)
  const ahead = legsAhead(run, candidate)
  if (ahead.some(({kind}) => kind === 'contest')) return undefined
  const scripts = ahead.filter(({kind}) => kind === 'script')
  return oneByOne(scripts, async (leg) => pauseBefore(run, leg) ?? script(session, leg.phase, candidate))
}

function pauseBefore({dir, state}: Run, {kind, phase}: Leg): Halt | undefined {
  const file = outputFile(dir, phase)
  if (phase.mode !== 'plan' || state.paused.includes(phase.id) || (kind === 'counsel' && existsSync(file)))
    return undefined
  const choice = kind === 'counsel' ? ` To answer in the agent's place, write ${file} first.` : ''
  return {kind: 'pause', before: phase.id, reason: `Paused before "${phase.id}", which is in plan mode.${choice}`}
}

/** `plan run` is consent only to the commands that were shown before it was typed. */
function unseenCommands({workflow, plan, state}: Run): Halt | undefined {
  if (state.acceptance === undefined || state.paused.includes(CONTRACT_COMMANDS)) return undefined
  const shown = new Set(commandsOf(planOf(workflow).task))
  const commands = commandsOf(plan.task).filter((command) => !shown.has(command))
  if (commands.length === 0) return undefined
  const reason = [
    'The contract has checks that a model wrote. Going on is your consent to run them:',
    ...commands.map((command) => `$ ${command}`),
  ]
  return {kind: 'pause', before: CONTRACT_COMMANDS, reason: reason.join('\n')}
}

function endlessRounds(run: Run): Halt | undefined {
  const route = run.state.base === undefined ? routeOfRun(run) : undefined
  return route?.route === 'HALT' ? {kind: 'contract', reason: route.reason} : undefined
}
