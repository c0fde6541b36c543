import {join} from 'node:path'
import {loadSettings} from '../config/settings.ts'
import type {ObjectStore} from '../git/object-store.ts'
import {temporaryStore} from '../git/object-store.ts'
import {openRepo} from '../git/repo.ts'
import {snapshot} from '../git/snapshot.ts'
import type {Mutant} from '../mutation/mutant.ts'
import {type Mutation, type MutationRequest, mutate} from '../mutation/mutate.ts'
import {type Survey, surveyTargets} from '../mutation/survey.ts'
import {changedTargets, mergeBase, namedTargets} from '../mutation/targets.ts'
import {openPool} from '../slots/pool.ts'
import {evidenceDir} from './folder.ts'
import {saveEvidence} from './records.ts'
import {testCommands} from './test-commands.ts'

export interface Selection {
  readonly cwd: string
  readonly base?: string | undefined
  /** Files or lines to mutate, in place of the changed ones. */
  readonly files: readonly string[]
}

export interface CheckoutRequest extends Selection, Pick<MutationRequest, 'signal' | 'onTried'> {
  /** Commands to run at the root, in place of the gate's unit stage. */
  readonly tests: readonly string[]
}

export interface Listing extends Omit<Survey, 'specimens'> {
  readonly scope: string
  readonly mutants: readonly Mutant[]
}

/** Mutates the working tree, uncommitted and untracked work included, and keeps the result for the report. */
export async function mutateCheckout({tests, signal, onTried, ...selection}: CheckoutRequest): Promise<Mutation> {
  const repo = openRepo(selection.cwd)
  const settings = loadSettings(repo)
  using store = temporaryStore(repo)
  const [surveyed, pool] = await Promise.all([surveyCheckout(store, selection), openPool(store, settings)])
  const {tree} = surveyed.revision
  const commands: MutationRequest['commands'] = async () =>
    tests.length > 0 ? tests.map((command) => ({folder: '.', command})) : testCommands(repo, settings)
  const mutation = await mutate({
    ...surveyed,
    pool,
    commands,
    logs: join(evidenceDir(repo, tree), 'logs'),
    signal,
    onTried,
  })
  saveEvidence(repo, tree, {kind: 'mutation', ...mutation})
  return mutation
}

/** The mutants that `mutateCheckout` would try. */
export async function listMutants(selection: Selection): Promise<Listing> {
  using store = temporaryStore(openRepo(selection.cwd))
  const {scope, survey} = await surveyCheckout(store, selection)
  const {specimens, ...rest} = survey
  return {scope, mutants: specimens.map(({mutant}) => mutant), ...rest}
}

async function surveyCheckout(
  store: ObjectStore,
  {cwd, base, files}: Selection,
): Promise<Pick<MutationRequest, 'revision' | 'scope' | 'survey'>> {
  const revision = await snapshot(store)
  if (files.length > 0) {
    const targets = await namedTargets(store, revision.tree, files, cwd)
    return {revision, scope: files.join(', '), survey: await surveyTargets(store, targets)}
  }
  const {ref, commit} = await mergeBase(store.repo, base)
  const survey = await surveyTargets(store, await changedTargets(store, commit, revision.tree))
  return {revision, scope: `the lines changed since ${ref} at ${commit.slice(0, 7)}`, survey}
}
