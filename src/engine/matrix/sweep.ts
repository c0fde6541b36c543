// The folder in which the cells of one matrix are kept, and from which the same command goes on.

import {join, resolve} from 'node:path'
import * as z from 'zod'
import {NOTHING_SPENT, spentSchema} from '../agents/budget.ts'
import {WerkError} from '../errors.ts'
import {RUNS_FOLDER} from '../plan/record/folder.ts'
import {ignoreFolder, namesIn} from '../store/files.ts'
import {takeLock} from '../store/lock.ts'
import {readStored, writeStored} from '../store/stored.ts'
import {type CellRecord, cellRecordSchema} from './record.ts'

export const SWEEP_FILE = 'sweep.json'
const LOCK_FILE = 'lock'
/** What a folder can hold before its sweep is first stored. */
const FIRST_FILES = /^(?:lock(?:-journal)?|sweep\.json\.\d+\.tmp)$/

const sweepSchema = z.object({
  version: z.literal(1),
  fingerprint: z.string(),
  spent: spentSchema,
  /** Processes under way. After a crash, nobody knows what they cost. */
  running: z.number(),
  /** The most that one process has cost. */
  dearestUsd: z.number(),
  /** What --budget-usd last said. */
  budgetUsd: z.number().optional(),
  /** The cases whose checks pass without any work. */
  passUntouched: z.array(z.string()),
})
export type SweepState = z.infer<typeof sweepSchema>

export interface Placement {
  readonly root: string
  readonly out: string | undefined
  /** Starts a new sweep even if there is one to go on with. */
  readonly fresh: boolean
}

/** The folder that was asked for, or the newest sweep of the same matrix, or a new one. Nothing is written. */
export function sweepDirFor(fingerprint: string, {root, out, fresh}: Placement): string {
  if (out !== undefined) return resolve(out)
  const runs = join(root, RUNS_FOLDER)
  const names = namesIn(runs)
    .filter((name) => name.startsWith('matrix-'))
    .sort()
    .reverse()
  const earlier = fresh ? undefined : names.find((name) => readSweep(join(runs, name))?.fingerprint === fingerprint)
  if (earlier !== undefined) return join(runs, earlier)
  for (let time = Date.now(); ; time += 1000) {
    const name = `matrix-${new Date(time).toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-')}`
    if (!names.includes(name)) return join(runs, name)
  }
}

/** Throws if the folder holds anything but a sweep of this matrix. */
export function stateOfSweep(dir: string, fingerprint: string): SweepState {
  const stored = readSweep(dir)
  if (stored?.fingerprint === fingerprint) {
    const {spent, running} = stored
    return {...stored, spent: {...spent, uncounted: spent.uncounted + running}, running: 0}
  }
  if (namesIn(dir).every((name) => FIRST_FILES.test(name)))
    return {version: 1, fingerprint, spent: NOTHING_SPENT, running: 0, dearestUsd: 0, passUntouched: []}
  throw new WerkError(`${dir} ${stored ? 'holds the results of another matrix' : 'is not empty'}`, {
    code: 'sweep-taken',
    reason: stored && 'The file, a plugin or a fixture has changed, so new cells could not be compared with those.',
    hint: 'Give --out a new folder, or leave it out.',
  })
}

export function lockSweep(dir: string): Disposable {
  return takeLock(join(dir, LOCK_FILE), `Another werk process is working on ${dir}`, {
    code: 'run-busy',
    hint: 'Wait for it, or stop it with Ctrl-C.',
  })
}

export function saveSweep(dir: string, state: SweepState): void {
  writeStored(join(dir, SWEEP_FILE), state)
  ignoreFolder(dir)
}

export function cellFile(dir: string, label: string, ending: string): string {
  return join(dir, 'cells', `${label}.${ending}`)
}

export function readCell(dir: string, label: string): CellRecord | undefined {
  return readStored(cellFile(dir, label, 'json'), cellRecordSchema, 'Delete it, and that cell is run again.')
}

function readSweep(dir: string): SweepState | undefined {
  return readStored(join(dir, SWEEP_FILE), sweepSchema, 'Move that folder away, or pass --fresh.')
}
