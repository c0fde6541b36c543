import {join} from 'node:path'
import {splitNul} from '../git/git.ts'
import {storeGit} from '../git/object-store.ts'
import {TOOL_DROPPINGS} from '../git/snapshot.ts'
import {submodulesIn} from '../git/submodules.ts'
import {namesIn} from '../store/files.ts'
import {type Checkout, submoduleCheckout} from './checkout.ts'
import type {Slot} from './pool.ts'
import {checkoutOf} from './reset.ts'
import type {LeftOut, Start} from './start.ts'

const MOST_PATHS_KEPT = 50
const LIST_UNTRACKED = [
  ...['ls-files', '-z', '--others', '--directory', '--no-empty-directory'],
  ...TOOL_DROPPINGS.map((glob) => `--exclude=${glob}`),
]

/** What a slot that has just been captured holds beyond that capture. */
export async function leftOutOf(slot: Slot, {provided}: Start): Promise<LeftOut> {
  const checkout = checkoutOf(slot)
  const [untracked, inSubmodules] = await Promise.all([list(checkout, LIST_UNTRACKED), editsInSubmodules(checkout)])
  const isProvided = (path: string): boolean => provided.some((each) => `${each}/`.startsWith(join(path, '/')))
  return {
    ignored: untracked.filter((path) => !isProvided(path)).slice(0, MOST_PATHS_KEPT),
    inSubmodules: inSubmodules.slice(0, MOST_PATHS_KEPT),
  }
}

async function editsInSubmodules(checkout: Checkout): Promise<string[]> {
  const edits: string[][] = []
  for (const {path, store} of await submodulesIn(checkout.store, checkout)) {
    const names = namesIn(join(checkout.workTree, path))
    // One that the user has not checked out was an empty folder.
    const paths = store && names.length > 0 ? await editsIn(await submoduleCheckout(checkout, path, store)) : names
    edits.push(paths.map((each) => `${path}/${each}`))
  }
  return edits.flat()
}

async function editsIn(submodule: Checkout): Promise<string[]> {
  const edits = await Promise.all([
    list(submodule, ['diff', '-z', '--name-only', '--ignore-submodules=all']),
    list(submodule, [...LIST_UNTRACKED, '--exclude-standard']),
    editsInSubmodules(submodule),
  ])
  return edits.flat()
}

async function list({store, workTree, index}: Checkout, args: readonly string[]): Promise<string[]> {
  return splitNul(await storeGit(store, args, {workTree, index}))
}
