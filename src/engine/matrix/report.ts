// A sweep's summary, with every cell that it sums up.
import {existsSync, statSync} from 'node:fs'
import {basename, join, resolve} from 'node:path'
import * as z from 'zod'
import {spentSchema} from '../agents/budget.ts'
import {WerkError} from '../errors.ts'
import {RUNS_FOLDER} from '../plan/record/folder.ts'
import {namesIn} from '../store/files.ts'
import {readStored} from '../store/stored.ts'
import {type CellRecord, OUTCOMES} from './record.ts'
import type {SweepResult} from './run.ts'
import {readCell, SWEEP_FILE} from './sweep.ts'

const HINT = 'Run its "werk plan matrix" command again, which repeats no cell that was measured.'

const arm = {model: z.string(), plugin_state: z.string()}
const summarySchema = z.looseObject({
  version: z.literal(1),
  cells: z.number(),
  rows: z.array(
    z.looseObject({
      case: z.string(),
      ...arm,
      outcome: z.enum([...OUTCOMES, 'UNSTABLE']),
      passed: z.number(),
      measured: z.number(),
      total: z.number(),
      interval: z.tuple([z.number(), z.number()]).nullable(),
      cost_usd: z.number(),
      reasons: z.array(z.object({outcome: z.enum(OUTCOMES), reason: z.string(), cells: z.number()})),
    }),
  ),
  comparisons: z.array(
    z.object({
      case: z.string(),
      ...arm,
      against: z.object(arm),
      difference: z.number(),
      p: z.number(),
      beyond_chance: z.boolean(),
    }),
  ),
  due: z.number(),
  halt: z.object({kind: z.enum(['budget', 'environment', 'interrupted']), reason: z.string()}).nullable(),
  spent: spentSchema.pick({usd: true, notional: true, uncounted: true}),
  budget_usd: z.number(),
  warnings: z.array(z.string()),
})

export interface SweepReport extends z.infer<typeof summarySchema>, Pick<SweepResult, 'dir'> {
  readonly name: string
  /** By repeat. */
  readonly records: readonly CellRecord[]
}

/** The folder of the sweep that a command's RUN names. Without RUN it is the newest, if that ran after `since`. */
export function chosenSweep(root: string, typed: string | undefined, since: number): string | undefined {
  const runs = join(root, RUNS_FOLDER)
  const isSweep = (dir: string): boolean => existsSync(join(dir, SWEEP_FILE))
  const sweeps = namesIn(runs)
    .map((name) => join(runs, name))
    .filter(isSweep)
  if (typed !== undefined)
    return [join(runs, typed), resolve(typed), ...sweeps.filter((dir) => dir.endsWith(`-${typed}`))].find(isSweep)
  const ranAt = (dir: string): number => statSync(join(dir, SWEEP_FILE)).mtimeMs
  return sweeps.filter((dir) => ranAt(dir) > since).toSorted((a, b) => ranAt(b) - ranAt(a))[0]
}

export function sweepReportOf(dir: string): SweepReport {
  const summary = readStored(join(dir, 'summary.json'), summarySchema, HINT)
  if (summary === undefined)
    throw new WerkError(`The sweep in ${dir} has no summary yet`, {
      code: 'no-summary',
      reason: 'It is still going, or its process was killed.',
      hint: HINT,
    })
  const labels = namesIn(join(dir, 'cells')).flatMap((name) => /^(.*__\d+)\.json$/.exec(name)?.[1] ?? [])
  const records = labels.flatMap((label) => readCell(dir, label) ?? []).sort((a, b) => a.repeat - b.repeat)
  return {...summary, dir, name: basename(dir), records}
}
