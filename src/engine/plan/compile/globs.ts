import {isAbsolute, posix, relative} from 'node:path'
import {WerkError} from '../../errors.ts'
import type {Repo} from '../../git/repo.ts'
import {globMatcher, globProblem, hasWildcard, normalizeGlob} from '../../globs.ts'

/** Globs as they are stored: from the root, with a folder standing for all that is in it. */
export function tidyGlobs(flag: string, typed: readonly string[], repo: Repo, files: readonly string[]): string[] {
  return typed.flatMap((each) => {
    const isInside = isAbsolute(each) && `${each}/`.startsWith(`${repo.root}/`)
    const fromRoot = isInside ? relative(repo.root, each) || '.' : each
    const problem = globProblem(fromRoot)
    if (problem !== undefined) {
      const hint = `Give globs from the root of the repository, in quotes: ${flag} 'src/api/**'`
      throw new WerkError(`The glob "${each}" for ${flag} ${problem}`, {code: 'bad-glob', hint})
    }
    const glob = normalizeGlob(posix.normalize(fromRoot))
    if (files.some((file) => file.startsWith(`${glob}/`))) return `${glob}/**`
    // A plain name that is not there yet may become a file or a folder.
    const isOpen = !hasWildcard(glob) && posix.extname(glob) === '' && !files.some(globMatcher([glob]))
    return isOpen ? [glob, `${glob}/**`] : glob
  })
}
