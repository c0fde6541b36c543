// run.jsonl, the append-only account of a run in the arbeitsplan plugin's format.
import {randomBytes} from 'node:crypto'
import {join} from 'node:path'
import {maskSecrets} from '../../secrets.ts'
import {writeOnce} from '../../store/files.ts'
import {appendToJournal} from '../../store/journal.ts'
import {clip} from '../../words.ts'
import type {Step} from '../workflow/plan.ts'
import type {Phase} from '../workflow/workflow.ts'
import {createMarker, withdrawMarker} from './markers.ts'
import {type Run, saveState} from './runs.ts'

const LONGEST_LINE_BYTES = 4096

export interface JournalEvent {
  readonly span: string
  readonly node: string
  readonly status:
    | 'proposed'
    | 'accepted'
    | 'refuted'
    | 'doubt'
    | 'opened'
    | 'closed'
    | 'pending'
    | 'halted'
    | 'unmeasured'
  readonly step?: Step | Phase
  readonly detail?: Readonly<Record<string, unknown>>
}

export function journal(run: Run, {span, node, status, step, detail}: JournalEvent): void {
  const file = join(run.dir, 'run.jsonl')
  writeOnce(file, `${JSON.stringify({kind: 'header', plugin: 'arbeitsplan', run_id: run.id, schema: 1})}\n`)
  const isPhase = span.startsWith('phase ')
  const phaseSpan = step && `${run.id}.${phaseId(run, step)}`
  const spanId = isPhase ? phaseSpan : `${run.id}.${randomBytes(4).toString('hex')}`

  // Keys are in alphabetical order, and a line is cut until it fits one atomic append.
  for (let most = 512; ; most /= 2) {
    const line = {
      at: timestamp(),
      detail: detail && shortened(detail, most),
      kind: 'event',
      node_id: clip(node, 200),
      parent_span_id: clip((!isPhase && phaseSpan) || `${run.id}.root`, 200),
      span: clip(span, 200),
      span_id: clip(spanId ?? run.id, 200),
      status,
      trace_id: run.id,
    }
    if (most > 1 && Buffer.byteLength(JSON.stringify(line)) >= LONGEST_LINE_BYTES) continue
    appendToJournal(file, line)
    return
  }
}

/** Opens or closes a phase, if the plan has it and it is not so already. A closed phase has its takt marker. */
export function markPhase(run: Run, step: Step | Phase, status: 'opened' | 'closed'): void {
  const phase = typeof step === 'string' ? run.plan.phases[step] : step
  if (phase === undefined || run.state.phases[phase.id] === status) return
  if (status === 'closed' && run.state.phases[phase.id] === undefined) markPhase(run, step, 'opened')
  const {id, kind, pattern, fanOut} = phase
  journal(run, {span: `phase ${id}`, node: id, status, step, detail: {kind, pattern, fanOut}})
  if (status === 'closed') createMarker(run, phase)
  else if (run.state.phases[id] === 'closed') withdrawMarker(run, phase)
  saveState(run, {phases: {...run.state.phases, [id]: status}})
}

export function phaseId(run: Run, step: Step | Phase): string {
  return typeof step === 'string' ? (run.plan.phases[step]?.id ?? step) : step.id
}

export function timestamp(): string {
  return new Date().toISOString().replace(/\.\d+Z$/, '+00:00')
}

function shortened(value: unknown, most: number): unknown {
  if (typeof value === 'string') return clip(maskSecrets(value), most)
  if (Array.isArray(value)) return value.slice(0, Math.min(10, most)).map((item) => shortened(item, most))
  if (typeof value !== 'object' || value === null) return value
  const members = Object.entries(value).toSorted(([a], [b]) => (a < b ? -1 : 1))
  return Object.fromEntries(members.map(([key, member]) => [key, shortened(member, most)]))
}
