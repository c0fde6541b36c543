// The agents' side of `werk hook`. This runs before every tool call, so nothing of oclif may be imported here.
import {readSync, writeSync} from 'node:fs'
import type {Objection} from '../../guards/case.ts'
import {badPayload} from '../../guards/payload.ts'
import {judgeToolCall} from '../../guards/pretooluse.ts'
import {judgeStop} from '../../guards/stop.ts'

const JUDGES = {pretooluse: judgeToolCall, stop: judgeStop}
const MAX_INPUT_MEGABYTES = 64
const DENIED = 2

/** Reads a payload from stdin and answers in the one way that every agent honours. It never exits 1. */
export async function answerHook(event: keyof typeof JUDGES): Promise<void> {
  const objection = await JUDGES[event]({readInput, cwd: currentFolder(), env: process.env})
  if (objection !== undefined) await object(objection)
}

async function object({kind, reason}: Objection): Promise<void> {
  if (kind === 'deny') process.exitCode = DENIED
  const text = (await import('../../ui/text.ts')).plain(reason)
  const hookSpecificOutput = {hookEventName: 'PreToolUse', permissionDecision: 'ask', permissionDecisionReason: text}
  try {
    // Not process.stderr: setting that stream up takes a third as long as the whole hook.
    if (kind === 'deny') writeSync(2, `${text}\n`)
    else writeSync(1, `${JSON.stringify({hookSpecificOutput})}\n`)
  } catch {
    process.exitCode = DENIED
  }
}

function readInput(): string {
  // Memory that is never written to costs nothing, and one buffer spares a large payload all copying.
  const buffer = Buffer.allocUnsafeSlow(MAX_INPUT_MEGABYTES * 1024 * 1024 + 1)
  for (let size = 0; size < buffer.length; ) {
    const read = readSync(0, buffer, size, buffer.length - size, null)
    if (read === 0) return new TextDecoder().decode(buffer.subarray(0, size))
    size += read
  }
  throw badPayload(`is larger than ${MAX_INPUT_MEGABYTES} MB`)
}

/** The agent may have deleted the folder that it stands in. */
function currentFolder(): string {
  try {
    return process.cwd()
  } catch {
    return '/'
  }
}
