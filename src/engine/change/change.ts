// The verified-change loop: a green gate, a test that can fail, the change, the gate, mutation, and only then the checkout.

import type {Spent} from '../agents/budget.ts'
import {asWerkError, EXIT, WerkError} from '../errors.ts'
import type {Proof} from '../evidence/proof.ts'
import {readablePatch} from '../git/patch.ts'
import {openRepo} from '../git/repo.ts'
import type {Mutation} from '../mutation/mutate.ts'
import {maskSecrets} from '../secrets.ts'
import {remove} from '../store/files.ts'
import {clip} from '../words.ts'
import {ruledOut} from './briefs.ts'
import {land} from './land.ts'
import {measureAttempt} from './measure.ts'
import {type ChangeRequest, openSession} from './open.ts'
import {proveTests} from './prove.ts'
import {type Session, stateFile} from './session.ts'
import {type Failure, MOST_ATTEMPTS, nextStep} from './state.ts'
import {build, writeTests} from './write.ts'

const LONGEST_DIFF = 20_000

interface Common {
  readonly attempts: number
  /** The last work, as a patch on the checkout as it was. */
  readonly patch: string
  readonly spent: Spent
}

export interface Landed extends Common {
  readonly outcome: 'landed'
  readonly tree: string
  readonly paths: readonly string[]
  readonly proof: Proof
  readonly mutation: Mutation
}

export interface GaveUp extends Common {
  readonly outcome: 'gave-up'
  readonly proof: Proof | undefined
  readonly failure: Failure
  readonly diff: string
  readonly ruledOut: readonly string[]
}

/** Makes a described change in slots, and lands it if it passes. The same request goes on from where one broke off. */
export async function makeChange(request: ChangeRequest): Promise<Landed | GaveUp> {
  using cleanup = new DisposableStack()
  const session = await openSession(openRepo(request.cwd), request, cleanup)
  try {
    return await takeSteps(session)
  } catch (error) {
    const reason = session.budget.outOfTime?.reason
    if (reason === undefined || request.signal.aborted || asWerkError(error).code !== 'interrupted') throw error
    const hint = 'Raise --minutes, then run the same command again to go on.'
    throw new WerkError(`Stopped: ${reason}`, {code: 'out-of-time', hint, exit: EXIT.unmeasured})
  }
}

async function takeSteps(session: Session): Promise<Landed | GaveUp> {
  const {state, agent, onProgress} = session
  for (;;) {
    const step = nextStep(state)
    if (step === 'land' || step === 'give-up') return await conclude(session)
    if (step === 'write-tests') onProgress(`${agent.name} is writing the test`)
    if (step === 'build') onProgress(`${agent.name} is making attempt ${state.attempts.length + 1} of ${MOST_ATTEMPTS}`)
    await {'write-tests': writeTests, 'prove-tests': proveTests, build, measure: measureAttempt}[step](session)
  }
}

async function conclude(session: Session): Promise<Landed | GaveUp> {
  const {store} = session.pool
  const {base, drafts, attempts, proof, mutation} = session.state
  const tries = proof === undefined ? drafts : attempts
  const last = tries.at(-1)
  const common = {attempts: attempts.length, patch: last?.patch ?? '', spent: session.budget.spent}
  if (last?.failure !== undefined) {
    const diff = clip(maskSecrets(await readablePatch(store, base.tree, last.revision.tree)), LONGEST_DIFF)
    // A repeat has no failure of its own.
    const {failure = last.failure} =
      tries.findLast((each) => each.failure?.kind !== 'repeat' && each.failure?.output === last.failure?.output) ?? {}
    return {outcome: 'gave-up', ...common, proof, failure, diff, ruledOut: ruledOut(tries)}
  }
  if (last === undefined || proof === undefined || mutation === undefined)
    throw new Error('The change has not come to an end')

  const tree = await land(session, last, mutation)
  remove(stateFile(session.dir))
  remove(store.objects)
  return {outcome: 'landed', ...common, tree, paths: last.paths, proof, mutation: session.state.mutation ?? mutation}
}
