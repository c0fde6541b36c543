import type * as z from 'zod'
import {fenced, fillBrief} from '../../agents/brief.ts'
import type {Role} from '../../agents/role.ts'
import {consult, readingSlot} from '../../contest/consult.ts'
import {fitDiff} from '../../contest/referee.ts'
import {readablePatch} from '../../git/patch.ts'
import type {Revision} from '../../git/trees.ts'
import {validatorOf} from '../../scripts/output-schema.ts'
import {withSecretsMasked} from '../../secrets.ts'
import {clip} from '../../words.ts'
import type {Node} from '../design/design.ts'
import type {Result} from '../record/state.ts'
import {briefingFor} from './briefing.ts'
import template from './reader.md' with {type: 'text'}
import {Halted, type Session} from './session.ts'

/** A node that only reads, such as a review. Its answer is held to its schema. */
export async function readNode(session: Session, node: Node, tip: Revision): Promise<Omit<Result, 'key'>> {
  const {run, pool} = session
  const name = node.role ?? (node.kind === 'referee' ? 'referee' : 'reader')
  const diff = await readablePatch(pool.store, (run.state.start ?? tip).tree, tip.tree)
  const brief = fillBrief(template, {
    role: name,
    goal: fenced(node.goal),
    diff: diff === '' ? 'None yet.' : fenced(fitDiff(diff), 'diff'),
    briefing: briefingFor(run, node),
  })
  session.onProgress(node.id, 'reading')
  const answer = validatorOf(node.output_schema) as z.ZodType<Record<string, unknown>>
  const output = await ask(session, node, tip, {name, access: 'read', answer}, brief)
  const masked = withSecretsMasked(output)
  return {status: 'done', summary: clip(JSON.stringify(masked), 200), output: masked}
}

/** Has a node's agent answer one question about a tree. */
export async function ask<T>(session: Session, node: Node, tip: Revision, role: Role<T>, brief: string): Promise<T> {
  const {pool, signal, cast, budget} = session
  using slot = await readingSlot(pool, tip, signal)
  const question = {name: `${node.id}.${role.name}`, agent: cast.agentOf(node), role, brief, slot}
  const outcome = await consult(session, {...question, wantedUsd: budget.freeUsd})
  session.save({})
  if ('answer' in outcome) return outcome.answer
  signal.throwIfAborted()
  const {kind, reason} = outcome.setback
  const isOwnKind = kind === 'budget' || kind === 'login' || kind === 'usage-limit'
  throw new Halted({kind: isOwnKind ? kind : 'environment', reason: `It has no answer: ${reason}.`})
}
