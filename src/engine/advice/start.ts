import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {badUsage} from '../errors.ts'
import {findRepo} from '../git/repo.ts'
import {RUNS_FOLDER} from '../plan/record/folder.ts'
import {hintQuote} from '../words.ts'
import {fitsOf} from './fit.ts'
import {type Missing, missingOf} from './needs.ts'
import {type Step, WORKFLOWS, type Workflow} from './workflows.ts'

type Named = Pick<Workflow, 'id' | 'title'>

export interface Recommendation extends Pick<Workflow, 'permissionMode' | 'modeAdvice'> {
  readonly workflow: Named
  /** The words of the task that chose it. None if it was asked for by name. */
  readonly because: readonly string[]
  readonly missing: readonly Missing[]
  readonly steps: readonly Step[]
  readonly warnings: readonly string[]
  /** Others that fit less well. */
  readonly alternatives: readonly Named[]
}

export interface NoFit {
  readonly workflow: null
  readonly workflows: readonly Named[]
}

/** Says how to go about a task. It changes nothing and installs nothing. */
export function adviseOnStart(task: string, folder: string, chosen?: string): Recommendation | NoFit {
  if (task.trim() === '') {
    const hint = 'Say what you want to do: werk plan start "fix the crash on an empty file"'
    throw badUsage('The task is not described', hint)
  }
  const [best, ...others] = chosen === undefined ? fitsOf(task) : [{id: chosen, because: []}]
  const workflow: Workflow | undefined = WORKFLOWS.find(({id}) => id === best?.id)
  if (best === undefined || workflow === undefined) return {workflow: null, workflows: WORKFLOWS.map(named)}

  const {permissionMode, modeAdvice, needs, steps} = workflow
  // A task that starts with a dash would be taken for a flag.
  const argument = hintQuote(task.replace(/^[\s-]+/, '').trimEnd())
  return {
    workflow: named(workflow),
    because: best.because,
    permissionMode,
    modeAdvice,
    missing: missingOf(needs, folder),
    steps: steps.map(({what, run}) => ({what, run: run?.replace('TASK', () => argument) ?? null})),
    warnings: permissionMode === 'plan' ? openRunWarnings(folder) : [],
    alternatives: others.flatMap(({id}) => WORKFLOWS.filter((each) => each.id === id).map(named)),
  }
}

function named({id, title}: Workflow): Named {
  return {id, title}
}

function openRunWarnings(folder: string): string[] {
  if (!existsSync(join(findRepo(folder)?.root ?? folder, RUNS_FOLDER, 'run_scope.json'))) return []
  return [
    'A run has its slots open, and its guard refuses the file that plan mode writes. Finish it first: werk plan run',
  ]
}
