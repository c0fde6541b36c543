import {join, relative} from 'node:path'
import {loadSettings} from '../config/settings.ts'
import {type ObjectStore, openStore} from '../git/object-store.ts'
import {openRepo} from '../git/repo.ts'
import {type Snapshot, snapshot} from '../git/snapshot.ts'
import {type Mutation, type MutationRequest, mutate} from '../mutation/mutate.ts'
import {type Survey, surveyTargets} from '../mutation/survey.ts'
import {changedTargets, mergeBase, namedTargets} from '../mutation/targets.ts'
import {openPool} from '../slots/pool.ts'
import {evidenceDir} from './folder.ts'
import {saveEvidence} from './records.ts'
import {unitCommands} from './unit-commands.ts'

export interface Selection {
  readonly cwd: string
  readonly base?: string | undefined
  /** Files or lines to mutate, in place of the changed ones. */
  readonly files: readonly string[]
}

export interface Surveyed {
  readonly store: ObjectStore
  readonly revision: Snapshot
  readonly scope: string
  readonly survey: Survey
}

/** Finds the mutants of the working tree, uncommitted and untracked work included. */
export async function surveyCheckout({cwd, base, files}: Selection): Promise<Surveyed> {
  const repo = openRepo(cwd)
  const store = openStore(repo, 'gate')
  const revision = await snapshot(store)
  if (files.length > 0) {
    const targets = await namedTargets(store, revision.tree, files, relative(repo.root, cwd))
    return {store, revision, scope: files.join(', '), survey: await surveyTargets(store, targets)}
  }
  const {ref, commit} = await mergeBase(repo, base)
  const survey = await surveyTargets(store, await changedTargets(store, commit, revision.tree))
  return {store, revision, scope: `the lines changed since ${ref} (${commit.slice(0, 10)})`, survey}
}

export interface CheckoutRequest extends Pick<MutationRequest, 'signal' | 'onTried'> {
  /** Commands to run at the root, in place of the gate's unit stage. */
  readonly tests: readonly string[]
}

/** Tries those mutants, and keeps the result for the report. */
export async function mutateCheckout(
  {store, ...surveyed}: Surveyed,
  {tests, ...watcher}: CheckoutRequest,
): Promise<Mutation> {
  const {repo} = store
  const {tree} = surveyed.revision
  const settings = loadSettings(repo)
  const mutation = await mutate({
    ...surveyed,
    ...watcher,
    pool: await openPool(store, settings),
    logs: join(evidenceDir(repo, tree), 'logs'),
    commands: async () =>
      tests.length > 0 ? tests.map((command) => ({folder: '.', command})) : unitCommands(repo, settings),
  })
  saveEvidence(repo, tree, {kind: 'mutation', ...mutation})
  return mutation
}
