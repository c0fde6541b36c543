// The JSON Schema that a script's or an agent's output is held to.
import * as z from 'zod'
import {type Fault, shapeIssues} from '../problems.ts'
import {isObject, type JsonObject, listOf} from '../values.ts'

const MOST_BRANCHES = 1000

/** A schema is strict if no object in it takes unknown keys, and no string is a way to smuggle JSON past it. */
export function* schemaFaults(schema: unknown): Generator<Fault> {
  if (!isObject(schema) || schema.type !== 'object') {
    yield {rule: 'AP-NODE-NO-SCHEMA', message: 'it needs an output schema whose type is "object"'}
    return
  }
  for (const message of looseParts(schema, 'the output')) yield {rule: 'AP-SCHEMA-NOT-STRICT', message}
  try {
    validatorOf(schema)
    if (branchesOf(schema) > MOST_BRANCHES)
      throw new Error(`a "$ref" leads back to itself, or holds one value to more than ${MOST_BRANCHES} schemas`)
  } catch (error) {
    yield {rule: 'AP-NODE-NO-SCHEMA', message: `its output schema cannot be used: ${(error as Error).message}`}
  }
}

export function validatorOf(schema: unknown): z.ZodType {
  return z.fromJSONSchema(schema as z.core.JSONSchema.JSONSchema)
}

/** Why a value does not fit, if it does not. */
export function misfit(schema: unknown, value: unknown): string | undefined {
  const issues = shapeIssues(validatorOf(schema), value).slice(0, 3)
  return (
    issues.map(({path, message}) => `${z.core.toDotPath(path) || 'the output'}: ${message}`).join('; ') || undefined
  )
}

/** The most schemas that one value is tried against. A few references can make that any number, or endless. */
function branchesOf(root: JsonObject): number {
  const counted = new Map<unknown, number>()
  const count = (schema: unknown): number => {
    if (!isObject(schema)) return 0
    if (!counted.has(schema)) {
      counted.set(schema, Number.POSITIVE_INFINITY)
      const parts = [...[schema.anyOf, schema.oneOf, schema.allOf].flatMap(listOf), targetOf(schema.$ref, root)]
      counted.set(
        schema,
        parts.reduce<number>((sum, part) => sum + count(part), 1),
      )
    }
    return counted.get(schema) ?? 0
  }
  const most = (value: unknown): number =>
    typeof value === 'object' && value !== null
      ? Object.values(value).reduce<number>((found, member) => Math.max(found, most(member)), count(value))
      : 0
  return most(root)
}

function targetOf(reference: unknown, root: JsonObject): unknown {
  if (typeof reference !== 'string') return undefined
  const [, ...steps] = reference.split('/').map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'))
  return steps.reduce<unknown>((schema, step) => (isObject(schema) ? schema[step] : undefined), root)
}

function* looseParts(schema: unknown, name: string): Generator<string> {
  if (!isObject(schema)) return
  const {type, properties, additionalProperties} = schema
  if (([type].flat().includes('object') || properties !== undefined) && additionalProperties !== false)
    yield `${name} needs "additionalProperties": false`
  for (const [key, property] of Object.entries(isObject(properties) ? properties : {})) {
    const isText = isObject(property) && [property.type].flat().includes('string')
    if (isText && (/json$/i.test(key) || /json/i.test(JSON.stringify(property.description))))
      yield `"${key}" is a string that holds JSON. Describe its shape instead`
    yield* looseParts(property, `"${key}"`)
  }
  for (const part of [schema.items, schema.anyOf, schema.oneOf, schema.allOf].flat())
    yield* looseParts(part, `a part of ${name}`)
}
