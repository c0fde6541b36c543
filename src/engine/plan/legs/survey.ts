// A read-only fan-out: one reader for each partition, and a second for a sample of them.

import {join} from 'node:path'
import * as z from 'zod'
import type {Agent} from '../../agents/agent.ts'
import {fenced, fillBrief} from '../../agents/brief.ts'
import type {Setback} from '../../agents/role.ts'
import {DEFAULT_BREAKER, type Halt, haltFor} from '../../contest/conclusion.ts'
import {consult, readingSlot} from '../../contest/consult.ts'
import {taskForBrief} from '../../contest/task.ts'
import {pathsIn} from '../../git/trees.ts'
import {maskSecrets} from '../../secrets.ts'
import type {Slot} from '../../slots/pool.ts'
import {writeAtomically} from '../../store/files.ts'
import {readStored} from '../../store/stored.ts'
import {count, someOf} from '../../words.ts'
import {journal} from '../record/journal.ts'
import {phaseFileName} from '../record/record.ts'
import type {Run} from '../record/runs.ts'
import {dispatchesFor} from '../session/progress.ts'
import type {Session} from '../session/session.ts'
import type {Doubt} from '../view/doubts.ts'
import {sampleOf} from '../workflow/sample.ts'
import type {Phase} from '../workflow/workflow.ts'
import {closeWith, findingsBefore, workSoFar} from './outputs.ts'
import template from './survey.md' with {type: 'text'}

// Of the dollars left, all of a survey's readers may spend this much.
const SURVEY_SHARE = 0.4

const inventorySchema = z.object({
  items: z.array(z.object({id: z.string(), path: z.string(), line: z.int().optional(), note: z.string().optional()})),
  truncated: z.boolean().default(false),
  stoppedAt: z.string().optional(),
})
type Inventory = z.infer<typeof inventorySchema>

interface Reading {
  readonly source: string
  readonly result: Inventory | Setback
}

export async function survey(session: Session, phase: Phase, agent: Agent): Promise<Halt | undefined> {
  const {run, pool, budget, signal} = session
  const {fanOut = 1, reDerive, breaker = DEFAULT_BREAKER} = phase
  const revision = workSoFar(run)
  const sample = reDerive === undefined ? [] : sampleOf(fanOut, reDerive)
  const wantedUsd = (budget.freeUsd * SURVEY_SHARE) / (fanOut + sample.length)
  using slot = await readingSlot(pool, revision, signal)
  const read = (index: number, name: string): Promise<Reading> =>
    readPartition(session, phase, {
      agent,
      slot,
      wantedUsd,
      index,
      name: `${phaseFileName(phase.id)}.${name}`,
      tree: revision.tree,
    })
  const first = await Promise.all(Array.from({length: fanOut}, (_, index) => read(index, `${index + 1}`)))
  signal.throwIfAborted()

  const setbacks = first.flatMap(({result}) => ('kind' in result ? [result] : []))
  const isTooFew = (fanOut - setbacks.length) * breaker.acceptDenominator < fanOut * breaker.acceptNumerator
  const decisive = setbacks.find(({kind}) => kind === 'usage-limit') ?? (isTooFew ? setbacks[0] : undefined)
  if (decisive !== undefined)
    return haltFor(decisive, `${setbacks.length} of ${fanOut} parts of "${phase.id}" are not read`)

  const spare = budget.limits.dispatches - budget.spent.dispatches - dispatchesAfter(run, phase)
  const checked = sample.slice(0, Math.max(0, spare))
  const again = await Promise.all(checked.map((index) => read(index, `${index + 1}-again`)))
  signal.throwIfAborted()
  const partitions = first.flatMap(({source, result}) => ('kind' in result ? [] : [{source, ...result}]))
  const disagreements = sample.flatMap((index, at) => disagreement(first[index], again[at]) ?? [])
  const files = new Set(await pathsIn(pool.store, revision.tree))
  const items = partitions.flatMap((each) => each.items)
  const doubts = [
    ...[...first, ...again].flatMap((reading) => gapIn(reading) ?? []),
    ...disagreements.map(({source, ids}) => ({
      doubt: `Two readers of ${source} disagree on ${someOf(ids)}.`,
      resolvesIf: 'you look there',
    })),
  ]
  if (checked.length < sample.length)
    doubts.push({
      doubt: `"${phase.id}" had no dispatch to spare for ${count(sample.length - checked.length, 'second reader')}.`,
      resolvesIf: 'you look there, or run it with more dispatches',
    })
  const invented = [...new Set(items.map(({path}) => path))].filter((path) => !files.has(path))
  if (invented.length > 0)
    doubts.push({
      doubt: `"${phase.id}" lists ${someOf(invented)}, which the repository does not have.`,
      resolvesIf: 'the change needs none of them',
    })
  const summary = `${count(items.length, 'item')} in ${partitions.length} of ${count(fanOut, 'part')}, ${checked.length} read twice`
  closeWith(session, phase, {partitions, disagreements}, {tree: revision.tree, summary, doubts})
  return undefined
}

