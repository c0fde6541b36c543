// Where a run may write. The same rules serve werk's builders and a run that arbeitsplan has opened.
import {relative} from 'node:path'
import {type GlobOptions, globMatcher, UNKNOWN} from '../../engine/globs.ts'
import {isWithin, resolveLinks} from '../../engine/project/links.ts'
import {clip, someOf} from '../../engine/words.ts'
import {ignoredByGit, listedByGit} from '../ask-git.ts'
import type {Write} from '../write.ts'

export interface WriteRules extends GlobOptions {
  readonly scope: readonly string[]
  readonly protect: readonly string[]
}

export interface Breach {
  readonly write: Write
  /** Relative to the tree. */
  readonly path: string
  readonly rule: 'protected' | 'outside-scope'
}

/** The writes, all inside `tree`, that the rules do not allow. */
export function breachesIn(tree: string, writes: readonly Write[], rules: WriteRules): Breach[] {
  const isProtected = globMatcher(rules.protect, rules)
  const isInScope = globMatcher(rules.scope, rules)
  return writes.flatMap((write): Breach[] => {
    const path = relative(tree, write.path)
    if (isProtected(path)) return [{write, path, rule: 'protected'}]
    return isInScope(path) ? [] : [{write, path, rule: 'outside-scope'}]
  })
}

/** Leaves out what will be in no diff: files that git ignores, and the removal of files that it never had. */
export function showingInDiff<T extends {readonly write: Write}>(tree: string, items: readonly T[]): T[] {
  if (items.length === 0) return []
  const pathOf = ({write}: T): string => relative(tree, write.path)
  const ignored = new Set(ignoredByGit(tree, items.map(pathOf)))
  const rest = items.filter((item) => !ignored.has(pathOf(item)) && !isWithin(pathOf(item), '.git'))
  const tracked = rest.some(({write}) => write.effect === 'remove')
    ? listedByGit(tree, ['--with-tree=HEAD'])
    : undefined
  const isTracked = tracked && new Set(tracked)
  return rest.filter((item) => item.write.effect !== 'remove' || (isTracked?.has(pathOf(item)) ?? true))
}

export function explainBreach({path, rule}: Breach, {scope}: WriteRules): string {
  if (rule === 'protected') return `${quoted(path)} is protected: the work is judged by it. Leave it as it is.`
  if (scope.length === 0) return `${quoted(path)} is outside the write scope, which is empty.`
  return `${quoted(path)} is outside the write scope (${someOf(scope, 10)}). Keep to the scope, and put scratch files in the temp folder.`
}

/** Devices and temp folders. A project may itself lie in one, so this is asked last. */
export function isScratch(path: string, env: NodeJS.ProcessEnv): boolean {
  const folders = ['/dev', '/tmp', '/var/tmp', env.TMPDIR].filter((folder) => folder?.startsWith('/'))
  return folders.some((folder = '') => isWithin(path, resolveLinks(folder).path))
}

export function quoted(path: string): string {
  return `'${clip(path.replaceAll(UNKNOWN, '…'), 200)}'`
}
