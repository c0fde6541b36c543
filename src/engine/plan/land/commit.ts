import {type ObjectStore, storeGit} from '../../git/object-store.ts'
import {copyOfUserIndex} from '../../git/snapshot.ts'
import type {Move} from '../../git/transition.ts'
import {carryOver} from '../../git/trees.ts'
import {merged} from './underway.ts'

/** How the index has to move when HEAD moves between two trees, so that what is staged stays staged. */
export async function indexMove(store: ObjectStore, head: Move, hint: string): Promise<Move> {
  using scratch = copyOfUserIndex(store)
  const from = await storeGit(store, ['write-tree', '--missing-ok'], scratch)
  const to = merged(
    await carryOver(store, {...head, onto: from}),
    (paths) => `What you have staged in ${paths} conflicts with the commit`,
    hint,
  )
  return {from, to}
}
