// What is wrong with a plan that someone wrote. All of it is reported in one pass.
import * as z from 'zod'

export interface Problem {
  /** The arbeitsplan plugin's id for the rule, where it has one. */
  readonly rule?: string | undefined
  readonly where: string
  readonly message: string
}

/** A problem, before it is known where it is. */
export type Fault = Omit<Problem, 'where'>

export function describeProblem({where, message}: Problem): string {
  return `${where}: ${message}`
}

export function* at(where: string, faults: Iterable<Fault>): Generator<Problem> {
  for (const {rule, message} of faults) yield {rule, where, message}
}

/** Where a value breaks a schema, in words. */
export function shapeIssues(schema: z.ZodType, value: unknown): {path: PropertyKey[]; message: string}[] {
  const {error} = schema.safeParse(value, {error: ({input}) => (input === undefined ? 'is missing' : undefined)})
  return (error?.issues ?? []).map(({path, message}) => ({path, message: message.replace(/^Invalid input: /, '')}))
}

/** Reads the keys of an object that are well-formed and drops the others, so that the rules can still look at the rest. */
export function salvaging<Shape extends z.ZodRawShape>({
  shape,
}: z.ZodObject<Shape>): z.ZodType<Partial<z.output<z.ZodObject<Shape>>>> {
  const keys = Object.entries(shape).map(([key, schema]) => [key, z.optional(schema).catch(undefined)])
  return z.object(Object.fromEntries(keys)).catch({}) as z.ZodType as z.ZodType<Partial<z.output<z.ZodObject<Shape>>>>
}

export function repeated(values: readonly (string | undefined)[]): string[] {
  return [...Map.groupBy(values, (value) => value)].flatMap(([value, uses]) => (uses.length > 1 ? (value ?? []) : []))
}
