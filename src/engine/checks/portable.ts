import {existsSync, realpathSync} from 'node:fs'
import {homedir} from 'node:os'
import {dirname, isAbsolute, join, relative} from 'node:path'
import {WerkError} from '../errors.ts'
import type {Repo} from '../git/repo.ts'
import {pathsNamedIn} from '../process/named-paths.ts'
import {poolDirOf} from '../slots/cache.ts'
import {clip, shellQuote} from '../words.ts'

/** Refuses a check that names the checkout or a slot by its absolute path: it would measure that for every candidate. */
export function requirePortable(repo: Repo, checks: readonly string[]): void {
  const trees = [repo.root, poolDirOf(repo)].filter((tree) => existsSync(tree)).map((tree) => realpathSync(tree))
  for (const check of checks) {
    for (const path of pathsNamedIn(check, {HOME: homedir()}).filter((each) => isAbsolute(each))) {
      const folders = [path, ...parentsOf(path)]
      const tree = folders.find((folder) => existsSync(folder) && trees.includes(realpathSync(folder)))
      // The programs of a venv import the candidate's code, wherever they are.
      if (tree === undefined || folders.some((folder) => existsSync(join(folder, 'pyvenv.cfg')))) continue
      const isCheckout = realpathSync(tree) === repo.root
      const instead = isCheckout ? `: ${shellQuote(`./${relative(tree, path)}`)}` : '.'
      throw new WerkError(`A check names ${path}, so it would measure that and not the tree under test`, {
        code: 'absolute-check',
        reason: `The check is: ${clip(check, 300)}`,
        hint: `A check starts at the root of a checkout of its own. Give the path from there${instead}`,
      })
    }
  }
}

function parentsOf(path: string): string[] {
  const parent = dirname(path)
  return parent === path ? [] : [parent, ...parentsOf(parent)]
}
