// design.json, schemaVersion design/1, as the arbeitsplan plugin defines it. Unknown keys are kept.
import * as z from 'zod'
import {EFFORTS} from '../../agents/role.ts'
import {MOST_CANDIDATES} from '../../config/limits.ts'
import {modelSchema, runIdSchema} from '../../plan/workflow/workflow.ts'
import {toolchainsSchema} from '../../scripts/toolchains.ts'
import {isObject} from '../../values.ts'

export const MOST_NODES = 2000
const ROLES = ['builder', 'referee', 'merger', 'integrator', 'smoke', 'reviewer', 'fixer', 'runner'] as const
const KEYS_OF_HUMAN_GATE = ['id', 'kind', 'goal', 'depends_on', 'when', 'role', 'inputs']

const text = z.string().regex(/\S/, 'must not be blank')
const positive = z.int().positive()
const id = z.string().regex(/^(?!\.+$)[\w.-]{1,64}$/, 'must be 1 to 64 letters, digits, ".", "_" or "-"')
const exits = z.array(z.int()).min(1)
const branch = z
  .string()
  .regex(
    /^(?![/-]|HEAD$)(?!.*(?:\.\.|\/\/|\.lock(?:\/|$)))(?!(?:.*\/)?\.)[\w./-]{1,128}(?<![/.])$/,
    'must be the name of a branch, in letters, digits, ".", "_", "/" and "-"',
  )

const nameSchema = z
  .string()
  .regex(/^[a-z][a-z0-9-]{0,39}$/, 'must be 1 to 40 small letters, digits or "-", and start with a letter')

export const stepSchema = z.looseObject({runtime: text, command: text})
export type Step = z.infer<typeof stepSchema>

const authorSchema = z.strictObject({
  model: modelSchema.nullish(),
  purpose: text,
  sample: z.strictObject({
    args: z.array(z.string().regex(/^[\w./,=:@+-]{1,128}$/, 'must be 1 to 128 letters, digits or ._/,=:@+-')),
    expectExit: exits,
  }),
})

export const scriptSchema = stepSchema.extend({
  expectExit: exits,
  parse: z.enum(['json', 'exit-only']).nullish(),
  author: authorSchema.nullish(),
})

export const nodeSchema = z.looseObject({
  id,
  kind: z.enum(['agent', 'script', 'referee', 'merge-gate', 'human-gate']),
  goal: text,
  depends_on: z.array(z.string()),
  when: z.strictObject({node: text, field: text, equals: z.json()}).optional(),
  role: z.enum(ROLES).optional(),
  inputs: z.array(z.string().regex(/^[\w./@{}*-]{1,256}$/, 'must be the id of a node or a path')).optional(),
  where: z.enum(['primary', 'worktree', 'scratch']).optional(),
  model: modelSchema.optional(),
  effort: z.enum(EFFORTS).optional(),
  output_schema: z.unknown().optional(),
  writeScope: z.array(text).optional(),
  agentType: text.optional(),
  tools: z.array(text).optional(),
  skills: z.array(text).optional(),
  retries: z.int().min(0).max(3).optional(),
  script: scriptSchema.optional(),
  setup: z.array(stepSchema).optional(),
  acceptance: z.array(stepSchema).optional(),
  steps: z.array(stepSchema).optional(),
  skip: text.optional(),
  wave: positive.optional(),
  swarm: z.int().min(1).max(MOST_CANDIDATES).optional(),
  referee: z.looseObject({agentType: text, model: modelSchema.nullish()}).optional(),
  /** werk's own: the tests that a row is meant to alter. */
  changesTests: z.array(text).optional(),
})
export type Node = z.infer<typeof nodeSchema>

export const designSchema = z.looseObject({
  schemaVersion: z.literal('design/1'),
  name: nameSchema,
  runId: runIdSchema,
  problemRef: text,
  /** werk's own: the change in words, for a design that travels without the file that `problemRef` names. */
  statement: text.optional(),
  offLimits: z.array(text),
  budget: z
    .looseObject({
      totalDispatches: positive.optional(),
      wallClockMinutes: positive.optional(),
      usd: z.number().positive().optional(),
    })
    .optional(),
  toolchains: toolchainsSchema.optional(),
  integration: z.looseObject({branch, target: branch, preflight: text}).optional(),
  gates: z.array(stepSchema.extend({id})).optional(),
  nodes: z.array(nodeSchema).min(1),
})
export type Design = z.infer<typeof designSchema>

/** A design with waves, which is the kind that runs. */
export type WaveDesign = Design & Required<Pick<Design, 'integration' | 'gates'>>

/** Whether a spec is meant as a design, however wrong the rest of it is. */
export function isDesign(spec: unknown): boolean {
  return (
    isObject(spec) &&
    (/^"design\b/i.test(JSON.stringify(spec.schemaVersion)) || ('nodes' in spec && !('phases' in spec)))
  )
}

/** Drops what the format passes over: keys that are null, and those that a human gate has no use for. */
export function tidied(typed: unknown): unknown {
  const tidy = (value: unknown): unknown => {
    if (!isObject(value)) return value
    const counts = (key: string): boolean => value.kind !== 'human-gate' || KEYS_OF_HUMAN_GATE.includes(key)
    return Object.fromEntries(Object.entries(value).filter(([key, member]) => member !== null && counts(key)))
  }
  const design = tidy(typed)
  return isObject(design) && Array.isArray(design.nodes) ? {...design, nodes: design.nodes.map(tidy)} : design
}

export function hasWaves(design: Design): design is WaveDesign {
  return design.nodes.some(({wave}) => wave !== undefined)
}

/** What werk does for a node. */
export type Job = 'human' | 'merge' | 'preflight' | 'script' | 'smoke' | 'write' | 'read'

export function jobOf({kind, role, where, wave, script}: Partial<Node>): Job {
  if (kind === 'human-gate') return 'human'
  if (kind === 'merge-gate') return 'merge'
  if (kind === 'script') return stateScriptCall(script?.command) === 'preflight' ? 'preflight' : 'script'
  if (role === 'smoke' && wave === undefined) return 'smoke'
  return kind === 'agent' && where === 'worktree' ? 'write' : 'read'
}

/** The subcommand, if a command calls the plugin's state script. werk does that script's work itself. */
export function stateScriptCall(command = ''): string | undefined {
  return /\.claude[/\\]workflows[/\\][\w-]+_state\.py['"]?\s+([\w-]+)/.exec(command)?.[1]
}

/** The commands that werk runs for a node, in order. */
export function stepsOf(node: Node): Step[] {
  const job = jobOf(node)
  const own = [
    ...((job === 'write' && node.acceptance) || []),
    ...(job === 'script' && node.script ? [node.script] : []),
    ...((node.role === 'smoke' && node.steps) || []),
  ]
  return job === 'write' || own.length > 0 ? [...(node.setup ?? []), ...own] : []
}

/** Every command that a design can have werk run. */
export function commandsIn({gates = [], nodes, toolchains = {}}: Design): string[] {
  const steps = [...gates, ...nodes.flatMap(stepsOf)].map(({command}) => command)
  return [...new Set([...steps, ...Object.values(toolchains).map(({version}) => version)])]
}

export function lastWaveOf({nodes}: Design): number {
  return Math.max(0, ...nodes.map(({wave = 0}) => wave))
}

/** The keys that a node's output may have. */
export function fieldsOf({output_schema: schema}: {readonly output_schema?: unknown}): string[] {
  return Object.keys(isObject(schema) && isObject(schema.properties) ? schema.properties : {})
}
