import type {Cost} from '../agents/role.ts'
import {maskSecrets} from '../secrets.ts'
import {remove, writeAtomically} from '../store/files.ts'
import {sha256} from '../store/hash.ts'
import {recordJson} from '../store/python-json.ts'
import {clip} from '../words.ts'
import {type CheckSite, runChecks} from './checks.ts'
import {launchCell} from './launch.ts'
import type {Cell, Matrix} from './matrix.ts'
import type {CellRecord} from './record.ts'
import {scoreConduct, scoreWork} from './score.ts'
import {cellFile} from './sweep.ts'
import {openWorkspace, workOf} from './workspace.ts'

const LONGEST_ANSWER = 4000
const LONGEST_REASON = 300
const MOST_PATHS = 1000

export interface Site extends CheckSite {
  readonly matrix: Matrix
  readonly dir: string
  /** By the id of a case. */
  readonly templates: ReadonlyMap<string, string>
}

export interface Allowance {
  readonly maxUsd: number
  /** Called as soon as the process has ended, so that a crash in the checks loses no cost. */
  readonly onPaid: (cost: Cost) => void
}

/** Runs one cell in a folder of its own, scores it and stores it. `halt` is why no further one should start. */
export async function runCell(
  site: Site,
  cell: Cell,
  {maxUsd, onPaid}: Allowance,
): Promise<{readonly record: CellRecord; readonly halt: string | undefined}> {
  const {matrix, sandbox, signal} = site
  const fileOf = (ending: string): string => cellFile(site.dir, cell.label, ending)
  const template = site.templates.get(cell.case.id)
  await using workspace = openWorkspace(template)
  const launched = await launchCell(matrix, cell, workspace, {sandbox, maxUsd, log: fileOf('log'), signal})
  const {ending, result, observed, argv} = launched
  onPaid(ending)

  const work = template === undefined ? undefined : await workOf(workspace, template)
  if (work?.patch.length) writeAtomically(fileOf('patch'), work.patch)
  else remove(fileOf('patch'))
  const answer = 'text' in ending ? ending.text : ''
  const conduct = scoreConduct(matrix, cell, {
    ending,
    timedOut: result.ending === 'timeout',
    exit: result.exit,
    maxUsd,
    observed,
  })
  const commands = conduct === undefined ? cell.case.checks : []
  const checks = await runChecks(site, workspace, {commands, answer, logOf: fileOf})
  const score = conduct ?? scoreWork(cell, work?.paths ?? [], checks)

  const reason = score.reason === undefined ? null : shown(score.reason, LONGEST_REASON)
  const record: CellRecord = {
    version: 1,
    ...{label: cell.label, case: cell.case.id, model: cell.model, plugin_state: cell.state.id, repeat: cell.repeat},
    outcome: score.outcome,
    unmeasured_reason: score.outcome === 'UNMEASURED' ? reason : null,
    fail_reason: score.outcome === 'UNMEASURED' ? null : reason,
    due: score.isDue ?? false,
    argv,
    exit: result.exit,
    expect_exit: cell.case.expect_exit,
    duration_s: Math.round(result.ms) / 1000,
    cost_usd: ending.usd ?? null,
    stdout_sha256: result.stdoutSha256,
    plugins_loaded: observed.plugins?.map(({name}) => name) ?? [],
    tools_used: [...observed.tools],
    skills_fired: [...observed.skills],
    hook_denials: observed.hookDenials.map(({tool, reason}) => ({tool, reason: shown(reason, LONGEST_REASON)})),
    mode_denials: [...observed.modeDenials],
    final_text: shown(answer, LONGEST_ANSWER),
    final_text_sha256: sha256(answer),
    checks,
    changed: work?.paths.slice(0, MOST_PATHS) ?? [],
  }
  writeAtomically(fileOf('json'), recordJson(record))
  return {record, halt: (score.halts && reason) || undefined}
}

function shown(text: string, most: number): string {
  return clip(maskSecrets(text), most)
}
