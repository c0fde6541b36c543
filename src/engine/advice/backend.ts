import {WerkError} from '../errors.ts'
import {BACKEND_REASONS, type Backend, type BackendReason, UNHOOKED} from '../plan/catalog/backends.ts'
import {type Draft, draftSchema} from '../plan/rules/draft.ts'
import {validateWorkflow} from '../plan/rules/validate.ts'
import {withoutNulls} from '../plan/workflow/workflow.ts'
import type {Problem} from '../problems.ts'
import {isObject} from '../values.ts'

const NEXT: Readonly<Record<Backend, string>> = {
  matrix: 'werk plan compile "CHANGE"',
  workflow: 'werk plan compile --spec FILE',
  'in-session': 'werk plan compile "CHANGE" --in-session',
}
/** These two ask about an agent's set-up, and have no change to compile. */
const FOR_A_SWEEP = ['edited-this-session', 'does-it-fire']

export interface Situation {
  /** The ids of the rows that somebody says apply. */
  readonly reasons: readonly string[]
  /** A workflow, however unfinished. More rows are read from its phases. */
  readonly spec?: unknown
  /** One scope, one right answer, and a check that can tell it. */
  readonly hasOneRightAnswer?: boolean | undefined
}

interface Row extends BackendReason {
  /** `overruled`: it applies, but an earlier row has ruled out all that it permits. */
  readonly part: 'decides' | 'agrees' | 'overruled' | null
}

export interface BackendAdvice {
  /** As workflow.json has it. Null if no row applies. */
  readonly backend: {readonly kind: Backend; readonly why: string[]; readonly acknowledgedGaps: string[]} | null
  readonly fanOut: boolean
  readonly rows: readonly Row[]
  /** What else has to change in the spec for it to have this backend. */
  readonly changes: readonly Problem[]
  readonly next: string | null
}

/** The first row that applies decides. Where it permits two kinds, the later rows choose between them. */
export function adviseOnBackend({reasons, spec, hasOneRightAnswer = false}: Situation): BackendAdvice {
  const draft = spec === undefined ? undefined : draftOf(spec)
  const said = new Set([...reasons, ...(draft ? reasonsIn(draft) : [])])
  const applying = BACKEND_REASONS.filter(({id}) => said.has(id))
  const kinds = applying.reduce<readonly Backend[]>((left, {permits}) => {
    const both = left.filter((kind) => permits.includes(kind))
    return both.length > 0 ? both : left
  }, applying[0]?.permits ?? [])
  const kind = kinds.find((each) => each === draft?.backend?.kind) ?? kinds[0]
  const why = applying.filter(({permits}) => kind !== undefined && permits.includes(kind)).map(({id}) => id)
  const backend = kind === undefined ? null : {kind, why, acknowledgedGaps: kind === 'workflow' ? [UNHOOKED] : []}

  const partOf = ({id}: BackendReason): Row['part'] => {
    if (!said.has(id)) return null
    if (!why.includes(id)) return 'overruled'
    return id === why[0] ? 'decides' : 'agrees'
  }
  return {
    backend,
    fanOut: !hasOneRightAnswer,
    rows: BACKEND_REASONS.map((row) => ({...row, part: partOf(row)})),
    changes: isObject(spec) ? newProblems({...spec, backend: undefined}, {...spec, backend}) : [],
    next: nextCommand(backend, draft !== undefined, hasOneRightAnswer),
  }
}

function draftOf(spec: unknown): Draft {
  const draft = draftSchema.parse(withoutNulls(spec))
  if (draft.phases?.length) return draft
  const hint = 'Give --spec a workflow.json, or say what applies with --why.'
  throw new WerkError('The spec has no phases to tell a backend from', {code: 'invalid-spec', hint})
}

function reasonsIn({phases = [], werk}: Draft): string[] {
  const byModel = new Set(werk?.builders).size > 1 ? ['tier-is-the-variable'] : []
  // Work that is stacked on a base is there to be landed.
  if (phases.some(({writes, base}) => writes === 'shared' || base)) return [...byModel, 'writes-shared-tree']
  return [...byModel, phases.every(({kind}) => kind === 'script') ? 'script-sequence' : 'fixed-graph-returns-data']
}

function newProblems(before: unknown, after: unknown): Problem[] {
  const known = new Set(validateWorkflow(before, []).problems.map((problem) => JSON.stringify(problem)))
  return validateWorkflow(after, []).problems.filter((problem) => !known.has(JSON.stringify(problem)))
}

function nextCommand(backend: BackendAdvice['backend'], hasSpec: boolean, hasOneRightAnswer: boolean): string | null {
  if (hasSpec) return NEXT.workflow
  if (backend?.why.some((id) => FOR_A_SWEEP.includes(id))) return 'werk plan matrix FILE'
  if (hasOneRightAnswer) return `${NEXT[backend?.kind === 'in-session' ? 'in-session' : 'matrix']} --candidates 1`
  if (backend?.why.includes('tier-is-the-variable')) return `${NEXT.matrix} --agent NAME --agent OTHER`
  return backend && NEXT[backend.kind]
}
