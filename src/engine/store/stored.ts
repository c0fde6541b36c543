import * as z from 'zod/mini'
import {WerkError} from '../errors.ts'
import {isObject, tryJson} from '../values.ts'
import {readText, writeAtomically} from './files.ts'

/** Reads a JSON file that a program wrote. Undefined if there is none. */
export function readStored<T>(
  file: string,
  schema: z.core.$ZodType<T>,
  hint: string,
  limit?: {readonly maxMegabytes: number},
): T | undefined {
  const text = readText(file, limit)
  if (text === undefined) return undefined
  const value = tryJson(text)
  const parsed = z.safeParse(schema, value)
  if (parsed.success) return parsed.data
  if (isObject(value) && Number(value.version) > 1 && parsed.error.issues.some(({path}) => path[0] === 'version'))
    throw new WerkError(`${file} was written by a newer werk`, {code: 'damaged-record', hint: 'Upgrade werk.'})
  const key = z.core.toDotPath(parsed.error.issues[0]?.path ?? [])
  const problem = key === '' ? 'is not a JSON object' : `has no usable "${key}"`
  throw new WerkError(`${file} ${problem}`, {code: 'damaged-record', hint})
}

/** Replaces a JSON file that only programs read. */
export function writeStored(file: string, value: object): void {
  writeAtomically(file, `${JSON.stringify(value)}\n`)
}
