import {join} from 'node:path'
import type {CheckRun} from '../checks/check-run.ts'
import {runCheckAt, type Venue} from '../checks/run-check.ts'
import type {Settings} from '../config/settings.ts'
import type {Sandbox} from '../process/confine.ts'
import {childEnv, withoutModelCredentials} from '../process/environment.ts'
import {runProcess} from '../process/run-process.ts'
import {killStraysIn, markFor} from '../process/strays.ts'
import {shellWithin} from '../slots/shell.ts'
import {writeAtomically} from '../store/files.ts'
import type {Workspace} from './workspace.ts'

export interface CheckSite {
  readonly settings: Settings
  readonly sandbox: Sandbox | undefined
  /** The checkout, the results, the plugins and the fixtures. */
  readonly readOnly: readonly string[]
  readonly signal: AbortSignal
}

export interface Checking {
  readonly commands: readonly string[]
  /** The model's final text, which a check finds in the file $WERK_ANSWER. */
  readonly answer: string
  readonly logOf: (ending: string) => string
}

/** Runs a case's checks on what a model left: without model credentials, and confined where that is possible. */
export async function runChecks(site: CheckSite, {root, scratch}: Workspace, checking: Checking): Promise<CheckRun[]> {
  const {settings, sandbox, readOnly, signal} = site
  const own = {...markFor(root), CI: 'true', PWD: root, WERK_ANSWER: join(scratch, 'answer.txt')}
  writeAtomically(own.WERK_ANSWER, checking.answer)
  const walls = {readOnly, writable: [root], leavesServices: false}
  const venue: Venue = {
    // Those two prepare the project's own services, and a fixture is another project.
    settings: {...settings, before: undefined, after: undefined},
    run: ({command, env, ...request}) => {
      const argv = shellWithin(sandbox, settings, walls, command)
      const harmless = withoutModelCredentials({...childEnv(), ...own, ...env}, settings.checks.passEnv)
      return runProcess({...request, argv, cwd: root, env: harmless})
    },
    sweep: () => killStraysIn(root),
  }

  const runs: CheckRun[] = []
  for (const [at, command] of checking.commands.entries())
    runs.push(await runCheckAt(venue, {command, log: checking.logOf(`check-${at + 1}.log`), signal}))
  return runs
}