/** The format's least budget has none for second readers, who must not take those of later phases. */
function dispatchesAfter({plan: {legs}}: Run, {id}: Phase): number {
  const later = legs.slice(legs.findIndex(({phase}) => phase.id === id) + 1)
  return dispatchesFor(later.filter(({kind}) => kind !== 'selection'))
}

interface Reader {
  readonly agent: Agent
  readonly slot: Slot
  readonly wantedUsd: number
  readonly index: number
  readonly name: string
  readonly tree: string
}

/** Each answer is kept as it arrives, so that a run which resumes pays for none again. */
async function readPartition(session: Session, phase: Phase, {index, tree, ...reader}: Reader): Promise<Reading> {
  const {run, task} = session
  const glob = phase.sources?.[index]
  const source = glob ?? phase.angles?.[index] ?? 'the whole repository'
  const file = join(run.dir, 'answers', `${reader.name}.${tree.slice(0, 8)}.json`)
  const kept = readStored(file, inventorySchema, 'Delete it, and that part is read again.')
  if (kept !== undefined) return {source, result: kept}

  const brief = fillBrief(template, {...taskForBrief(task), source: fenced(source), reader: reader.name})
  const role = {name: 'extractor', access: 'read', answer: inventorySchema} as const
  const outcome = await consult(session, {
    ...reader,
    role,
    brief: brief + findingsBefore(run, phase.id),
    env: {WERK_SOURCE: source},
  })
  const event = {span: 'invoke_agent extractor', node: `${phase.id}:${source}`, step: phase}
  if ('answer' in outcome) writeAtomically(file, maskSecrets(JSON.stringify(outcome.answer)))
  session.save({})
  journal(
    run,
    'answer' in outcome
      ? {...event, status: 'proposed', detail: {items: outcome.answer.items.length}}
      : {...event, status: 'unmeasured', detail: {...outcome.setback}},
  )
  return {source, result: 'answer' in outcome ? outcome.answer : outcome.setback}
}

function disagreement(
  first: Reading | undefined,
  second: Reading | undefined,
): {source: string; ids: string[]} | undefined {
  if (first === undefined || second === undefined || 'kind' in first.result || 'kind' in second.result) return undefined
  const idsOf = ({items}: Inventory): Set<string> => new Set(items.map(({id}) => id))
  const ids = [...idsOf(first.result).symmetricDifference(idsOf(second.result))]
  return ids.length === 0 ? undefined : {source: first.source, ids}
}

function gapIn({source, result}: Reading): Doubt | undefined {
  if ('kind' in result)
    return {doubt: `A reader of ${source} gave no answer: ${result.reason}.`, resolvesIf: 'you look there'}
  if (!result.truncated) return undefined
  return {
    doubt: `A reader of ${source} stopped at ${result.stoppedAt ?? 'some point'}.`,
    resolvesIf: 'you look at the rest',
  }
}
