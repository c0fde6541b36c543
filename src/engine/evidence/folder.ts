// The hook reads this file, so it imports nothing heavy.
import {join} from 'node:path'
import {type Repo, werkDir} from '../git/repo.ts'

/** Holds a folder for each tree that something was measured on. */
export function allEvidenceDir(repo: Repo): string {
  return join(werkDir(repo), 'evidence')
}

export function evidenceDir(repo: Repo, tree: string): string {
  return join(allEvidenceDir(repo), tree)
}

/** The section that `werk gate report` last printed for a tree. */
export function sectionFile(repo: Repo, tree: string): string {
  return join(evidenceDir(repo, tree), 'section.md')
}
