import {statSync} from 'node:fs'
import {join} from 'node:path'
import {sha256} from '../../store/hash.ts'
import type {Session} from '../session/session.ts'

/** A failure holds only for the conditions that it was measured under. When those change, it is measured again. */
export function forgetStaleFailures({run, pool, save}: Session, isAsked: boolean): void {
  const {setup, env, before, after, checks, gate} = pool.settings
  const included = pool.included.map((path) => [
    path,
    statSync(join(run.repo.root, path), {throwIfNoEntry: false})?.mtimeMs,
  ])
  const environment = sha256(JSON.stringify([setup, env, before, after, checks, gate, included]))
  if (!isAsked && environment === run.state.environment) return
  const candidates = run.state.candidates.map((each) => {
    const results = [...(each.measurement?.results ?? []), ...(each.measurement?.withBaseJudges?.results ?? [])]
    const hasFailed = results.some(({status}) => status !== 'passed') || each.gate?.broken.length
    return hasFailed ? {...each, measurement: undefined, gate: undefined} : each
  })
  save({environment, candidates, probe: undefined, baseGate: undefined})
}
