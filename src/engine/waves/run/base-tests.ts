// A node's acceptance guards only the tests that it runs, and a fixer has none. The gates guard the rest.
import {judgesRestored, removesNewTest} from '../../contest/judges.ts'
import {type Change, carryOver, commitTree, pathsIn, type Revision, withChanges} from '../../git/trees.ts'
import {digestOf} from '../design/digest.ts'
import {taskOf, withOwnTests} from '../design/task.ts'
import {entryOf, type State} from '../record/state.ts'
import type {Session} from './session.ts'

type Merged = State['merged'][number]

export interface BaseTests {
  readonly revision: Revision
  /** The nodes whose changes were undone, and in which files. */
  readonly nodes: readonly string[]
  readonly paths: readonly string[]
  /** Names exactly those changes, for an approval. */
  readonly digest: string
}

/** The tip without what nodes have done unasked to the files that judge them. Undefined if there is no such change. */
export async function withBaseTests(session: Session, tip: Revision): Promise<BaseTests | undefined> {
  const {store} = session.pool
  const pending = session.run.state.merged.filter(({landed}) => !landed)
  const all = await Promise.all(pending.map(async (entry) => ({...entry, undo: await undoOf(session, entry)})))
  const doubted = all.filter(({undo}) => !undo.every(removesNewTest))
  let {tree} = tip
  for (const {work, undo} of doubted.toReversed()) {
    // File by file, so that one which a person has changed since shields no other.
    for (const change of undo) {
      const merge = await carryOver(store, {from: work.to, to: await withChanges(store, work.to, [change]), onto: tree})
      if ('tree' in merge) tree = merge.tree
    }
  }
  if (tree === tip.tree) return undefined
  return {
    revision: await commitTree(store, tree, tip.commit, 'With the tests of the base'),
    nodes: doubted.map(({node}) => node),
    paths: doubted.flatMap(({undo}) => undo.filter((change) => !removesNewTest(change)).map(({path}) => path)),
    digest: digestOf(doubted.map(({key, work}) => [key, work])),
  }
}

async function undoOf(session: Session, {node: id, key, work}: Merged): Promise<Change[]> {
  const {design, state} = session.run
  const node = design.nodes.find((each) => each.id === id)
  if (node?.kind !== 'agent' || entryOf(state.consents, id) === `${key} ${work.to}`) return []
  const task = withOwnTests(taskOf(design, node), await pathsIn(session.pool.store, work.from), {results: []})
  const gates = design.gates.map(({command}) => ({command, folder: '.'}))
  return judgesRestored({...session, task}, work.from, work.to, gates)
}
