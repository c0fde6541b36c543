// What is found out before the cells are paid for.
import {join} from 'node:path'
import {EXIT, WerkError} from '../errors.ts'
import {maskSecrets} from '../secrets.ts'
import {fileNameOf} from '../store/names.ts'
import {runChecks} from './checks.ts'
import {launchProbe} from './launch.ts'
import type {Case} from './matrix.ts'
import type {Purse} from './purse.ts'
import type {Site} from './run-cell.ts'
import {describeCheck, isFairCheck} from './score.ts'
import {openWorkspace} from './workspace.ts'

const PROBE_USD = 0.05

/** Runs a case's checks on its untouched fixture. Throws if one cannot run here. */
export async function passesUntouched(site: Site, {id, checks: commands}: Case): Promise<boolean> {
  if (commands.length === 0) return false
  await using workspace = openWorkspace(site.templates.get(id))
  const logOf = (ending: string): string => join(site.dir, 'untouched', `${fileNameOf(id)}.${ending}`)
  const checks = await runChecks(site, workspace, {commands, answer: '', logOf})
  const unfair = checks.find((check) => !isFairCheck(check))
  if (unfair === undefined) return checks.every(({finding}) => finding === 'passed')
  throw new WerkError(`A check of case "${id}" cannot run here`, {
    code: 'check-cannot-run',
    reason: describeCheck(unfair),
    hint: `Put that right, then run the same command again. Its output is in ${unfair.log}`,
    exit: EXIT.unmeasured,
  })
}

/** Throws unless a model answers. */
export async function probeLogin({dir, signal}: Site, purse: Purse): Promise<void> {
  using grant = purse.request(PROBE_USD)
  if (grant === undefined) return
  const log = join(dir, 'probe.log')
  const ending = await launchProbe({maxUsd: grant.maxUsd, log, signal})
  grant.settle(ending, false)
  signal.throwIfAborted()
  if (!('setback' in ending)) return
  throw new WerkError('Claude Code got no answer from a model, so no cell was started', {
    code: 'probe-failed',
    reason: maskSecrets(ending.setback.reason),
    hint: `Put that right, then run the same command again, or add --skip-probe. The probe's output is in ${log}`,
    exit: EXIT.unmeasured,
  })
}
