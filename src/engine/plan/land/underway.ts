import {join} from 'node:path'
import {EXIT, WerkError} from '../../errors.ts'
import {currentRef} from '../../git/head.ts'
import type {ObjectStore} from '../../git/object-store.ts'
import {applyTransition, checkGitLocks, type Survey, surveyFiles, type Transition} from '../../git/transition.ts'
import type {Merge} from '../../git/trees.ts'
import {hintQuote, someOf} from '../../words.ts'
import {type Run, saveState} from '../record/runs.ts'
import type {State} from '../record/state.ts'

export type Underway = NonNullable<State['underway']>

/** Changes the user's checkout, wholly or not at all. The intent is stored first; the caller clears it afterwards. */
export async function changeCheckout(run: Run, store: ObjectStore, underway: Underway): Promise<void> {
  if (underway.transition.head !== undefined) checkGitLocks(store)
  const survey = await surveyFiles(store, underway.transition.files)
  if (survey.obstacles.length > 0) {
    throw refusal(
      'conflict',
      `Cannot ${underway.action} ${underway.candidate} without losing what is in ${someOf(survey.obstacles)}`,
      {
        reason:
          'Git does not show these as changed: they are ignored, assumed unchanged, outside a sparse checkout, a submodule, or have a name that is not UTF-8. Nothing was changed.',
        hint: 'Move them aside, or have git look at them again, then run the same command again.',
      },
    )
  }
  saveState(run, {underway})
  await carryOut(run, store, underway, survey)
}

/** Finishes the change to the checkout that a crash cut short. Returns it, unless it had not yet touched anything. */
export async function resumeUnderway(
  run: Run,
  store: ObjectStore,
  action: Underway['action'],
): Promise<Underway | undefined> {
  const {underway} = run.state
  if (underway === undefined) return undefined
  const survey = await surveyFiles(store, underway.transition.files)
  if (survey.done === 0 && survey.pending.length > 0) {
    saveState(run, {underway: undefined})
    return undefined
  }
  const hint = `werk plan ${underway.action} ${run.id}`
  if (underway.action !== action)
    throw refusal('underway', `"werk plan ${underway.action}" was cut short`, {hint: `To finish it, run: ${hint}`})
  if (survey.obstacles.length > 0) {
    throw refusal('conflict', `"werk plan ${action}" was cut short, and ${someOf(survey.obstacles)} changed since`, {
      hint: `Put your edits to them aside, then run: ${hint}`,
    })
  }
  await requireRef(run, underway.transition)
  await carryOut(run, store, underway, survey)
  return underway
}

/** Another branch may be at the same commit, and must not be moved in its place. */
export async function requireRef({repo}: Run, {ref, head}: Transition): Promise<void> {
  if (ref === undefined || head === undefined || ref === (await currentRef(repo))) return
  const branch = ref.replace('refs/heads/', '')
  const [where, target] =
    ref === 'HEAD' ? ['a detached HEAD', `--detach ${head.to.slice(0, 12)}`] : [branch, hintQuote(branch)]
  throw refusal('other-branch', `The commit landed on ${where}, which is not checked out`, {
    reason: 'Nothing was changed.',
    hint: `To go back there first, run: git switch ${target}`,
  })
}

/** The tree of a merge that went cleanly. */
export function merged(merge: Merge, message: (paths: string) => string, hint: string): string {
  if ('tree' in merge) return merge.tree
  throw refusal('conflict', message(someOf(merge.conflicts)), {reason: 'Nothing was changed.', hint})
}

export function refusal(
  code: string,
  message: string,
  details: {readonly reason?: string | undefined; readonly hint: string},
): WerkError {
  return new WerkError(message, {code, ...details, exit: EXIT.refused})
}

function carryOut(run: Run, store: ObjectStore, {action, transition}: Underway, {pending}: Survey): Promise<void> {
  // Inside the working tree, because a rename cannot cross file systems.
  const staging = join(run.dir, 'staging')
  return applyTransition(store, transition, {pending, staging, message: `werk plan ${action} ${run.id}`})
}
