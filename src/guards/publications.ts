// Finds the commands in a call that publish commits.
import {UNKNOWN} from '../engine/globs.ts'
import {resolveLinks} from '../engine/store/links.ts'
import {programName, readArguments} from './shell/options.ts'
import type {ToolCall} from './tool-call.ts'
import {locate} from './write.ts'

/** After one of these, a name may stand for another commit than it does now. */
const MOVES_REFS = /^(?:commit|merge|rebase|pull|reset|switch|checkout|cherry-pick|revert|am|update-ref)$/

export interface Publication {
  readonly call: ToolCall
  readonly name: 'git push' | 'gh pr create' | 'gh pr merge'
  readonly args: readonly string[]
  /** Free of links. */
  readonly folder: string
  /** The git commands before it in the same call that move a branch or HEAD. */
  readonly earlierVerbs: readonly string[]
}

export function publicationsIn(call: ToolCall): Publication[] {
  const {commands, folders, cwd} = call
  const publications: Publication[] = []
  const moves = new Set<string>()
  for (const [at, [first = '', ...words]] of commands.entries()) {
    const program = programName(first)
    if (program !== 'git' && program !== 'gh') continue
    const valued = program === 'git' ? 'C c git-dir work-tree namespace' : 'R repo'
    const {option, operands} = readArguments(words, {valued, stopsAtOperand: true})
    const [verb = '', ...args] = operands
    const add = (name: Publication['name'], rest: readonly string[]): void => {
      const place = locate(folders[at] ?? cwd, option('C') ?? '.')
      const folder = place.includes(UNKNOWN) ? cwd : resolveLinks(place).path
      publications.push({call, name, args: rest, folder, earlierVerbs: [...moves]})
    }

    if (program === 'git' && verb === 'push') add('git push', args)
    else if (program === 'git' && MOVES_REFS.test(verb)) moves.add(verb)
    else if (program === 'gh' && verb === 'pr') {
      const [action = '', ...rest] = readArguments(args, {valued, stopsAtOperand: true}).operands
      if (action === 'create' || action === 'new') add('gh pr create', rest)
      else if (action === 'merge') add('gh pr merge', rest)
    }
  }
  return publications
}
