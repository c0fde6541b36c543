// The agents' side of `werk hook`. This runs before every tool call, so nothing of oclif may be imported here.
import {writeSync} from 'node:fs'
import type {Objection} from '../../guards/case.ts'
import {readPayload} from '../../guards/payload.ts'
import {judgeToolCall} from '../../guards/pretooluse.ts'
import {judgeStop} from '../../guards/stop.ts'

const JUDGES = {pretooluse: judgeToolCall, stop: judgeStop}
const DENIED = 2

/** Reads a payload from stdin and answers in the one way that every agent honours. It never exits 1. */
export async function answerHook(event: keyof typeof JUDGES): Promise<void> {
  const objection = await JUDGES[event]({readInput: readPayload, cwd: currentFolder(), env: process.env})
  if (objection !== undefined) await object(objection)
}

async function object({kind, reason}: Objection): Promise<void> {
  if (kind === 'deny') process.exitCode = DENIED
  const text = /[^\n -~]/.test(reason) ? (await import('../../engine/words.ts')).plain(reason) : reason
  const hookSpecificOutput = {hookEventName: 'PreToolUse', permissionDecision: 'ask', permissionDecisionReason: text}
  try {
    // Not process.stderr: setting that stream up takes a third as long as the whole hook.
    if (kind === 'deny') writeSync(2, `${text}\n`)
    else writeSync(1, `${JSON.stringify({hookSpecificOutput})}\n`)
  } catch {
    process.exitCode = DENIED
  }
}

/** The agent may have deleted the folder that it stands in. */
function currentFolder(): string {
  try {
    return process.cwd()
  } catch {
    return '/'
  }
}
