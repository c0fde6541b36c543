import {inTurn} from '../../checks/turns.ts'
import {type Halt, haltFor} from '../../contest/conclusion.ts'
import {freshLog} from '../../contest/site.ts'
import {badUsage} from '../../errors.ts'
import {fillPlaceholders, placeholdersIn} from '../../scripts/command.ts'
import {runScript} from '../../scripts/run-script.ts'
import {leaseSlot} from '../../slots/pool.ts'
import {prepareSlot} from '../../slots/prepare.ts'
import {lastLines} from '../../words.ts'
import {leaderOf} from '../record/candidates.ts'
import {journal} from '../record/journal.ts'
import {baseOf} from '../record/record.ts'
import type {Run} from '../record/runs.ts'
import type {Session} from '../session/session.ts'
import type {Phase} from '../workflow/workflow.ts'
import {announce, closeWith, workSoFar} from './outputs.ts'

/** Runs a script phase on a candidate, or else on the work so far. No model takes part. */
export async function script(
  session: Session,
  phase: Phase,
  candidate = leaderOf(session.run),
): Promise<Halt | undefined> {
  const {run, pool, signal} = session
  if (phase.script === undefined) throw new Error(`The script phase ${phase.id} has no script`)
  const command = fillPlaceholders(phase.script.command, {...run.state.scriptArgs, runId: run.id})
  const revision = candidate?.build ?? workSoFar(run)
  const what = `the script of "${phase.id}" could not run`
  announce(session, phase, command)

  using slot = leaseSlot(pool, 'measure')
  const setupLog = freshLog(session, `${phase.id}.setup`)
  const prepared = await prepareSlot(slot, {
    revision,
    head: baseOf(run).commit,
    setupLog,
    usersOwn: baseOf(run),
    signal,
  })
  if ('failure' in prepared) {
    const {command, output, log} = prepared.failure
    return {...haltFor({kind: 'environment', reason: `"${command}" failed: ${lastLines(output, 1)}`}, what), log}
  }
  const {expectExit, parse} = phase.script
  const request = {
    command,
    expectExit,
    schema: parse === 'exit-only' ? undefined : phase.outputSchema,
    log: freshLog(session, phase.id),
    signal,
  }
  const turn = {tree: revision.tree, commands: [command], expectedMs: undefined}
  const {status, reason = '', output, check} = await inTurn(pool, turn, signal, () => runScript(slot, request))

  const {exit, stdoutSha256, tail, log} = check
  const recorded = {passed: 'accepted', failed: 'refuted', unmeasured: 'unmeasured'} as const
  journal(run, {
    span: `execute_tool ${phase.id}`,
    node: phase.id,
    status: recorded[status],
    step: phase,
    detail: {command, exit, stdoutSha256, tree: revision.tree},
  })
  if (status === 'unmeasured') return {...haltFor({kind: 'environment', reason}, what), tail, log}
  if (status === 'failed')
    return {
      kind: 'script',
      reason: `SCRIPT CONTRACT: in "${phase.id}", ${reason}.`,
      candidate: candidate?.id,
      tail,
      log,
    }
  closeWith(session, phase, output, {tree: revision.tree, summary: `exit ${exit}`, doubts: []})
  return undefined
}

/** Says before anything is paid for that a script would lack a value. */
export function checkScriptArgs({id, workflow}: Run, values: Readonly<Record<string, string>>): void {
  const names = workflow.phases.flatMap((phase) => placeholdersIn(phase.script?.command ?? ''))
  const missing = [...new Set(names)].filter((name) => name !== 'runId' && !Object.hasOwn(values, name))
  if (missing.length === 0) return
  throw badUsage(
    `A script of run ${id} has no value for {${missing.join('}, {')}}`,
    `Run: werk plan run ${id} ${missing.map((name) => `--arg ${name}=VALUE`).join(' ')}`,
  )
}
