// Holds what people type to a schema, however they spell its keys.
import * as z from 'zod'
import type {Fault} from '../problems.ts'
import {didYouMean} from '../suggest.ts'
import {isObject} from '../values.ts'
import {type Flaw, MOST_MISTAKES_SHOWN, refusal, type TypedFile} from './file.ts'
import {parseTypedJson, type TypedJson} from './json.ts'

/** An object whose keys may be typed in any letter case, with or without `-` and `_`. Any other key is an error. */
export function typedObject<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodType<z.output<z.ZodObject<Shape>>, unknown> {
  const keys = Object.keys(shape)
  const strict = z.strictObject(shape, {
    error: (issue) => {
      if (issue.code !== 'unrecognized_keys') return undefined
      const [typed = ''] = issue.keys
      const guess = didYouMean(typed, keys)
      const quoting = typed.includes(' ') ? '. If it is text with a colon, put it in quotes' : ''
      return `unknown key "${typed}"; ${guess ? `did you mean "${guess}"?` : `the keys here are ${keys.join(', ')}${quoting}`}`
    },
  })
  return z.preprocess((value, context) => {
    if (value === null || value === undefined) return {}
    if (!isObject(value)) return value
    const known = new Map<string, unknown>()
    for (const [typed, member] of Object.entries(value)) {
      const key = keyIn(shape, typed) ?? typed
      if (known.has(key)) context.addIssue({code: 'custom', path: [typed], message: `"${key}" is given twice`})
      known.set(key, member ?? undefined)
    }
    return Object.fromEntries(known)
  }, strict)
}

/** For a format that keeps unknown keys: the value with each key spelled as `schema` has it, at every depth. */
export function respelled(value: unknown, schema: z.core.$ZodType): unknown {
  if (typeof value !== 'object') return value
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodNullable) return respelled(value, schema.unwrap())
  if (schema instanceof z.ZodArray && Array.isArray(value)) return value.map((item) => respelled(item, schema.element))
  if (!(schema instanceof z.ZodObject && isObject(value))) return value
  const members = new Map<string, unknown>()
  for (const [typed, member] of Object.entries(value)) {
    const key = keyIn(schema.shape, typed)
    const isTaken = key === undefined || members.has(key) || (key !== typed && Object.hasOwn(value, key))
    members.set(isTaken ? typed : key, isTaken ? member : respelled(member, schema.shape[key]))
  }
  return Object.fromEntries(members)
}

/** Such a format passes over a misspelt key too. */
export function* slips(typed: object, shape: object): Generator<Fault> {
  for (const key of Object.keys(typed)) {
    if (Object.hasOwn(shape, key)) continue
    const twin = keyIn(shape, key)
    const meant = twin ?? didYouMean(key, Object.keys(shape))
    if (meant !== undefined && (twin !== undefined || !(meant in typed)))
      yield {message: `"${key}" is ignored. Did you mean: ${meant}`}
  }
}

/** A JSON file that has to fit `schema`. Each mistake is reported with its line. */
export function parseJsonAs<T>(file: TypedFile, schema: z.ZodType<T>): TypedJson & {readonly value: T} {
  const json = parseTypedJson(file)
  const parsed = schema.safeParse(json.value)
  if (parsed.success) return {...json, value: parsed.data}
  throw refusal(file, json.locate(flawsIn(parsed.error)))
}

/** A schema's issues in words. A misspelt key comes first, since it explains the one that is missing. */
export function flawsIn({issues}: z.ZodError): Flaw[] {
  const isUnknownKey = ({code}: z.core.$ZodIssue): number => Number(code === 'unrecognized_keys')
  return issues
    .toSorted((a, b) => isUnknownKey(b) - isUnknownKey(a))
    .slice(0, MOST_MISTAKES_SHOWN)
    .map((issue) => ({
      path: issue.code === 'unrecognized_keys' ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path,
      message: [
        z.core.toDotPath(issue.path),
        issue.message.replace(/^Invalid input: /, '').replace(/^expected \w+, received undefined$/, 'is missing'),
      ]
        .filter(Boolean)
        .join(': '),
    }))
}

export function foldKey(key: string): string {
  return key.toLowerCase().replace(/[-_\s]/g, '')
}

function keyIn(shape: object, typed: string): string | undefined {
  if (Object.hasOwn(shape, typed)) return typed
  const folded = foldKey(typed)
  return Object.keys(shape).find((key) => foldKey(key) === folded)
}
