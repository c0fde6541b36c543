// The two steps in which an agent writes. Each keeps only what belongs to its role.
import {join} from 'node:path'
import {commission} from '../contest/commission.ts'
import {judgesRestored, removesNewTest} from '../contest/judges.ts'
import {EXIT, WerkError} from '../errors.ts'
import {exactPatch} from '../git/patch.ts'
import {type Change, changesBetween, commitTree, reversed, withChanges} from '../git/trees.ts'
import {isBelow} from '../slots/prepare.ts'
import {writeAtomically} from '../store/files.ts'
import {isTestFile} from '../toolchains/test-files.ts'
import {builderBrief, testWriterBrief} from './briefs.ts'
import type {Session} from './session.ts'
import type {Work} from './state.ts'

interface Turn {
  readonly role: 'fixture' | 'builder'
  readonly list: 'drafts' | 'attempts'
  readonly brief: string
  /** The changes that take back what is not this role's to write. */
  readonly trespasses: (tree: string) => Promise<Change[]>
}

export function writeTests(session: Session): Promise<void> {
  const trespasses = async (tree: string): Promise<Change[]> => {
    const changes = await changesBetween(session.pool.store, session.state.base.tree, tree)
    return changes.filter(({path, after}) => after === undefined || !isTestFile(path)).map(reversed)
  }
  return take(session, {role: 'fixture', list: 'drafts', brief: testWriterBrief(session), trespasses})
}

export function build(session: Session): Promise<void> {
  const {base, drafts} = session.state
  const trespasses = async (tree: string): Promise<Change[]> =>
    (await judgesRestored(session, (drafts.at(-1)?.revision ?? base).tree, tree)).filter(
      (undo) => !removesNewTest(undo),
    )
  return take(session, {role: 'builder', list: 'attempts', brief: builderBrief(session), trespasses})
}

/** Has the agent go on from the latest work, and saves what it wrote as a commit and as a patch. */
async function take(session: Session, {role, list, brief, trespasses}: Turn): Promise<void> {
  const {state, pool, agent, budget} = session
  const {base, drafts, attempts} = state
  const name = `${list === 'drafts' ? 'tests' : 'attempt'}-${state[list].length + 1}`

  const workOf = async (written: string, said: string): Promise<Work> => {
    const undo = await trespasses(written)
    const tree = await withChanges(pool.store, written, undo)
    const patch = join(session.dir, `${name}-${tree.slice(0, 7)}.patch`)
    writeAtomically(patch, await exactPatch(pool.store, base.tree, tree))
    const paths = (await changesBetween(pool.store, base.tree, tree)).map(({path}) => path)
    return {
      revision: await commitTree(pool.store, tree, base.commit, name),
      paths,
      undone: undo.map(({path}) => path),
      patch,
      said,
    }
  }

  const setback = await commission(session, {
    name,
    role,
    agent,
    brief,
    base: [...drafts, ...attempts].at(-1)?.revision ?? base,
    bounds: session.task,
    env: {WERK_CANDIDATE: name},
    wantedUsd: budget.freeUsd,
    unsaved: state.unsaved,
    isNoise: isBelow(state.byproducts),
    onAction: () => {},
    onUnsaved: (unsaved) => session.save({unsaved}),
    save: async (tree, finished) => {
      const work = await workOf(tree, finished?.impossible === undefined ? (finished?.message ?? '') : '')
      // What a try that broke off left is kept as a patch, and is no try.
      if (finished === undefined) return session.save({unsaved: undefined})
      const {impossible} = finished
      const failure =
        impossible === undefined
          ? undefined
          : ({kind: 'declined', summary: `${agent.name} declined`, output: impossible} as const)
      session.save({unsaved: undefined, [list]: [...state[list], {...work, failure}]})
    },
  })
  session.signal.throwIfAborted()
  if (setback === undefined) return
  throw new WerkError(`${name} was no fair try: ${setback.reason}`, {
    code: `agent-${setback.kind}`,
    hint: `${setback.kind === 'budget' ? 'Raise --budget-usd or --minutes' : 'Put that right'}, then run the same command again to go on.`,
    exit: EXIT.unmeasured,
  })
}
