// The matrix file, as the arbeitsplan plugin defines it, with werk's `checks`, `protect` and `budget_usd`.
import * as z from 'zod'
import {typedAs} from '../config/json-schema.ts'
import {typedObject} from '../config/typed-file.ts'
import {listOf, name, word} from '../config/values.ts'
import {WerkError} from '../errors.ts'
import {globProblem} from '../globs.ts'
import {shapeIssues} from '../problems.ts'
import {jsoncLocator, lineAt, parseJsonc, repeatedKeys} from '../project/jsonc.ts'
import {readText} from '../store/files.ts'
import {isObject} from '../values.ts'
import {properName, USUALLY_EXPECTED} from './tools.ts'

export const MOST_CELLS = 10_000
const MOST_PROBLEMS_SHOWN = 10
const REMARK = /^(?:[_$#/]|(?:comment|description|note|remark|title)s?$)/i
const PERMISSION_MODES = ['acceptEdits', 'auto', 'bypassPermissions', 'manual', 'dontAsk', 'plan'] as const
const NO_ALLOWED_TOOLS =
  '--allowedTools only spares a tool its permission prompt, and restricts nothing. ' +
  'Take tools away with "disallowed_tools", and name those that a cell may use in "expected_tools"'

const id = z.preprocess((value) => (typeof value === 'number' ? String(value) : value), name)
const tools = listOf(name).transform((names) =>
  names.flatMap((each) => each.split(/\s*,\s*(?![^()]*\))/)).map(properName),
)
const glob = name.refine((each) => !globProblem(each), {error: ({input}) => `"${input}" ${globProblem(String(input))}`})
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

export interface Flaw {
  readonly path: readonly PropertyKey[]
  readonly message: string
}

export interface ReadMatrix {
  readonly typed: MatrixFile
  /** The error for these flaws, each with its line. */
  readonly errorOf: (flaws: readonly Flaw[]) => WerkError
}

export function readMatrixFile(file: string): ReadMatrix {
  const text = readText(file, {maxMegabytes: 4})
  if (text === undefined)
    throw new WerkError(`There is no file ${file}`, {
      code: 'unreadable',
      hint: 'For an example, run: werk plan matrix --help',
    })
  const invalid = (problems: readonly {offset: number; message: string}[]): WerkError => {
    const [first = file, ...rest] = problems
      .slice(0, MOST_PROBLEMS_SHOWN)
      .map(({offset, message}) => `${file}:${lineAt(text, offset)}: ${message}`)
    const hint = 'Correct the file. Its keys are described in docs/matrix.md.'
    return new WerkError(first, {code: 'invalid-matrix', reason: rest.join('\n') || undefined, hint})
  }
  const errorOf = (flaws: readonly Flaw[]): WerkError => {
    const offsetOf = jsoncLocator(text)
    return invalid(
      flaws.map(({path, message}) => ({
        offset: offsetOf(path.filter((step) => typeof step !== 'symbol')),
        message: [z.core.toDotPath(path), message].filter(Boolean).join(': '),
      })),
    )
  }

  const parsed = parseJsonc(text)
  if ('error' in parsed) throw invalid([{offset: parsed.offset, message: `this is not JSON: ${parsed.error}`}])
  const twice = repeatedKeys(text).filter(({key}) => !REMARK.test(key))
  if (twice.length > 0) throw invalid(twice.map(({key, offset}) => ({offset, message: `"${key}" is given twice`})))
  const typed = fileSchema.safeParse(parsed.value).data
  if (typed === undefined) throw errorOf(shapeIssues(fileSchema, parsed.value))
  return {typed, errorOf}
}

/** JSON has no comments, so people write remarks as keys. `allowed_tools` is rejected wherever it stands. */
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
