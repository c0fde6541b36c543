// A phase of one agent that writes nothing: a contract, an adjudication, or advice.
import type {Agent} from '../../agents/agent.ts'
import {fenced, fillBrief} from '../../agents/brief.ts'
import type {Dispatched} from '../../agents/dispatch.ts'
import {requirePortable} from '../../checks/portable.ts'
import {type Halt, haltFor, waitingForPerson} from '../../contest/conclusion.ts'
import {consult, readingSlot} from '../../contest/consult.ts'
import {pick} from '../../contest/pick.ts'
import {standingOf} from '../../contest/standing.ts'
import {taskForBrief} from '../../contest/task.ts'
import {maskSecrets} from '../../secrets.ts'
import {readTyped} from '../../typed/file.ts'
import {parseTypedYaml} from '../../typed/yaml.ts'
import {clip, count} from '../../words.ts'
import {allCandidates, leaderOf} from '../record/candidates.ts'
import {journal} from '../record/journal.ts'
import {startOf} from '../record/record.ts'
import {routeOfRun} from '../record/rounds.ts'
import type {Run} from '../record/runs.ts'
import {rulesOf} from '../record/terms.ts'
import type {Session} from '../session/session.ts'
import type {Phase} from '../workflow/workflow.ts'
import {exhibitsOf} from './briefing.ts'
import template from './counsel.md' with {type: 'text'}
import {type Counsel, type CounselRole, counselRoleOf, counselSchema} from './counsel-roles.ts'
import {closeWith, findingsBefore, outputFile, section, workSoFar} from './outputs.ts'

const COUNSEL_SHARE = 0.4
const LONGEST_NOTE = 300

/** The name under which a run pauses to show the commands of a contract. */
export const CONTRACT_COMMANDS = 'the commands of the contract'

export async function counsel(session: Session, phase: Phase, agent: Agent): Promise<Halt | undefined> {
  const {run} = session
  const role = counselRoleOf(phase)
  const {tree} = workSoFar(run)
  const file = outputFile(run.dir, phase)
  const typed = run.state.outcomes[phase.id] === undefined ? readTyped(file) : undefined
  let given: Counsel
  if (typed !== undefined) {
    const hint = 'Correct the file, or delete it and an agent answers instead.'
    given = parseTypedYaml({name: file, text: typed, code: 'invalid-config', hint}, counselSchema)
  } else {
    const outcome = await ask(session, phase, role, agent)
    if ('setback' in outcome) return haltFor(outcome.setback, `"${phase.id}" has no answer`)
    given = counselSchema.parse(outcome.answer)
  }

  const note = clip(maskSecrets(given.note), LONGEST_NOTE)
  const doubts = [
    ...given.cannotEstablish.map(({id, evidence, resolves_if}) => ({
      doubt: `"${phase.id}" cannot establish ${id}: ${clip(maskSecrets(evidence), LONGEST_NOTE)}`,
      resolvesIf: clip(maskSecrets(resolves_if), LONGEST_NOTE),
    })),
    ...(phase.cannotCheck ?? []).map((what) => ({doubt: `No check covers: ${what}.`, resolvesIf: 'you look at it'})),
  ]
  const effect =
    role.name === 'adjudicator'
      ? adjudicate(session, given, note)
      : role.name === 'contract-author'
        ? adopt(session, given, typed !== undefined)
        : ''
  closeWith(session, phase, given, {tree, summary: [effect, note].filter(Boolean).join(': '), doubts})
  return role.name === 'adjudicator' ? haltAfterAdjudication(run) : undefined
}

/** Nothing is built on work that is held. */
function haltAfterAdjudication(run: Run): Halt | undefined {
  const {candidates} = run.state
  if (pick(candidates, rulesOf(run)) !== undefined) return undefined
  const route = routeOfRun(run)
  if (route.route === 'HALT') return {kind: 'contract', reason: route.reason}
  return candidates.some(({held}) => held) ? waitingForPerson(candidates, rulesOf(run)) : undefined
}

async function ask(session: Session, phase: Phase, role: CounselRole, agent: Agent): Promise<Dispatched<unknown>> {
  const {run, pool, task, budget, signal} = session
  const leader = leaderOf(run)
  const material = [
    findingsBefore(run, phase.id),
    section(
      'No check is to cover these',
      (phase.cannotCheck ?? []).map((what) => fenced(what)),
    ),
    section('The result so far', await exhibitsOf(session, leader ? [leader] : [])),
  ].join('')
  const brief = fillBrief(template, {...taskForBrief(task), title: role.title, material, answer: role.asked})
  using slot = await readingSlot(pool, startOf(run), signal)
  const wantedUsd = budget.freeUsd * COUNSEL_SHARE
  const outcome = await consult(session, {
    name: phase.id,
    agent,
    role: {...role, access: 'read'},
    brief,
    slot,
    wantedUsd,
  })
  session.save({})
  const status = 'answer' in outcome ? 'proposed' : 'unmeasured'
  journal(run, {span: `invoke_agent ${role.name}`, node: phase.id, status, step: phase})
  signal.throwIfAborted()
  return outcome
}

/** Criteria cannot move once there is work to be judged by them. */
function adopt({run, save}: Session, {acceptance}: Counsel, isByPerson: boolean): string {
  if (acceptance === undefined || allCandidates(run).some(({build}) => build)) return 'the criteria stay'
  requirePortable(
    run.repo,
    acceptance.flatMap(({check}) => check ?? []),
  )
  const others = run.state.paused.filter((name) => name !== CONTRACT_COMMANDS)
  save({acceptance, probe: undefined, paused: isByPerson ? [...others, CONTRACT_COMMANDS] : others})
  return count(acceptance.length, 'criterion', 'criteria')
}

/** An adjudicator can hold back what was accepted. It cannot accept anything. */
function adjudicate({run, save}: Session, {verdict = 'hold'}: Counsel, note: string): string {
  if (verdict.toLowerCase() === 'land') return 'land'
  const held = `the adjudicator holds the result${note && `: ${note}`}`
  const candidates = run.state.candidates.map((each) =>
    standingOf(each, rulesOf(run)).outcome === 'accepted' ? {...each, held} : each,
  )
  save({candidates})
  return 'hold'
}
