// The file that `problemRef` names. Agents are briefed with it, so an edit of it is an edit of the design.
import {resolve} from 'node:path'
import {WerkError} from '../../errors.ts'
import type {Repo} from '../../git/repo.ts'
import {readText} from '../../store/files.ts'
import {sha256} from '../../store/hash.ts'
import {isWithin, resolveLinks} from '../../store/links.ts'
import type {Design} from '../design/design.ts'
import type {State} from './state.ts'

export function problemText(repo: Repo, {problemRef}: Design): string {
  const {path} = resolveLinks(resolve(repo.root, problemRef))
  return (isWithin(path, repo.root) && readText(path)?.trim()) || ''
}

/** Spacing does not count. Nor does a file that is gone, or that is used for something else once the run is done. */
export function problemDigest(repo: Repo, design: Design, {problem, status}: State): string | undefined {
  if (design.statement !== undefined || status === 'done') return problem?.approved
  try {
    const text = problemText(repo, design)
    return text === '' ? problem?.approved : sha256(text.replace(/\s+/g, ' '))
  } catch (error) {
    if (error instanceof WerkError) return problem?.approved // The first brief reports it.
    throw error
  }
}
