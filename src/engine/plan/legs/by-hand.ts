// The in-session backend: werk opens the slots, and a person or their interactive agent builds in them.
import {existsSync} from 'node:fs'
import {dirname, join} from 'node:path'
import {builderBrief} from '../../contest/build.ts'
import type {Halt} from '../../contest/conclusion.ts'
import {pick} from '../../contest/pick.ts'
import type {Candidate} from '../../contest/records.ts'
import {EXIT, WerkError} from '../../errors.ts'
import {freeSlot} from '../../slots/inventory.ts'
import {readText, remove, writeAtomically, writeOnce} from '../../store/files.ts'
import {recordJson} from '../../store/python-json.ts'
import {isObject, tryJson} from '../../values.ts'
import {openSlot} from '../record/amend.ts'
import {RUNS_FOLDER} from '../record/folder.ts'
import {markPhase} from '../record/journal.ts'
import {startOf} from '../record/record.ts'
import {type Run, saveState} from '../record/runs.ts'
import {rulesOf} from '../record/terms.ts'
import type {Session} from '../session/session.ts'
import {briefingFor} from './briefing.ts'

/** Opens a slot for each of the latest batch, and waits until any of them is built in. With a winner it waits once. */
export async function handOver(session: Session, players: readonly Candidate[]): Promise<Halt | undefined> {
  const {run, task} = session
  const latest = players.filter(({batch, phase}) => batch === players.at(-1)?.batch && phase === players.at(-1)?.phase)
  if (latest.length === 0 || latest.some(({build}) => build)) return undefined
  if (pick(players, rulesOf(run)) !== undefined && latest.every(({id}) => run.state.opened[id])) return undefined

  const slots = []
  for (const candidate of latest) {
    const {id, angle, from} = candidate
    const path = await openSlot(run, session, id, from ?? startOf(run))
    const brief = join(run.dir, 'briefs', `${id}.md`)
    writeAtomically(brief, builderBrief(task, angle, latest.length) + (await briefingFor(session, candidate)))
    slots.push({id, angle, path, brief})
  }
  markPhase(run, 'build', 'opened')
  openRunScope(run, latest[0]?.phase, slots)
  return {
    kind: 'pause',
    reason: 'Build each candidate in its folder, by its brief. One that is left as it is does not compete.',
    slots,
  }
}

/** For when agents take over. A slot that nobody built in would otherwise pass for an amendment that undoes their work. */
export async function closeUnusedSlots(run: Run): Promise<void> {
  for (const {id, build} of run.state.candidates) {
    const {[id]: slot, ...opened} = run.state.opened
    if (slot === undefined || build !== undefined) continue
    saveState(run, {opened})
    if (existsSync(slot.path)) freeSlot(dirname(slot.path))
  }
}

/** Arms the run guard, in the form that the arbeitsplan plugin's own guard reads too. */
function openRunScope(run: Run, phase: string | undefined, slots: NonNullable<Halt['slots']>): void {
  const lock = {
    runId: run.id,
    phase,
    kind: 'fanout-redundant',
    sharedTreeWritable: false,
    writeScope: run.plan.task.scope,
    candidates: slots.map(({id, path}) => ({id, worktree: path})),
    fanOut: slots.length,
    budget: {totalDispatches: run.plan.limits.dispatches},
  }
  if (writeOnce(scopeFile(run), recordJson(lock))) return
  throw new WerkError(`Run ${holderOf(run)} has its slots open, and only one run at a time can`, {
    code: 'run-open',
    hint: `Go on with that run first, or give it up by deleting ${scopeFile(run)}`,
    exit: EXIT.refused,
  })
}

export function closeRunScope(run: Run): void {
  if (holderOf(run) === run.id) remove(scopeFile(run))
}

function holderOf(run: Run): unknown {
  const lock = tryJson(readText(scopeFile(run)) ?? '')
  return isObject(lock) ? lock.runId : undefined
}

function scopeFile({repo}: Run): string {
  return join(repo.root, RUNS_FOLDER, 'run_scope.json')
}
