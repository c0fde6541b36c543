import {randomBytes} from 'node:crypto'
import {existsSync, statSync} from 'node:fs'
import {join} from 'node:path'
import {WerkError} from '../../errors.ts'
import {findRepo, lockPath, openRepo, type Repo} from '../../git/repo.ts'
import {ignoreFolder, namesIn, readText, writeOnce} from '../../store/files.ts'
import {sha256} from '../../store/hash.ts'
import {isLocked, takeLock} from '../../store/lock.ts'
import {recordJson} from '../../store/python-json.ts'
import {readStored, writeStored} from '../../store/stored.ts'
import {idMeant, suggestion} from '../../suggest.ts'
import {isRunId} from '../../values.ts'
import {type Plan, planOf} from '../workflow/plan.ts'
import {parseWorkflow, type Workflow} from '../workflow/workflow.ts'
import {RUNS_FOLDER} from './folder.ts'
import {STATE_VERSION, type State, stateSchema} from './state.ts'

/** In the git directory of a checkout that `plan open` made: the root of the repository that it belongs to. */
export const HOME_POINTER = 'werk-home'

export interface Run {
  readonly id: string
  readonly repo: Repo
  readonly dir: string
  readonly workflow: Workflow
  /** These two change only through `saveState`, and only under the run's lock. */
  plan: Plan
  state: State
}

/** The repository whose runs a command means. Typed in a candidate that was opened, that is the one it came from. */
export function repoOfRuns(folder: string): Repo {
  const repo = openRepo(folder)
  const home = readText(join(repo.gitDir, HOME_POINTER))
  return (home !== undefined && existsSync(home) && findRepo(home)) || repo
}

/** Newest first. */
export function runIds(repo: Repo): string[] {
  return namesIn(join(repo.root, RUNS_FOLDER))
    .filter((id) => existsSync(workflowFile(repo, id)))
    .map((id) => ({id, compiledAt: statSync(workflowFile(repo, id)).mtimeMs}))
    .sort((a, b) => b.compiledAt - a.compiledAt)
    .map(({id}) => id)
}

/** The run of that id, or of the only id that ends so, or else the newest. */
export function findRunId(repo: Repo, typed: string | undefined): string {
  if (typed !== undefined && isRunId(typed) && existsSync(workflowFile(repo, typed))) return typed
  const ids = runIds(repo)
  const id = idMeant(typed, ids)
  if (id !== undefined) return id
  if (typed === undefined) {
    const hint = 'To plan one, run: werk plan compile "the change that you want"'
    throw new WerkError(`There is no run in ${join(repo.root, RUNS_FOLDER)}`, {code: 'no-run', hint})
  }
  const hint = suggestion(typed, ids) ?? 'To list the runs, run: werk plan list'
  throw new WerkError(`There is no run "${typed}" in ${join(repo.root, RUNS_FOLDER)}`, {code: 'no-run', hint})
}

export function loadRun(repo: Repo, typed?: string): Run {
  const id = findRunId(repo, typed)
  const dir = runDir(repo, id)
  const hint = `The candidates are still in ${join(dir, 'candidates')}, as patches for "git apply".`
  const state = readStored(join(dir, 'state.json'), stateSchema, hint, {maxMegabytes: 256})
  if (state === undefined) {
    throw new WerkError(`${dir} was not written by werk: it has no state.json`, {
      code: 'foreign-run',
      hint: 'To have werk run its plan, copy its workflow.json, give the copy a new runId, and run: werk plan compile --spec COPY',
    })
  }
  const workflowText = readText(workflowFile(repo, id)) ?? ''
  if (sha256(workflowText) !== state.workflowSha256) {
    throw new WerkError(`${workflowFile(repo, id)} was changed after it was compiled`, {
      code: 'plan-changed',
      hint: 'Change it back. To run the edited plan, give a copy a new runId, and run: werk plan compile --spec COPY',
    })
  }
  const workflow = parseWorkflow(JSON.parse(workflowText))
  return {id, repo, dir, workflow, plan: planOf(workflow, state), state}
}

/** Loads a run to change it. Nobody else can until the result is disposed of. */
export function lockRun(repo: Repo, typed?: string): Run & Disposable {
  const id = findRunId(repo, typed)
  using untilLoaded = new DisposableStack()
  untilLoaded.use(takeRunLock(repo, id))
  const run = loadRun(repo, id)
  const held = untilLoaded.move()
  return {...run, [Symbol.dispose]: () => held.dispose()}
}

export function takeRunLock(repo: Repo, id: string): Disposable {
  const hint = `Wait for it, or stop it with Ctrl-C. To see how it stands, run: werk plan status ${id}`
  return takeLock(lockFile(repo, id), `Another werk process is working on run ${id}`, {code: 'run-busy', hint})
}

export function isBusy({repo, id}: Pick<Run, 'repo' | 'id'>): boolean {
  return isLocked(lockFile(repo, id))
}

export function saveState(run: Run, change: Partial<State>): void {
  run.state = {...run.state, ...change}
  if ('contest' in change || 'acceptance' in change) run.plan = planOf(run.workflow, run.state)
  writeStored(join(run.dir, 'state.json'), run.state)
}

/** Stores a valid workflow, with its keys in the order that they were typed in. It is never written again. */
export function createRun(repo: Repo, typed: unknown): Run {
  const workflow = parseWorkflow(typed)
  const {runId} = workflow
  const taken = new WerkError(`There is already a run ${runId} in ${join(repo.root, RUNS_FOLDER)}`, {
    code: 'run-exists',
    hint: `Give the spec another runId, or go on with: werk plan run ${runId}`,
  })
  if (existsSync(workflowFile(repo, runId))) throw taken
  keepOutOfGit(repo)
  const text = recordJson(typed)
  const state = stateSchema.parse({version: STATE_VERSION, workflowSha256: sha256(text)})
  const run = {id: runId, repo, dir: runDir(repo, runId), workflow, plan: planOf(workflow), state}
  ignoreFolder(run.dir)
  saveState(run, {})
  // Last, because a folder counts as a run once it has this file.
  if (!writeOnce(workflowFile(repo, runId), text, {mode: 0o444})) throw taken
  return run
}

export function keepOutOfGit(repo: Repo): void {
  writeOnce(join(repo.root, RUNS_FOLDER, '.gitignore'), '/.gitignore\n/out-of-scope-reasoning.json\n/run_scope.json\n')
}

/** The arbeitsplan plugin keeps no state.json. */
export function isPluginRun(repo: Repo, id: string): boolean {
  return !existsSync(join(runDir(repo, id), 'state.json'))
}

export function runDir(repo: Repo, id: string): string {
  return join(repo.root, RUNS_FOLDER, id)
}

function workflowFile(repo: Repo, id: string): string {
  return join(runDir(repo, id), 'workflow.json')
}

function lockFile(repo: Repo, id: string): string {
  return lockPath(repo, `run-${id}-${sha256(repo.gitDir).slice(0, 8)}`)
}

export function newRunId(repo: Repo): string {
  for (;;) {
    const id = `ap-${new Date().toISOString().slice(0, 10)}-${randomBytes(2).toString('hex')}`
    if (!existsSync(runDir(repo, id))) return id
  }
}
