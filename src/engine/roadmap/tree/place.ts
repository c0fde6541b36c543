// Where a checkout's roadmap, its locks and its logs are.
import {join} from 'node:path'
import {type Repo, werkDir} from '../../git/repo.ts'
import {ROADMAP_FOLDER} from '../../project/roadmap-folder.ts'
import {sha256} from '../../store/hash.ts'

export const TREE_FILE = `${ROADMAP_FOLDER}/tree.json`
export const HISTORY_FILE = `${ROADMAP_FOLDER}/history.jsonl`

/** Each worktree has a roadmap of its own, as it has its own copy of any committed file. */
export function privatePath(repo: Repo, ...names: string[]): string {
  return join(werkDir(repo), 'roadmap', sha256(repo.gitDir).slice(0, 8), ...names)
}

export function lockOf(repo: Repo, job: 'write' | 'run' | 'recalibrate'): string {
  return privatePath(repo, `${job}.lock`)
}
