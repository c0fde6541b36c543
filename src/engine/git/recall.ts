import {type ObjectStore, storeGit, type Workspace} from './object-store.ts'

const MOST_KEPT = 24
const OBJECT_ID = /^[0-9a-f]{40,64}$/

/** The latest answers, the least recently used first. */
const answers = new Map<string, Promise<string>>()

/**
 * Runs a git command whose output depends on nothing but the objects in `about`. Those never change, and every candidate
 * asks the same of the base, so the answer is kept.
 */
export function recallGit(
  store: ObjectStore,
  about: readonly string[],
  args: readonly string[],
  workspace?: Workspace,
): Promise<string> {
  if (!about.every((id) => OBJECT_ID.test(id))) return storeGit(store, args, workspace)
  const key = JSON.stringify([store.repo.gitDir, store.objects, about, args])
  const answer = answers.get(key) ?? storeGit(store, args, workspace)
  answers.delete(key)
  answers.set(key, answer)
  for (const old of [...answers.keys()].slice(0, -MOST_KEPT)) answers.delete(old)
  answer.catch(() => answers.delete(key))
  return answer
}
