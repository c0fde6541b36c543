import {isAbsolute, posix, relative} from 'node:path'
import {WerkError} from '../../errors.ts'
import type {Repo} from '../../git/repo.ts'
import {globProblem, normalizeGlob} from '../../globs.ts'

/** Globs as they are stored: from the root, with a folder standing for all that is in it. */
export function tidyGlobs(flag: string, typed: readonly string[], repo: Repo, files: readonly string[]): string[] {
  return typed.map((each) => {
    const isInside = isAbsolute(each) && `${each}/`.startsWith(`${repo.root}/`)
    const fromRoot = isInside ? relative(repo.root, each) || '.' : each
    const problem = globProblem(fromRoot)
    if (problem !== undefined) {
      const hint = `Give globs from the root of the repository, in quotes: ${flag} 'src/api/**'`
      throw new WerkError(`The glob "${each}" for ${flag} ${problem}`, {code: 'bad-glob', hint})
    }
    const glob = normalizeGlob(posix.normalize(fromRoot))
    return files.some((file) => file.startsWith(`${glob}/`)) ? `${glob}/**` : glob
  })
}
