// Plans and designs share one folder and one set of commands.

import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {WerkError} from '../../errors.ts'
import type {Repo} from '../../git/repo.ts'
import {RUNS_FOLDER} from '../../plan/record/folder.ts'
import {runDir, runIds} from '../../plan/record/runs.ts'
import {idMeant} from '../../suggest.ts'
import {compiledAt, designIds} from './folder.ts'

/** The design that a command's RUN means. Undefined if it means a plan, or nothing. */
export function chosenDesign(repo: Repo, typed: string | undefined): string | undefined {
  const designs = designIds(repo)
  if (designs.length === 0) return undefined
  const all = newestFirst(repo, [...new Set([...designs, ...runIds(repo)])], (id) => id)
  const id = idMeant(typed, all)
  return designs.find((each) => each === id)
}

/** For a command that only a design has. Without RUN it means the newest design. */
export function requireDesign(repo: Repo, typed: string | undefined): string {
  const id = typed === undefined ? newestFirst(repo, designIds(repo), (each) => each)[0] : chosenDesign(repo, typed)
  if (id !== undefined) return id
  const isPlan = typed !== undefined && existsSync(runDir(repo, typed))
  throw new WerkError(`There is no design${typed ? ` "${typed}"` : ''} in ${join(repo.root, RUNS_FOLDER)}`, {
    code: 'no-run',
    hint: isPlan
      ? `That run is a plan, which needs no approval: werk plan run ${typed}`
      : 'To draft one, run: werk plan design "the change that you want"',
  })
}

/** For a command that only a plan has. It must not quietly take an older run instead. */
export function refuseDesign(repo: Repo, typed: string | undefined, command: string): void {
  const id = chosenDesign(repo, typed)
  if (id === undefined) return
  throw new WerkError(`Run ${id} is a design, and "plan ${command}" is for plans`, {
    code: 'not-a-plan',
    reason: 'The work of a design is commits on its integration branch, and "plan run" moves the target.',
    hint: `To see how it stands, run: werk plan status ${id}`,
  })
}

export function newestFirst<T>(repo: Repo, runs: readonly T[], idOf: (run: T) => string): T[] {
  const times = new Map(runs.map((run) => [run, compiledAt(repo, idOf(run))]))
  return runs.toSorted((a, b) => (times.get(b) ?? 0) - (times.get(a) ?? 0))
}
