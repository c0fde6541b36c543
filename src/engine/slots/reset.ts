import {join} from 'node:path'
import {git} from '../git/git.ts'
import type {Revision} from '../git/trees.ts'
import {remove} from '../store/files.ts'
import {type Checkout, checkOut, removeUntracked} from './checkout.ts'
import {type Installed, intactInstall} from './dependencies.ts'
import {copyIncludedFiles} from './included-files.ts'
import type {Slot} from './pool.ts'
import {planSetup, type SetupPlan} from './setup.ts'

interface Target {
  readonly revision: Revision
  readonly head?: string
  readonly signal?: AbortSignal
}

interface Reset {
  readonly plan: SetupPlan
  /** The dependencies that could stay. */
  readonly installed: Installed | undefined
}

/** Leaves nothing in a slot but one revision, the included files, and dependencies that are right for it. */
export async function reset(slot: Slot, target: Target): Promise<Reset> {
  target.signal?.throwIfAborted()
  try {
    return await resetInPlace(slot, target)
  } catch {
    // Whatever was left there that git cannot reset, a new folder has none of it.
    remove(slot.root)
    remove(checkoutOf(slot).index)
    return resetInPlace(slot, target)
  }
}

export function checkoutOf({pool, root, control}: Slot): Checkout {
  return {store: pool.store, traits: pool.traits, workTree: root, index: join(control, 'index')}
}

async function resetInPlace(slot: Slot, {revision, head = revision.commit}: Target): Promise<Reset> {
  const {settings, included, store} = slot.pool
  const checkout = checkoutOf(slot)
  await checkOut(checkout, revision.commit, head)
  const [plan] = await Promise.all([
    planSetup(checkout, settings, revision.tree),
    head === revision.commit || git(['reset', '-qN', '--no-refresh'], {cwd: slot.root}),
  ])
  const installed = intactInstall(slot, plan.key)
  await removeUntracked(checkout, revision.commit, installed?.paths ?? [])
  copyIncludedFiles(included, store.repo.root, slot.root)
  return {plan, installed}
}
