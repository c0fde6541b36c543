import type {Mutants} from '../../contest/records.ts'
import {EXIT, WerkError} from '../../errors.ts'
import type {Revision} from '../../git/trees.ts'
import {mutate} from '../../mutation/mutate.ts'
import {surveyTargets} from '../../mutation/survey.ts'
import {changedTargets} from '../../mutation/targets.ts'
import type {TestCommand} from '../../mutation/trials/trial.ts'
import type {Session} from '../session/session.ts'

const MOST_SURVIVORS_KEPT = 25

/** Mutates what a candidate changed since `start`. If that shows nothing, the result says why. */
export async function mutateCandidate(
  {pool, logs, signal, usersOwn}: Session,
  start: Revision,
  revision: Revision,
  tests: readonly TestCommand[],
): Promise<Mutants> {
  const survey = await surveyTargets(pool.store, await changedTargets(pool.store, start.tree, revision.tree))
  const request = {pool, logs, signal, usersOwn: usersOwn?.(), revision, survey, scope: 'its diff'}
  try {
    const {mutants, equivalent} = await mutate({...request, commands: async () => tests})
    const ran = mutants.filter(({status}) => status !== 'unviable')
    // A builder's own word that a mutant makes no difference is no evidence.
    const survivors = [...mutants.filter(({status}) => status === 'survived'), ...equivalent]
    if (ran.length + equivalent.length === 0)
      return {unmeasured: mutants.length === 0 ? 'its diff has nothing to mutate' : 'none of its mutants compiles'}
    return {
      total: ran.length + equivalent.length,
      survived: survivors.length,
      places: survivors.slice(0, MOST_SURVIVORS_KEPT).map(({file, line, kind}) => `${file}:${line} ${kind}`),
    }
  } catch (error) {
    signal.throwIfAborted()
    if (error instanceof WerkError && (error.exit === EXIT.unmeasured || error.code === 'too-large'))
      return {unmeasured: error.message}
    throw error
  }
}
