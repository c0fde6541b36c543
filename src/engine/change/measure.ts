import {EXIT, WerkError} from '../errors.ts'
import {verifyAgentsWork} from '../gate/in-slot.ts'
import type {Verification} from '../gate/verdict.ts'
import type {Revision} from '../git/trees.ts'
import {describeCounts, describeSurvivors} from '../mutation/describe.ts'
import {type Mutation, type MutationRequest, mutate} from '../mutation/mutate.ts'
import {surveyTargets} from '../mutation/survey.ts'
import {changedTargets} from '../mutation/targets.ts'
import type {Session} from './session.ts'
import type {Failure} from './state.ts'

type GateResult = Pick<Verification, 'verdict' | 'stages' | 'note'>

/** Measures the latest attempt. One that is the same as an earlier one is not measured again. */
export async function measureAttempt(session: Session): Promise<void> {
  const {attempts, base} = session.state
  const attempt = attempts.at(-1)
  if (attempt === undefined) return
  const twin = attempts.findIndex(({revision, failure}) => failure && revision.tree === attempt.revision.tree)
  const output = attempts[twin]?.failure?.output
  const result: Failure | Mutation =
    output === undefined
      ? await measureChange(session, base.tree, attempt.revision)
      : {kind: 'repeat', summary: `it is the same as attempt ${twin + 1}`, output}
  if (!('kind' in result)) return session.save({mutation: result})
  session.onProgress(`Attempt ${attempts.length} failed: ${result.summary}`)
  session.save({attempts: attempts.with(-1, {...attempt, failure: result})})
}

/** Runs the gate on a revision, and then the mutants of what it has changed since the tree `from`. */
export async function measureChange(session: Session, from: string, revision: Revision): Promise<Failure | Mutation> {
  const {store, settings} = session.pool
  const {listener, signal, state} = session
  if (revision.tree === from) return {kind: 'gate', summary: 'it changes nothing', output: ''}
  const gate = await verifyAgentsWork(store, revision, {listener, signal, settings, usersOwn: state.base})
  const failure = failureOf(gate, state.stages)
  if (failure !== undefined) return failure

  const survey = await surveyTargets(store, await changedTargets(store, from, revision.tree))
  const mutation = await mutateFor(session, {revision, survey, scope: 'the lines of this change'})
  if (mutation.verdict !== 'fail') return mutation
  return {
    kind: 'survivors',
    summary: `the gate passed, but of ${describeCounts(mutation)}`,
    output: describeSurvivors(mutation.mutants),
  }
}

export function mutateFor(
  {pool, logs, signal, onTried, tests, state}: Session,
  what: Pick<MutationRequest, 'revision' | 'survey' | 'scope'>,
): Promise<Mutation> {
  return mutate({pool, logs, signal, onTried, usersOwn: state.base, commands: async () => tests, ...what})
}

/**
 * What is wrong with a run of the gate, if anything. `required` passed before the change, so a stage that now times
 * out, finds no test or is skipped is the change's doing. A service that is down is not.
 */
export function failureOf({verdict, stages, note}: GateResult, required: readonly string[]): Failure | undefined {
  const stopped = stages.find(({status}) => status === 'fail' || status === 'unmeasured')
  const reason = stopped?.reason ?? note?.reason ?? ''
  if (verdict === 'unmeasured' && reason.includes('cannot be reached')) {
    const hint = 'Put that right, then run the same command again to go on.'
    throw new WerkError(`The gate could not be measured: ${reason}`, {
      code: 'gate-unmeasured',
      hint,
      exit: EXIT.unmeasured,
    })
  }
  if (stopped !== undefined) {
    const {command = '', tail = ''} = stopped.commands.find(({status}) => status === stopped.status) ?? {}
    return {kind: 'gate', summary: `stage '${stopped.name}' failed (${reason})`, output: `$ ${command}\n${tail}`}
  }
  if (verdict === 'unmeasured') return {kind: 'gate', summary: reason.split('\n')[0] ?? '', output: reason}
  const lost = required.find((name) => !stages.some((stage) => stage.name === name && stage.status === 'pass'))
  return lost === undefined ? undefined : {kind: 'gate', summary: `stage '${lost}' no longer runs`, output: ''}
}
