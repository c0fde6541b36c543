import {join} from 'node:path'
import {stripComments} from 'jsonc-parser'
import {WerkError} from '../../errors.ts'
import type {Repo} from '../../git/repo.ts'
import {type Flaw, readTyped, refusal, type TypedFile} from '../../typed/file.ts'
import {parseTypedJson, type TypedJson} from '../../typed/json.ts'
import {flawsIn} from '../../typed/keys.ts'
import {tryJson} from '../../values.ts'
import {flawsOf} from './integrity.ts'
import {MOST_NODES, treeSchema} from './node.ts'
import {TREE_FILE} from './place.ts'
import {Tree} from './tree.ts'

export const MOST_MEGABYTES = 64
const LONGEST_UNCHECKED = 4_000_000
const HINT = `Nothing was changed. Correct the file. To see what was edited, run: git diff HEAD -- ${TREE_FILE}`

/** The tree of a checkout that must have one. It takes no lock: the file is only ever replaced whole. */
export function readTree(repo: Repo): Tree {
  const tree = readTreeIfAny(repo)
  if (tree.nodes.length > 0) return tree
  const hint = 'To make one, run: werk roadmap propose "your idea", and then: werk roadmap accept'
  throw new WerkError(`There is no roadmap in ${repo.root}`, {code: 'no-roadmap', hint})
}

export function readTreeIfAny(repo: Repo): Tree {
  const text = readTyped(join(repo.root, TREE_FILE), MOST_MEGABYTES)
  return text === undefined ? new Tree([]) : parseTree(text)
}

function parseTree(text: string): Tree {
  const file = {name: TREE_FILE, text, code: 'invalid-tree', hint: HINT}
  // In a larger file, the limits have to be checked before it is parsed.
  const plain = text.length <= LONGEST_UNCHECKED ? tryJson(text) : undefined
  // What werk wrote needs no closer look, which takes longer than all the rest.
  const edited = isAsWritten(plain, text) ? undefined : parseEdited(file)
  const refused = (flaws: readonly Flaw[]): WerkError => refusal(file, (edited ?? parseEdited(file)).locate(flaws))
  const parsed = treeSchema.safeParse(edited ? edited.value : plain)
  if (!parsed.success) throw refused(flawsIn(parsed.error))
  const tree = new Tree(parsed.data.nodes)
  const flaws = flawsOf(tree)
  if (flaws.length === 0) return tree
  const indexes = new Map(tree.nodes.map((node, index) => [node, index]))
  throw refused(
    flaws.map(({node, key, message}) => ({
      path: ['nodes', indexes.get(node) ?? 0, key],
      message: `${node.id}: ${message}`,
    })),
  )
}

/** Refuses what the next write would lose. */
function parseEdited(file: TypedFile): TypedJson {
  const json = parseTypedJson(file, {mostValues: 100 * MOST_NODES})
  const bare = stripComments(file.text, ' ')
  if (bare === file.text) return json
  let offset = 0
  while (bare[offset] === file.text[offset]) offset++
  const message = 'a comment would be lost at the next write. Make it one of the node\'s "learnings"'
  throw refusal(file, [{offset, message}])
}

function isAsWritten(value: unknown, text: string): boolean {
  try {
    return treeText(value) === text
  } catch {
    return false // It nests too deeply.
  }
}

export function treeText(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`
}
