import {join} from 'node:path'
import * as z from 'zod'
import {WerkError} from '../../errors.ts'
import type {Repo} from '../../git/repo.ts'
import {readText} from '../../store/files.ts'
import {tryJson} from '../../values.ts'
import {flawsOf} from './integrity.ts'
import {failAt, parseEdited} from './mistakes.ts'
import {treeSchema} from './node.ts'
import {TREE_FILE} from './place.ts'
import {Tree} from './tree.ts'

export const MOST_MEGABYTES = 64

/** The tree of a checkout that must have one. It takes no lock: the file is only ever replaced whole. */
export function readTree(repo: Repo): Tree {
  const tree = readTreeIfAny(repo)
  if (tree.nodes.length > 0) return tree
  const hint = 'To make one, run: werk roadmap propose "your idea", and then: werk roadmap accept'
  throw new WerkError(`There is no roadmap in ${repo.root}`, {code: 'no-roadmap', hint})
}

export function readTreeIfAny(repo: Repo): Tree {
  const text = readText(join(repo.root, TREE_FILE), {maxMegabytes: MOST_MEGABYTES})
  return text === undefined ? new Tree([]) : parseTree(text)
}

function parseTree(text: string): Tree {
  const plain = tryJson(text)
  // What werk wrote needs no closer look, which takes longer than all the rest.
  const value = isAsWritten(plain, text) ? plain : parseEdited(text)
  const parsed = treeSchema.safeParse(value, {error: ({input}) => (input === undefined ? 'is missing' : undefined)})
  if (!parsed.success) {
    const mistakes = parsed.error.issues.map((issue) => ({
      path: issue.code === 'unrecognized_keys' ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path,
      message: `${z.core.toDotPath(issue.path) || 'the file'}: ${issue.message.replace(/^Invalid input: /, '')}`,
    }))
    return failAt(text, mistakes)
  }
  const tree = new Tree(parsed.data.nodes)
  const flaws = flawsOf(tree)
  if (flaws.length === 0) return tree
  const indexes = new Map(tree.nodes.map((node, index) => [node, index]))
  return failAt(
    text,
    flaws.map(({node, key, message}) => ({
      path: ['nodes', indexes.get(node) ?? 0, key],
      message: `${node.id}: ${message}`,
    })),
  )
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
