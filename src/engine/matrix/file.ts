// The matrix file, as the arbeitsplan plugin defines it, with werk's `checks`, `protect` and `budget_usd`.
import * as z from 'zod'
import {typedAs} from '../config/json-schema.ts'
import {glob, listOf, name, word} from '../config/values.ts'
import type {WerkError} from '../errors.ts'
import {type Flaw, readNamed, refusal} from '../typed/file.ts'
import {REMARK} from '../typed/json.ts'
import {parseJsonAs, typedObject} from '../typed/keys.ts'
import {isObject} from '../values.ts'
import {properName, USUALLY_EXPECTED} from './tools.ts'

export const MOST_CELLS = 10_000
const PERMISSION_MODES = ['acceptEdits', 'auto', 'bypassPermissions', 'manual', 'dontAsk', 'plan'] as const
const NO_ALLOWED_TOOLS =
  '--allowedTools only spares a tool its permission prompt, and restricts nothing. ' +
  'Take tools away with "disallowed_tools", and name those that a cell may use in "expected_tools"'

const id = z.preprocess((value) => (typeof value === 'number' ? String(value) : value), name)
const tools = listOf(name).transform((names) =>
  names.flatMap((each) => each.match(/(?:\([^()]*\)|[^,])+/g) ?? []).map((each) => properName(each.trim())),
)
const pluginDirs = typedAs(listOf(name).default([]), () => listOf(name).nullable())

const caseSchema = objectOf({
  id,
  prompt: z.string().regex(/\S/, 'must not be blank'),
  expect_exit: z.int().default(0),
  expect_skills: listOf(name).default([]),
  forbid_skills: listOf(name).default([]),
  fixture: name.optional(),
  checks: listOf(name).default([]),
  protect: listOf(glob).default([]),
})

export const fileSchema = objectOf({
  cases: distinct(caseSchema, (each) => each.id),
  models: distinct(name, (each) => each),
  plugin_states: distinct(objectOf({id, plugin_dir: pluginDirs}), (each) => each.id),
  repeats: z.int().min(1).default(1),
  ablation: word('isolated', 'installed').default('isolated'),
  permission_mode: word(...PERMISSION_MODES).default('plan'),
  timeout_s: z.number().positive().default(900),
  strict_mcp_config: z.boolean().default(true),
  expected_tools: tools.default(USUALLY_EXPECTED),
  disallowed_tools: tools.default([]),
  forbid_skills: listOf(name).default([]),
  max_budget_usd: z.number().positive().default(1),
  budget_usd: z.number().positive().default(20),
  // These choose between the plugin's runners. werk always reads the event stream.
  output_format: z.string().optional(),
  runner: z.string().optional(),
  transcript: z.boolean().optional(),
})

export type MatrixFile = z.output<typeof fileSchema>

export interface ReadMatrix {
  readonly typed: MatrixFile
  /** The error for these flaws, each with its line. */
  readonly errorOf: (flaws: readonly Flaw[]) => WerkError
}

export function readMatrixFile(file: string): ReadMatrix {
  const hint = 'Correct the file. Its keys are described in docs/matrix.md.'
  const typed = {name: file, text: readNamed(file, 4), code: 'invalid-matrix', hint}
  const {value, locate} = parseJsonAs(typed, fileSchema)
  const named = ({path, message}: Flaw): Flaw => ({
    path,
    message: [z.core.toDotPath(path), message].filter(Boolean).join(': '),
  })
  return {typed: value, errorOf: (flaws) => refusal(typed, locate(flaws.map(named)))}
}

/** Remarks are passed over. `allowed_tools` is rejected wherever it stands. */
function objectOf<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>, unknown> {
  return z
    .preprocess((value, context) => {
      if (!isObject(value)) return value
      const trap = Object.keys(value).find((key) => /^allowed[-_ ]?tools$/i.test(key))
      if (trap !== undefined) context.addIssue({code: 'custom', path: [trap], message: NO_ALLOWED_TOOLS})
      return Object.fromEntries(Object.entries(value).filter(([key]) => !REMARK.test(key) && key !== trap))
    }, typedObject(shape))
    .meta({patternProperties: {[REMARK.source]: {}}})
}

/** The names become those of files, and some file systems ignore case. */
function distinct<T>(item: z.ZodType<T>, nameOf: (each: T) => string): z.ZodType<T[], unknown> {
  const list = z
    .array(item)
    .min(1, 'needs at least one entry')
    .superRefine((items, context) => {
      const seen = new Set<string>()
      for (const [at, each] of items.entries()) {
        const folded = nameOf(each).toLowerCase()
        if (seen.has(folded)) context.addIssue({code: 'custom', path: [at], message: `"${nameOf(each)}" is used twice`})
        seen.add(folded)
      }
    })
  const oneOrMore = z.preprocess((value) => (value === undefined || Array.isArray(value) ? value : [value]), list)
  return typedAs(oneOrMore, () => z.union([list, item]))
}
