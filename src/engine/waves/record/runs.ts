import {existsSync} from 'node:fs'
import {join, resolve} from 'node:path'
import {EXIT, WerkError} from '../../errors.ts'
import type {Repo} from '../../git/repo.ts'
import {runDir, takeRunLock} from '../../plan/record/runs.ts'
import type {Problem} from '../../problems.ts'
import {writeAtomically} from '../../store/files.ts'
import {recordJson} from '../../store/python-json.ts'
import {readStored, writeStored} from '../../store/stored.ts'
import {isObject} from '../../values.ts'
import {hintQuote} from '../../words.ts'
import {type Design, hasWaves, type WaveDesign} from '../design/design.ts'
import {digestOf, keysOf} from '../design/digest.ts'
import {readSpec} from '../design/read-spec.ts'
import {validateDesign} from '../rules/validate.ts'
import {DESIGN_FILE, HASH_FILE, STATE_FILE} from './folder.ts'
import {problemDigest} from './problem.ts'
import {entryOf, type Result, type State, stateSchema} from './state.ts'

export interface DesignRun<Kind extends Design = Design> {
  readonly id: string
  readonly repo: Repo
  readonly dir: string
  /** As it is now, edits included. */
  readonly design: Kind
  readonly typed: unknown
  readonly sha256: string
  /** The digest of the problem's file, as it is now. */
  readonly problem: string | undefined
  readonly keys: ReadonlyMap<string, string>
  /** Changes only through `saveState`, and only under the run's lock. */
  state: State
}

/** Loads a run. The design may have been edited in its folder, or in the file that it was compiled from. */
export function loadDesign(repo: Repo, id: string): DesignRun {
  const dir = runDir(repo, id)
  const state = readState(dir) ?? stateSchema.parse({version: 1})
  const {file, typed, source} = latestOf(repo, id, state)
  const validation = validateDesign(typed)
  if ('problems' in validation) throw invalid(file, validation.problems)
  if (validation.design.runId !== id) throw invalid(file, [{where: 'runId', message: `must be ${id}`}])
  return designRun(repo, validation.design, typed, {...state, source})
}

export function designRun(repo: Repo, design: Design, typed: unknown, state: State): DesignRun {
  const {runId: id} = design
  const problem = problemDigest(repo, design, state)
  const keys = keysOf(design, state.problem === undefined || problem === state.problem.first ? undefined : problem)
  return {id, repo, dir: runDir(repo, id), design, typed, sha256: digestOf(typed), problem, keys, state}
}

export function isApproved({state, sha256, problem}: DesignRun): boolean {
  return state.approved === sha256 && (state.problem === undefined || state.problem.approved === problem)
}

/** Loads a run to change it. Nobody else can until the result is disposed of. */
export function lockDesign(repo: Repo, id: string): DesignRun & Disposable {
  using untilLoaded = new DisposableStack()
  untilLoaded.use(takeRunLock(repo, id))
  const run = loadDesign(repo, id)
  if (digestOf(readSpec(join(run.dir, DESIGN_FILE))) !== run.sha256) {
    storeDesign(run)
    saveState(run, {})
  }
  const held = untilLoaded.move()
  return Object.assign(run, {[Symbol.dispose]: () => held.dispose()})
}

export function invalid(file: string, [first]: readonly Problem[]): WerkError {
  return new WerkError(`${file} is no longer a valid design`, {
    code: 'invalid-design',
    reason: first && `${first.where}: ${first.message}`,
    hint: `To see all that is wrong, run: werk plan compile --spec ${hintQuote(file)}`,
    exit: EXIT.refused,
  })
}

export function requireWaves(run: DesignRun): asserts run is DesignRun<WaveDesign> {
  if (hasWaves(run.design)) return
  throw new WerkError(`The design of run ${run.id} has no waves, so there is nothing to merge`, {
    code: 'no-waves',
    hint: 'Give its builders a "wave", and each wave a merge-gate. See docs/designs.md.',
  })
}

export function readState(dir: string): State | undefined {
  const hint = `The rows' work is in ${join(dir, 'candidates')}, as patches.`
  return readStored(join(dir, STATE_FILE), stateSchema, hint, {maxMegabytes: 256})
}

export function saveState(run: DesignRun, change: Partial<State>): void {
  run.state = {...run.state, ...change}
  writeStored(join(run.dir, STATE_FILE), run.state)
}

export function storeDesign({dir, typed, sha256}: Pick<DesignRun, 'dir' | 'typed' | 'sha256'>): void {
  writeAtomically(join(dir, DESIGN_FILE), recordJson(typed))
  writeAtomically(join(dir, HASH_FILE), `${sha256}\n`)
}

/** The file that a person should edit. */
export function fileOf({repo, dir, state}: DesignRun): string {
  const source = state.source && resolve(repo.root, state.source.path)
  return source !== undefined && existsSync(source) ? source : join(dir, DESIGN_FILE)
}

/** A node's result, unless an edit has voided it. */
export function resultOf({state, keys}: DesignRun, id: string): Result | undefined {
  const result = entryOf(state.results, id)
  return result?.key === keys.get(id) ? result : undefined
}

export function latestOf(
  repo: Repo,
  id: string,
  {source}: State,
): {file: string; typed: unknown; source: State['source']} {
  const own = join(runDir(repo, id), DESIGN_FILE)
  const stored = {file: own, typed: readSpec(own), source}
  const file = source && resolve(repo.root, source.path)
  if (source === undefined || file === undefined || !existsSync(file)) return stored
  const typed = readSpec(file)
  const sha256 = digestOf(typed)
  // A file may have been used for another run since.
  if (sha256 === source.sha256 || !isObject(typed) || typed.runId !== id) return stored
  if ([source.sha256, sha256].includes(digestOf(stored.typed))) return {file, typed, source: {...source, sha256}}
  throw new WerkError(`Both ${file} and ${own} were edited`, {
    code: 'design-forked',
    hint: 'Name the one that counts: werk plan compile --spec FILE',
  })
}
