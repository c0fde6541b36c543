import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {namesIn, readText, writeOnce} from '../../engine/store/files.ts'
import {sha256} from '../../engine/store/hash.ts'
import {waitForLock} from '../../engine/store/lock.ts'
import {recordJson, spacedJson} from '../../engine/store/python-json.ts'
import {isObject, tryJson} from '../../engine/values.ts'
import type {ToolCall} from '../tool-call.ts'

const LOCK_PATIENCE_MS = 10_000

/** One file for each dispatch, named by its signature. The number of files is the budget used. */
export interface DispatchLog {
  readonly folder: string
  /** Held while counting, or two dispatches could both take the last place. */
  readonly lock: string
  readonly phase: string
  readonly budget: number
}

export function signatureOf(phase: string, toolName: string, input: unknown): string {
  return sha256([phase, toolName, spacedJson(input)].join('\0')).slice(0, 32)
}

/** Enters a dispatch in the log, or says why it may not happen. */
export async function claimDispatch(
  log: DispatchLog,
  {tool, payload}: ToolCall,
  {isDryRun = false, onClaim = (): void => {}} = {},
): Promise<string | undefined> {
  const {folder, phase, budget} = log
  const {toolName = tool, input, callId} = payload
  const fileOf = (name: string): string => join(folder, `${signatureOf(phase, name, input)}.json`)
  const repeat = `this is an identical re-dispatch: '${phase}' has made it already, and it would end the same way. Use that result, or try another angle.`

  using _held = isDryRun ? undefined : await waitForLock(log.lock, AbortSignal.timeout(LOCK_PATIENCE_MS))
  // With both the plugin and "hook install", the hook is asked twice about one call.
  const earlier = tryJson(readText(fileOf(toolName)) ?? '')
  if (callId !== undefined && isObject(earlier) && earlier.callId === callId) return undefined
  if ((tool === 'Agent' ? ['Agent', 'Task'] : []).concat(toolName).some((name) => existsSync(fileOf(name))))
    return repeat
  if (namesIn(folder).filter((name) => name.endsWith('.json')).length >= budget) {
    return `the budget of ${budget} dispatches is used up. Finish with what there is, or halt the run.`
  }
  const entry = recordJson({
    phase,
    tool: toolName,
    signature: signatureOf(phase, toolName, input),
    ...(callId && {callId}),
  })
  if (isDryRun) return undefined
  if (!writeOnce(fileOf(toolName), entry)) return repeat
  onClaim()
  return undefined
}
