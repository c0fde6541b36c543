// The kinds of value that people type into werk.yaml.
import * as z from 'zod'
import {globProblem} from '../globs.ts'
import {typedAs} from './json-schema.ts'

export const name = z.string().trim().min(1)
// YAML reads the commands `true` and `false` as booleans.
export const command = typedAs(
  z.preprocess((value) => (typeof value === 'boolean' ? String(value) : value), name),
  () => z.union([name, z.boolean()]),
)
export const glob = name.superRefine((value, context) => {
  const problem = globProblem(value)
  if (problem !== undefined) context.addIssue({code: 'custom', message: `"${value}" ${problem}`})
})
export const listOf = <T>(item: z.ZodType<T>): z.ZodType<T[], unknown> =>
  typedAs(
    z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(item)),
    () => z.union([item, z.array(item)]),
  )
/** One of these words, in any letter case. */
export const word = <const T extends string>(...words: [T, ...T[]]): z.ZodType<T, unknown> =>
  z.preprocess(
    (value) => words.find((each) => typeof value === 'string' && each.toLowerCase() === value.toLowerCase()) ?? value,
    z.enum(words),
  )
