import {messageOf} from '../engine/errors.ts'
import {BUILDER_VARIABLE, wayOut} from '../engine/project/switches.ts'
import {resolveLinks} from '../engine/store/links.ts'
import type {HookRequest, Objection} from './case.ts'
import {parsePayload} from './payload.ts'
import {Watch} from './watch.ts'

/** Refuses one completion while a run's open phase has no terminal event. It never throws. */
export async function judgeStop({readInput, cwd, env}: HookRequest): Promise<Objection | undefined> {
  let isFirstTry = false
  const refuse = (problem: string): Objection => ({kind: 'deny', reason: `werk: ${problem} ${wayOut('run')}`})
  try {
    const payload = parsePayload(readInput(), cwd)
    // An agent that waits for its subagents is not finishing.
    if (payload.wasRefusedStop || payload.awaitsSubagents || env[BUILDER_VARIABLE]) return undefined
    const folder = resolveLinks(payload.cwd).path
    const sites = new Watch(env).around(folder)
    const lock = sites.find((site) => site.lock !== undefined)?.lock
    if (lock === undefined) return undefined
    isFirstTry = true
    const problem = (await import('./run/open-phase.ts')).unfinishedPhase(lock, folder, sites)
    return problem === undefined ? undefined : refuse(problem)
  } catch (error) {
    // Without a payload nobody can tell the first refusal from the hundredth, and a session must be able to end.
    return isFirstTry ? refuse(`the open run cannot be checked: ${messageOf(error)}.`) : undefined
  }
}
