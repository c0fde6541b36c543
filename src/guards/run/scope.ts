// Where a run may write. The same rules serve werk's builders and a run that arbeitsplan has opened.
import {relative} from 'node:path'
import {type GlobOptions, globMatcher, UNKNOWN} from '../../engine/globs.ts'
import {isWithin, resolveLinks} from '../../engine/store/links.ts'
import {clip, someOf} from '../../engine/words.ts'
import {ignoredByGit, listedByGit} from '../ask-git.ts'
import type {Effect, Write} from '../write.ts'

export interface WriteRules extends GlobOptions {
  readonly scope: readonly string[]
  readonly protect: readonly string[]
}

export interface Breach {
  readonly effect: Effect
  /** Relative to the tree. */
  readonly path: string
  readonly rule: 'protected' | 'outside-scope'
}

/** The writes, all inside `tree`, that the rules do not allow. */
export function breachesIn(tree: string, writes: readonly Write[], rules: WriteRules): Breach[] {
  const isProtected = globMatcher(rules.protect, rules)
  const isInScope = globMatcher(rules.scope, rules)
  return writes.flatMap(({effect, path: absolute}): Breach[] => {
    const path = relative(tree, absolute)
    if (isProtected(path)) return [{effect, path, rule: 'protected'}]
    return isInScope(path) ? [] : [{effect, path, rule: 'outside-scope'}]
  })
}

/** Leaves out build output and the like, which will be in no diff. */
export function exceptIgnored(tree: string, breaches: readonly Breach[]): Breach[] {
  if (breaches.length === 0) return []
  const ignored = new Set(
    ignoredByGit(
      tree,
      breaches.map(({path}) => path),
    ),
  )
  return breaches.filter(({path}) => !ignored.has(path) && !isWithin(path, '.git'))
}

/** Leaves out tidying up, in a tree that one agent has to itself: removing an untracked file, restoring a tracked one. */
export function exceptTidying(tree: string, breaches: readonly Breach[]): Breach[] {
  const removes = breaches.some(({effect}) => effect === 'remove')
  const tracked = new Set(removes ? listedByGit(tree, ['--with-tree=HEAD']) : [])
  return breaches.filter(({effect, path}) => effect !== 'restore' && (effect !== 'remove' || tracked.has(path)))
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
