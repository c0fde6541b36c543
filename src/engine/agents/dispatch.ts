import * as z from 'zod'
import {maskSecrets} from '../secrets.ts'
import {writeAtomically} from '../store/files.ts'
import {clip} from '../words.ts'
import type {Agent} from './agent.ts'
import {runCommandAgent} from './command-agent.ts'
import type {Assignment, Cost, Role, Setback} from './role.ts'
import {runCli} from './run-cli.ts'

const LONGEST_MESSAGE = 2000

export type Dispatched<Answer> = Cost &
  ({readonly setback: Setback} | {readonly answer: Answer; readonly message: string})

/** Has an agent play a role once. Every model call in werk goes through here. */
export async function dispatch<Answer>(
  agent: Agent,
  role: Role<Answer>,
  assignment: Assignment,
): Promise<Dispatched<Answer>> {
  writeAtomically(assignment.log.replace(/\.log$/, '.brief.md'), maskSecrets(assignment.brief))
  const withRole = {...assignment, env: {...assignment.env, WERK_ROLE: role.name}}
  const ending = await (agent.kind === 'command'
    ? runCommandAgent(agent, role, withRole)
    : runCli(agent, role, withRole))
  const cost = {usd: ending.usd, notional: ending.notional, uncounted: ending.uncounted}
  if ('setback' in ending) return {...cost, setback: {...ending.setback, reason: maskSecrets(ending.setback.reason)}}

  const data = ending.data ?? jsonIn(ending.text)
  const parsed = role.answer.safeParse(data)
  const message = clip(maskSecrets(ending.text.trim()), LONGEST_MESSAGE)
  if (parsed.success) return {...cost, answer: parsed.data, message}
  if (ending.cutShort) return {...cost, setback: {kind: 'no-answer', reason: `${agent.name} stopped early: ${message}`}}
  const problem =
    data === undefined ? 'gave no JSON answer' : `answered in the wrong shape: ${describeIssues(parsed.error)}`
  return {...cost, setback: {kind: 'no-answer', reason: `${agent.name} ${problem}`}}
}

/** The JSON object that some text is, or ends with. Agents like to chat first, and to fence their answer. */
export function jsonIn(text: string): unknown {
  const body = text.trim().replace(/\s*```$/, '')
  const starts = [...body.matchAll(/^\{/gm)].map(({index}) => index)
  for (const start of [0, ...starts.slice(-50)]) {
    try {
      return JSON.parse(body.slice(start))
    } catch {
      // Not this brace, then.
    }
  }
  return undefined
}

function describeIssues({issues}: z.ZodError): string {
  const described = issues.slice(0, 3).map(({path, message}) => `${z.core.toDotPath(path) || 'answer'}: ${message}`)
  return described.join('; ')
}
