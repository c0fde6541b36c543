import * as z from 'zod'
import {typedObject} from '../typed/keys.ts'
import {typedAs} from './json-schema.ts'
import {command, glob, listOf, name} from './values.ts'

const SECONDS_IN = {s: 1, m: 60, h: 3600}
const TIME = /^(\d+(?:\.\d+)?) ?([smh])?$/
const STAGE_NAME = /^[a-z][\w:.-]*$/

const seconds = z.preprocess((value) => {
  if (typeof value === 'object') return value
  const [, amount, unit = 's'] = TIME.exec(String(value).toLowerCase()) ?? []
  return amount === undefined ? undefined : Number(amount) * SECONDS_IN[unit as keyof typeof SECONDS_IN]
}, z.number({error: 'expected seconds, or a time such as 90s or 5m'}).positive())

const commands = listOf(command).refine((list) => list.length > 0, 'has no command. To switch a stage off, write false')

/** Without `run`, it adjusts the commands that were detected. */
const stage = typedObject({
  run: commands.optional().describe('Replaces the commands that were detected'),
  timeout: typedAs(z.unknown().pipe(seconds), () => z.union([z.number().positive(), z.string().regex(TIME)]))
    .optional()
    .describe('Seconds, or a time such as 90s or 5m'),
  inputs: listOf(glob).optional().describe('Globs for the files that its result depends on'),
})
export type StageSettings = z.output<typeof stage>

const OPTIONS = {
  require: listOf(name.toLowerCase()).default([]).describe('Stages that may not be skipped'),
  clean: z.boolean().default(false).describe('Only a pass in a slot covers a push'),
  exempt: listOf(glob).default([]).describe('Globs for branches that are pushed ungated, beside wip/'),
}
const options = z.object(OPTIONS)

export interface GateSettings extends z.output<typeof options> {
  /** In the order they were written. False switches a stage off. */
  readonly stages: ReadonlyMap<string, StageSettings | false>
}

const stagesAndOptions = z
  .record(z.string(), z.unknown(), {error: 'expected stages by name, such as "unit: npm test"'})
  .nullish()
  .transform((typed, context): GateSettings => {
    const complain = (path: readonly PropertyKey[], message: string): void =>
      context.addIssue({code: 'custom', path: [...path], message})
    const parsed = <T>(schema: z.ZodType<T>, value: unknown, path: readonly string[]): T => {
      const result = schema.safeParse(value)
      for (const issue of result.error?.issues ?? []) complain([...path, ...issue.path], issue.message)
      return result.data ?? z.NEVER
    }

    const given = new Map<string, unknown>()
    for (const [key, value] of Object.entries(typed ?? {})) {
      if (given.has(key.toLowerCase())) complain([key], 'is given twice')
      if (!STAGE_NAME.test(key.toLowerCase())) complain([key], 'a stage is named with letters, digits and - _ : .')
      if (value !== null) given.set(key.toLowerCase(), value)
    }
    const stages = new Map<string, StageSettings | false>()
    for (const [key, value] of given) {
      if (Object.hasOwn(OPTIONS, key)) continue
      if (value === false) stages.set(key, false)
      else if (typeof value === 'object' && !Array.isArray(value)) stages.set(key, parsed(stage, value, [key]))
      else stages.set(key, {run: parsed(commands, value, [key])})
    }
    return {...parsed(options, Object.fromEntries(given), []), stages}
  })

/** The `gate` key. Every name in it that is not an option is a stage. */
export const gateSchema = typedAs(stagesAndOptions, () => {
  const anyStage = z.union([commands, stage]).nullish().describe('A command, a list, false, or {run, timeout, inputs}')
  return options
    .extend({typecheck: anyStage, lint: anyStage, unit: anyStage, e2e: anyStage})
    .catchall(anyStage)
    .nullable()
})
