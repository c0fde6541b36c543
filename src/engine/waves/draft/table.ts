// The node table as an agent drafts it. All that is the same in every design is added in code.
import * as z from 'zod'
import {EFFORTS} from '../../agents/role.ts'
import {LANGUAGES, stepPath} from '../design/languages.ts'

const step = z.object({runtime: z.string(), command: z.string()})

const rowSchema = z.object({
  id: z.string(),
  goal: z.string(),
  writeScope: z.array(z.string()),
  acceptance: z.array(step),
  after: z.array(z.string()).optional().describe('Rows of the same wave that it needs. This makes it an integrator'),
  changesTests: z.array(z.string()).optional(),
  model: z.enum(['haiku', 'sonnet', 'opus']).optional(),
  effort: z.enum(EFFORTS).optional(),
  swarm: z.int().optional(),
})

export const tableSchema = z.object({
  name: z.string(),
  offLimits: z.array(z.string()).default([]),
  gates: z.array(step.extend({id: z.string()})),
  waves: z
    .array(z.object({rows: z.array(rowSchema), pause: z.string().optional().describe('What a person checks after it')}))
    .min(1),
  scripts: z
    .array(z.object({id: z.string(), goal: z.string(), runtime: z.string(), command: z.string().optional()}))
    .default([]),
  smoke: z.array(step).default([]),
  review: z.boolean().default(true),
})
export type Table = z.infer<typeof tableSchema>

export interface Frame {
  readonly runId: string
  readonly statement: string
  readonly problemRef: string
  readonly target: string
}

const [TEXT, FLAG] = [{type: 'string'}, {type: 'boolean'}]
const TEXTS = {type: 'array', items: TEXT}
const FINDINGS = {type: 'array', items: strict({gate: TEXT, source: TEXT, exit: {type: 'integer'}})}
const INTERPRETERS: Readonly<Record<string, string>> = {shell: 'bash', powershell: 'pwsh -File', python: 'python3'}

/** The design that a table stands for. It has yet to be validated. */
export function designFrom(table: Table, {runId, statement, problemRef, target}: Frame): object {
  const {name, offLimits, gates} = table
  const nodes: object[] = []
  let last: string[] = []
  const add = (id: string, goal: string, node: object, depends_on = last): void => {
    nodes.push({id, goal, depends_on, ...node})
    last = [id]
  }
  const own = (call: string, expectExit: number[]): object => ({
    ...{where: 'primary', writeScope: []},
    script: {runtime: 'python', command: `python3 .claude/workflows/${name}_state.py ${call}`, expectExit},
  })
  const agent = (role: string, where: string, output: Record<string, object>): object => ({
    ...{kind: 'agent', role, agentType: `${name}-${role}`, where, writeScope: []},
    output_schema: strict(output),
  })
  const writer = (role: string): object => agent(role, 'worktree', {branch: TEXT, baseSha: TEXT, notes: TEXTS})

  add('preflight', 'Record the base that the first wave starts from', {
    ...{kind: 'script', ...own('preflight', [0])},
    output_schema: strict({linkedWorktree: FLAG, dirty: FLAG, head: TEXT}),
  })
  for (const [index, {rows, pause}] of table.waves.entries()) {
    const [wave, base] = [index + 1, last]
    for (const {id, goal, after = [], ...row} of rows) {
      const referee = (row.swarm ?? 1) > 1 && {referee: {agentType: `${name}-referee`}}
      add(id, goal, {...writer(after.length > 0 ? 'integrator' : 'builder'), wave, ...row, ...referee}, [
        ...base,
        ...after,
      ])
    }
    const call = 'merge --wave {wave} --stage {stage} --final {final} --branches {branches} --discard {discard}'
    const output = {green: FLAG, integrationSha: TEXT, targetMoved: FLAG, findings: FINDINGS, kept: TEXTS}
    const gate = {kind: 'merge-gate', wave, ...own(call, [0, 1]), output_schema: strict(output)}
    const ids = rows.map(({id}) => id)
    add(`gate-${wave}`, `Merge wave ${wave}, and move the target only on green`, gate, ids)
    if (pause) add(`pause-${wave}`, pause, {kind: 'human-gate'})
  }
  for (const {id, goal, runtime, command} of table.scripts) {
    const language = LANGUAGES.get(runtime)
    const authored = language && {
      command: `${INTERPRETERS[runtime] ?? runtime} ${stepPath(name, id, language)}`,
      expectExit: [0],
      author: {purpose: goal, sample: {args: [], expectExit: [0]}},
    }
    const script = {runtime, parse: 'exit-only', ...(command ? {command, expectExit: [0]} : authored)}
    add(id, goal, {kind: 'script', where: 'worktree', writeScope: [], script, output_schema: strict({})})
  }
  add('smoke', 'Try the integrated tree as its users would get it', {
    ...agent('smoke', 'scratch', {passed: FLAG}),
    ...(table.smoke.length > 0 ? {steps: table.smoke} : {skip: 'There is nothing to start'}),
  })
  if (table.review) {
    add('review', 'Review the whole change for faults', agent('reviewer', 'primary', {blocking: FLAG, findings: TEXTS}))
    add('fix', 'Fix what the review found to be blocking', {
      ...writer('fixer'),
      when: {node: 'review', field: 'blocking', equals: true},
      writeScope: [...new Set(table.waves.flatMap(({rows}) => rows.flatMap(({writeScope}) => writeScope)))],
    })
  }
  const integration = {branch: `integration/${name}`, target, preflight: 'preflight'}
  return {schemaVersion: 'design/1', name, runId, problemRef, statement, offLimits, integration, gates, nodes}
}

function strict(properties: Record<string, object>): object {
  return {type: 'object', additionalProperties: false, required: Object.keys(properties), properties}
}
