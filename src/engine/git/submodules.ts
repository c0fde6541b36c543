import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {splitNul} from './git.ts'
import {borrowObjects, type ObjectStore, storeGit, type Workspace} from './object-store.ts'
import {findRepo} from './repo.ts'
import {SUBMODULE_MODE} from './trees.ts'

export interface Submodule {
  readonly path: string
  readonly commit: string
  /** The same object folder, for the submodule's repository. Undefined if the user has not checked it out. */
  readonly store: ObjectStore | undefined
}

/** The submodules that an index names. */
export async function submodulesIn(store: ObjectStore, workspace: Workspace): Promise<Submodule[]> {
  if (!existsSync(join(workspace.workTree ?? store.repo.root, '.gitmodules'))) return []
  const entries = splitNul(await storeGit(store, ['ls-files', '--stage', '-z'], workspace))
  return entries
    .filter((entry) => entry.startsWith(SUBMODULE_MODE))
    .map((entry) => {
      const [, commit = '', path = ''] = /^\d+ (\w+) \d\t(.*)$/s.exec(entry) ?? []
      const root = join(store.repo.root, path)
      const repo = existsSync(join(root, '.git')) ? findRepo(root) : undefined
      return {path, commit, store: repo?.root === root ? borrowObjects({repo, objects: store.objects}) : undefined}
    })
}
