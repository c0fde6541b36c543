// The files that make a run's folder a design's. On their own, since every `plan` command looks for them.
import {existsSync, statSync} from 'node:fs'
import {join} from 'node:path'
import type {Repo} from '../../git/repo.ts'
import {RUNS_FOLDER} from '../../plan/record/folder.ts'
import {runDir} from '../../plan/record/runs.ts'
import {namesIn} from '../../store/files.ts'

export const DESIGN_FILE = 'design.json'
export const STATE_FILE = 'waves.json'
export const HASH_FILE = 'design.sha256'

export function designIds(repo: Repo): string[] {
  return namesIn(join(repo.root, RUNS_FOLDER)).filter((id) => existsSync(join(runDir(repo, id), STATE_FILE)))
}

/** When a run of either kind was last compiled. */
export function compiledAt(repo: Repo, id: string): number {
  const times = [HASH_FILE, 'workflow.json'].map((name) =>
    statSync(join(runDir(repo, id), name), {throwIfNoEntry: false}),
  )
  return Math.max(...times.map((stats) => stats?.mtimeMs ?? 0))
}
