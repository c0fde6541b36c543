// The one writer of the tree.
import {dirname, join} from 'node:path'
import {EXIT, WerkError} from '../../errors.ts'
import type {Repo} from '../../git/repo.ts'
import {writeAtomically, writeOnce} from '../../store/files.ts'
import {appendToJournal} from '../../store/journal.ts'
import {waitForLock} from '../../store/lock.ts'
import type {Entry, NodeChange} from './history.ts'
import {flawsOf} from './integrity.ts'
import {type Node, treeSchema} from './node.ts'
import {HISTORY_FILE, lockOf, TREE_FILE} from './place.ts'
import {MOST_MEGABYTES, readTreeIfAny, treeText} from './read.ts'
import type {Tree} from './tree.ts'

type Fields = Record<string, unknown>

export interface Written<T> {
  readonly result: T
  readonly tree: Tree
  readonly changes: readonly NodeChange[]
}

/**
 * Has `change` alter the tree as it is now, under the lock, and stores all of that or nothing. Each node that
 * differs gets a new revision, and the history says how it differs.
 */
export async function writeTree<T>(
  repo: Repo,
  {by, action}: Pick<Entry, 'by' | 'action'>,
  change: (tree: Tree) => T,
): Promise<Written<T>> {
  refuseAgents()
  using _lock = await waitForLock(lockOf(repo, 'write'))
  const tree = readTreeIfAny(repo)
  const before = new Map(tree.nodes.map((node) => [node, fieldsOf(tree, node)]))
  const result = change(tree)
  requireSound(tree)

  const changes = tree.nodes.flatMap((node) => revise(node, before.get(node), fieldsOf(tree, node)) ?? [])
  if (changes.length === 0) return {result, tree, changes}
  const text = treeText({version: 1, nodes: storable(tree)})
  if (Buffer.byteLength(text) > MOST_MEGABYTES * 2 ** 20)
    throw unsound([`it would be larger than ${MOST_MEGABYTES} MB`])
  const [file, history] = [join(repo.root, TREE_FILE), join(repo.root, HISTORY_FILE)]
  writeOnce(join(dirname(file), '.gitattributes'), 'history.jsonl merge=union\n')
  // First, since a reader can tell an entry whose write never happened, and not a write without an entry.
  appendToJournal(history, {version: 1, at: new Date().toISOString(), by, action, changes} satisfies Entry)
  writeAtomically(file, text)
  return {result, tree, changes}
}

/** A run may serve a node, and may never rewrite the plan that it serves. */
export function refuseAgents(): void {
  const role = process.env.WERK_ROLE
  if (!role) return
  throw new WerkError(`An agent that werk dispatched (${role}) cannot change the roadmap`, {
    code: 'agent-cannot-write',
    hint: 'Say in your answer what should change, and leave it to a person.',
    exit: EXIT.refused,
  })
}

/** Compare-and-set: throws unless each node is still at the revision given for it. */
export function requireRevisions(tree: Tree, revisions: Readonly<Record<string, number>>): void {
  for (const [id, expected] of Object.entries(revisions)) {
    const {revision} = tree.get(id)
    if (revision === expected) continue
    throw new WerkError(`${id} is at revision ${revision}, not ${expected}`, {
      code: 'stale',
      hint: `Nothing was changed. To see what has happened to it, run: werk roadmap history ${id}`,
      exit: EXIT.refused,
    })
  }
}

export function requireSound(tree: Tree): void {
  const flaws = flawsOf(tree).map(({node, message}) => `${node.id}: ${message}`)
  if (flaws.length > 0) throw unsound(flaws)
}

/** In reading order, with keys in the order of the schema and empty lists left out. */
function storable(tree: Tree): Fields[] {
  const nodes = tree.inOrder()
  const parsed = treeSchema.safeParse({version: 1, nodes})
  if (parsed.success) return parsed.data.nodes.map(withoutEmpties)
  throw unsound(
    parsed.error.issues.map(({path: [, index, ...keys], message}) =>
      [nodes[Number(index)]?.id, keys.join('.'), message].filter(Boolean).join(': '),
    ),
  )
}

/** As JSON. The order of its children counts as part of a node. */
function fieldsOf(tree: Tree, node: Node): string {
  return JSON.stringify({...node, revision: undefined, order: tree.childrenOf(node).map(({id}) => id)})
}

export function withoutEmpties(fields: Fields): Fields {
  return Object.fromEntries(
    Object.entries(fields).filter(([, value]) => value !== undefined && !(Array.isArray(value) && value.length === 0)),
  )
}

function revise(node: Node, was: string | undefined, is: string): NodeChange | undefined {
  if (was === undefined) return {node: node.id, revision: node.revision}
  if (was === is) return undefined
  const [before, after]: [Fields, Fields] = [JSON.parse(was), JSON.parse(is)]
  const keys = Object.keys({...before, ...after}).filter(
    (key) => JSON.stringify(before[key]) !== JSON.stringify(after[key]),
  )
  if (keys.length === 0) return undefined
  const only = (fields: Fields): Fields => Object.fromEntries(keys.map((key) => [key, fields[key] ?? null]))
  return {node: node.id, revision: ++node.revision, from: only(before), to: only(after)}
}

function unsound([first, ...more]: readonly string[]): WerkError {
  return new WerkError(`That would break the roadmap: ${first}`, {
    code: 'invalid-change',
    reason: more.slice(0, 10).join('\n') || undefined,
    hint: 'Nothing was changed. Correct that, and try again.',
  })
}
