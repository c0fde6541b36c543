import {readText} from '../../engine/store/files.ts'
import {isObject, isText, type JsonObject, tryJson} from '../../engine/values.ts'

const MAX_DEPTH = 3

export interface Handoff {
  readonly parent: string | null
  readonly source: string
  /** `plugin:name` */
  readonly target: string
}

/** Whether the name belongs to a plugin other than the one that dispatches it. */
export function isDelegation({source, target}: Handoff): boolean {
  return target.includes(':') && pluginOf(target) !== pluginOf(source)
}

/** How deep a delegation would be, and why it may not happen, if it may not. */
export function judgeDelegation(
  records: readonly JsonObject[],
  {parent, target}: Handoff,
): {depth: number; problem?: string} {
  const byId = new Map(records.map((record) => [record.id, record]))
  const ancestors = new Set<JsonObject>()
  for (
    let record = byId.get(parent);
    record !== undefined && !ancestors.has(record);
    record = byId.get(record.parent)
  ) {
    ancestors.add(record)
  }
  const depth = ancestors.size
  const chain = new Set(
    [...ancestors].toReversed().flatMap((record) => [record.source, record.target].filter(isText).map(pluginOf)),
  )
  const path = [...chain, pluginOf(target)].join(' -> ')
  if (chain.has(pluginOf(target)))
    return {depth, problem: `delegating to '${target}' would close a cycle (${path}). Return the result instead.`}
  if (depth >= MAX_DEPTH)
    return {
      depth,
      problem: `delegating to '${target}' would pass the depth of ${MAX_DEPTH} (${path}). Do that work here.`,
    }
  return {depth}
}

/** The objects in a JSON Lines file that other programs also append to. A line that is none is passed over. */
export function readRecords(file: string): JsonObject[] {
  return (readText(file) ?? '').split('\n').map(tryJson).filter(isObject)
}

function pluginOf(name: string): string {
  return name.split(':')[0] ?? name
}
