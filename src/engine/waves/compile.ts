import {existsSync} from 'node:fs'
import {join, relative, resolve} from 'node:path'
import {describeAgent} from '../agents/agent.ts'
import type {Limits, Spent} from '../agents/budget.ts'
import {loadSettings} from '../config/settings.ts'
import {WerkError} from '../errors.ts'
import {filesIn} from '../git/files.ts'
import type {Repo} from '../git/repo.ts'
import {keepOutOfGit, runDir, takeRunLock} from '../plan/record/runs.ts'
import type {Problem} from '../problems.ts'
import {findSandbox} from '../process/confine.ts'
import {ignoreFolder} from '../store/files.ts'
import {commandsIn, type Design, hasWaves, type Step} from './design/design.ts'
import {type Outline, outlinesOf} from './design/outline.ts'
import {missingSkill, readSkill} from './design/skills.ts'
import {probeToolchains, type ToolchainProbe} from './design/toolchains.ts'
import {type Cast, castOf} from './record/cast.ts'
import {DESIGN_FILE} from './record/folder.ts'
import {
  type DesignRun,
  designRun,
  fileOf,
  isApproved,
  readState,
  resultOf,
  saveState,
  storeDesign,
} from './record/runs.ts'
import {type State, stateSchema} from './record/state.ts'
import {limitsOf} from './record/terms.ts'
import {validateDesign} from './rules/validate.ts'

/** All that a person approves. */
interface DesignSummary {
  readonly kind: 'design'
  readonly runId: string
  readonly name: string
  readonly sha256: string
  readonly file: string
  readonly approved: boolean
  readonly integration: {readonly branch: string; readonly target: string} | null
  readonly gates: readonly (Step & {readonly id: string})[]
  readonly offLimits: readonly string[]
  readonly nodes: readonly Outline[]
  readonly toolchains: readonly ToolchainProbe[]
  readonly budget: Limits
  readonly confinement: string | null
  /** What it cost to draft, if an agent did. */
  readonly drafting?: Spent
  /** The nodes whose results this version of the design voids. */
  readonly voided: readonly string[]
  readonly warnings: readonly Problem[]
  readonly next: string | null
}

export type CompiledDesign = DesignSummary | {readonly problems: readonly Problem[]; readonly draft?: string}

export interface Origin {
  /** The file that it was read from. */
  readonly file?: string
  /** A warning rejects it too. */
  readonly strict?: boolean | undefined
  readonly state?: Partial<State>
}

/** Validates a design and stores it as a run, or as the new version of its run. No command of the design's is run. */
export async function compileDesign(repo: Repo, typed: unknown, origin: Origin): Promise<CompiledDesign> {
  const settings = loadSettings(repo)
  const validation = validateDesign(typed, await filesIn(repo))
  if ('problems' in validation) return validation
  const {design} = validation
  const {runId: id} = design
  const dir = runDir(repo, id)
  using _lock = takeRunLock(repo, id)
  const state = {...(readState(dir) ?? stateSchema.parse({version: 1})), ...origin.state}
  const cast = castOf(settings, state.casting)
  const warnings = [...validation.warnings, ...castWarnings(repo, design, cast)]
  if (origin.strict && warnings.length > 0) return {problems: warnings}
  if (existsSync(join(dir, 'state.json'))) {
    throw new WerkError(`Run ${id} is a plan already`, {code: 'run-exists', hint: 'Give the design another runId.'})
  }

  const run = designRun(repo, design, typed, state)
  keepOutOfGit(repo)
  ignoreFolder(dir)
  storeDesign(run)
  saveState(run, {source: sourceOf(run, origin.file), shown: commandsIn(design)})
  const approved = isApproved(run)
  const [toolchains, sandbox] = await Promise.all([probeToolchains(repo, design), findSandbox()])
  return {
    ...{kind: 'design', runId: id, name: design.name, sha256: run.sha256, file: fileOf(run), approved},
    integration: design.integration ?? null,
    gates: design.gates ?? [],
    offLimits: design.offLimits,
    nodes: outlinesOf(design, (node) => describeAgent(cast.agentOf(node))),
    toolchains,
    budget: limitsOf(run),
    confinement: (settings.checks.confine && sandbox?.name) || null,
    voided: Object.keys(state.results).filter((node) => resultOf(run, node) === undefined),
    warnings,
    next: hasWaves(design) ? `werk plan ${approved ? 'run' : 'approve'} ${id}` : null,
  }
}

/** Relative where it can be, so that the repository can be moved. */
export function sourceOf({repo, dir, sha256}: DesignRun, file: string | undefined): State['source'] {
  // A pipe, as in `--spec <(…)`, cannot be read again.
  if (file === undefined || /^\/(?:dev|proc)\//.test(file) || resolve(file) === join(dir, DESIGN_FILE)) return undefined
  const path = relative(repo.root, file)
  return {path: path.startsWith('..') ? resolve(file) : path, sha256}
}

function* castWarnings(repo: Repo, {nodes}: Design, cast: Cast): Generator<Problem> {
  for (const node of nodes) {
    const where = `node "${node.id}"`
    const other = cast
      .allOf(node)
      .find(({kind, ...agent}) => /codex|gemini/.test(kind) && 'tools' in agent && agent.tools)
    if (other !== undefined)
      yield {where, message: `${other.name} cannot be held to a list of tools, and keeps its own`}
    for (const name of node.skills ?? []) if (!readSkill(repo, name)) yield {where, message: missingSkill(name)}
  }
}
