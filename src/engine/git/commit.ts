import {clip, plain} from '../words.ts'
import {git} from './git.ts'
import {type ObjectStore, storeGit} from './object-store.ts'

const LONGEST_SUBJECT = 72

/** Makes the user's commit of a tree, in werk's store. No commit hook runs: one could change what was measured. */
export async function commitAsUser(
  store: ObjectStore,
  {tree, parents, message}: {readonly tree: string; readonly parents: readonly string[]; readonly message: string},
): Promise<string> {
  const signs = await git(['config', '--type=bool', '--default=false', 'commit.gpgSign'], {cwd: store.repo.root})
  const args = [
    'commit-tree',
    ...(signs === 'true' ? ['-S'] : []),
    ...parents.flatMap((parent) => ['-p', parent]),
    tree,
  ]
  return storeGit(store, args, {input: plain(message), interactive: true})
}

/** A commit message that says what was asked for, and which run made it. */
export function messageFor(statement: string, origin: string): string {
  const subject = clip(statement.split('\n', 1)[0] ?? '', LONGEST_SUBJECT)
  return [subject, ...(subject === statement ? [] : [statement]), `Werk-Run: ${origin}\n`].join('\n\n')
}
