// The JSON Schema that a script's or an agent's output is held to.
import * as z from 'zod'
import {type Fault, shapeIssues} from '../problems.ts'
import {isObject} from '../values.ts'

/** A schema is strict if no object in it takes unknown keys, and no string is a way to smuggle JSON past it. */
export function* schemaFaults(schema: unknown): Generator<Fault> {
  if (!isObject(schema) || schema.type !== 'object') {
    yield {rule: 'AP-NODE-NO-SCHEMA', message: 'it needs an output schema whose type is "object"'}
    return
  }
  for (const message of looseParts(schema, 'the output')) yield {rule: 'AP-SCHEMA-NOT-STRICT', message}
  try {
    validatorOf(schema)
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

function* looseParts(schema: unknown, name: string): Generator<string> {
  if (!isObject(schema)) return
  const {type, properties, additionalProperties} = schema
  if (([type].flat().includes('object') || properties !== undefined) && additionalProperties !== false)
    yield `${name} needs "additionalProperties": false`
  for (const [key, property] of Object.entries(isObject(properties) ? properties : {})) {
    const isText = isObject(property) && [property.type].flat().includes('string')
    if (isText && (/json$/i.test(key) || /json/i.test(String(property.description))))
      yield `"${key}" is a string that holds JSON. Describe its shape instead`
    yield* looseParts(property, `"${key}"`)
  }
  for (const part of [schema.items, schema.anyOf, schema.oneOf, schema.allOf].flat())
    yield* looseParts(part, `a part of ${name}`)
}
