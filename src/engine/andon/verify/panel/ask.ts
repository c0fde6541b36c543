import {fillBrief, quoted} from '../../../agents/brief.ts'
import type {Role, Setback} from '../../../agents/role.ts'
import {consult, readingSlot} from '../../../contest/consult.ts'
import {fitDiff} from '../../../contest/referee.ts'
import {readablePatch} from '../../../git/patch.ts'
import {deadline} from '../../../process/awake-clock.ts'
import {maskSecrets} from '../../../secrets.ts'
import {readText, writeAtomically} from '../../../store/files.ts'
import {tryJson} from '../../../values.ts'
import {clip} from '../../../words.ts'
import {personaIn} from '../../contract/persona.ts'
import {answerFile} from '../answers.ts'
import {type Outcome, outcomeOf, type ProofRequest} from '../proof.ts'
import ground from './ground.md' with {type: 'text'}

const MOST_MINUTES = 15
const LONGEST_REMARK = 1000

export interface Question<Answer> {
  readonly role: Role<Answer>
  readonly template: string
  readonly values: Readonly<Record<string, string>>
  /** The role's own words in an answer, as opposed to what it quotes. */
  readonly prose: (answer: Answer) => readonly string[]
  /** How many dispatches, this one included, are still to share the dollars that are left. */
  readonly shares: number
}

export type Asked<Answer> = {readonly answer: Answer} | {readonly setback: Setback}

/** Has a role answer in a fresh process and a slot of its own. */
export async function ask<Answer>(request: ProofRequest, question: Question<Answer>): Promise<Asked<Answer>> {
  const {role, template, values} = question
  const brief = fillBrief(template, {...values, ground: await groundOf(request)})
  const file = answerFile(request, brief)
  const kept = file === undefined ? undefined : role.answer.safeParse(tryJson(readText(file) ?? '')).data
  if (kept !== undefined) return {answer: kept}

  const asked = await askAfresh(request, question, brief)
  const text = 'answer' in asked ? JSON.stringify(asked.answer) : undefined
  // No secret is stored, and a masked quote or command would not give the same verdict.
  if (file !== undefined && text !== undefined && maskSecrets(text) === text) writeAtomically(file, text)
  return asked
}

/** An answer that leans on a person is sent back once. */
async function askAfresh<Answer>(
  request: ProofRequest,
  question: Question<Answer>,
  brief: string,
): Promise<Asked<Answer>> {
  const {role, prose} = question
  const appealIn = (asked: Asked<Answer>): string | undefined =>
    'answer' in asked ? prose(asked.answer).map(personaIn).find(Boolean) : undefined

  const first = await dispatchOnce(request, question, brief)
  const appeal = appealIn(first)
  if (appeal === undefined) return first
  const rebuke = `An earlier answer was rejected for these words. Give the principle or the measurement instead.`
  const second = await dispatchOnce(request, question, `${brief}\n${rebuke}\n\n${quoted(appeal)}\n`)
  if (appealIn(second) === undefined) return second
  return {setback: {kind: 'no-answer', reason: `the ${role.name} twice rested its answer on a person (NO-PERSONA)`}}
}

/** What becomes of some claims when an agent had no fair try. */
export function setBack(claims: readonly string[], setback: Setback): Outcome {
  return {...outcomeOf(claims.map((claim) => ({claim, verdict: 'unknown', detail: setback.reason}))), setback}
}

/** A model's words, fit for evidence. */
export function remark(text: string): string {
  return clip(maskSecrets(text).replace(/\s+/g, ' ').trim(), LONGEST_REMARK)
}

async function dispatchOnce<Answer>(
  request: ProofRequest,
  {role, shares}: Question<Answer>,
  brief: string,
): Promise<Asked<Answer>> {
  const {agent, budget, pool, usersOwn, wire} = request
  if (agent === undefined)
    return {setback: {kind: 'environment', reason: 'it takes a model, and no agent is available'}}
  request.onProgress?.(`asking the ${role.name}`)

  // The user's tree and never the fix, whose files could instruct the reader, or be a command agent's script.
  using slot = await readingSlot(pool, usersOwn, request.signal)
  using inTime = deadline(MOST_MINUTES, request.signal)
  const site = {runId: wire, budget, logs: request.logs, signal: inTime.signal}
  const outcome = await consult(site, {name: role.name, agent, role, brief, slot, wantedUsd: budget.freeUsd / shares})
  request.signal.throwIfAborted()
  if ('answer' in outcome) return {answer: outcome.answer}
  if (outcome.setback.kind === 'budget') return {setback: outcome.setback}
  return {setback: {...outcome.setback, reason: `the ${role.name} failed: ${outcome.setback.reason}`}}
}

/** What every role is told. It holds nothing of the fix's author, and no earlier verdict. */
async function groundOf({wire, contract, stages, pool, usersOwn, revision}: ProofRequest): Promise<string> {
  const places = wire
    .split('->')
    .flatMap((stage) => (Object.hasOwn(stages, stage) ? `${stage}: ${stages[stage]?.join(', ')}` : []))
  const patch = await readablePatch(pool.store, usersOwn.tree, revision.tree)
  return fillBrief(ground, {
    wire: quoted([wire, ...places, contract.description ?? ''].join('\n').trim()),
    code:
      patch === ''
        ? 'The current folder holds the code to judge.'
        : `Judge the code in the current folder as it is after this diff, which is not applied there.\n\n${quoted(fitDiff(patch), 'diff')}`,
  }).trim()
}
