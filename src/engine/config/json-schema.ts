import * as z from 'zod'

/**
 * Notes what a person may type where `schema` converts its input, for editors. zod itself can describe only what
 * comes out of a conversion. `typed` is a function, so that it costs nothing until a JSON Schema is made.
 */
export function typedAs<Schema extends z.ZodType>(schema: Schema, typed: () => z.ZodType): Schema {
  return schema.meta({typedAs: typed})
}

/** Draft 7, which every editor reads. */
export function toEditorSchema(schema: z.ZodType): z.core.JSONSchema.JSONSchema {
  return z.toJSONSchema(schema, {
    target: 'draft-7',
    io: 'input',
    unrepresentable: 'any',
    override({jsonSchema}) {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum
      // Beside a pattern, zod names formats of its own, which validators refuse.
      if (jsonSchema.pattern !== undefined) delete jsonSchema.format
      const {typedAs: typed, description, default: fallback} = jsonSchema
      if (typeof typed !== 'function') return
      const {$schema: _draft, ...replacement} = toEditorSchema(typed())
      for (const key of Object.keys(jsonSchema)) delete jsonSchema[key]
      Object.assign(
        jsonSchema,
        replacement,
        description && {description},
        fallback !== undefined && {default: fallback},
      )
    },
  })
}
