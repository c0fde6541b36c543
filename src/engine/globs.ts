import {Minimatch} from 'minimatch'

export interface GlobOptions {
  /** Set where the file system folds case. */
  readonly ignoreCase?: boolean
}

export type PathMatcher = (path: string) => boolean

const MAX_GLOB_LENGTH = 1024
// Matching backtracks once per wildcard, and braces multiply.
const MAX_WILDCARDS = 8
const MAX_BRACE_SETS = 6
// Stands in for "/" so that minimatch lets wildcards cross it, as fnmatch does. No path holds this noncharacter.
const SLASH = '\uffff'

/**
 * The one matcher for every glob. A path matches if it is the glob to the letter (`app/[id]/page.tsx`), matches it
 * as minimatch reads it, or matches it as Python's fnmatch does, whole or by its last segment.
 */
export function globMatcher(globs: readonly string[], {ignoreCase = false}: GlobOptions = {}): PathMatcher {
  const fold = (text: string): string => (ignoreCase ? text.toLowerCase() : text).normalize()
  const matchers = globs.map((glob) => matcherOf(fold(normalizeGlob(glob))))
  return (path) => {
    const folded = fold(path)
    return matchers.some((matches) => matches(folded))
  }
}

/** Reads `./src/*` and `/src/*` as `src/*`, and `src/` as everything below `src`. */
export function normalizeGlob(glob: string): string {
  return glob
    .replace(/^(?:\.?\/)+/, '')
    .replace(/^\.?$/, '**')
    .replace(/\/$/, '/**')
}

export function hasWildcard(glob: string): boolean {
  return /[*?]|\{.*,.*\}/.test(glob)
}

/** Why a glob that someone typed cannot be used, if it cannot. */
export function globProblem(glob: string): string | undefined {
  if (glob.trim() === '') return 'is empty'
  if (glob.startsWith('!')) return 'starts with "!", and globs cannot be negated'
  if (glob.split('/').includes('..')) return 'leads out of the repository'
  if (glob.length > MAX_GLOB_LENGTH) return `is longer than ${MAX_GLOB_LENGTH} characters`
  if ((glob.match(/\*+/g)?.length ?? 0) > MAX_WILDCARDS) return `has more than ${MAX_WILDCARDS} wildcards`
  if ((glob.match(/\{/g)?.length ?? 0) > MAX_BRACE_SETS) return `has more than ${MAX_BRACE_SETS} brace sets`
  return undefined
}

function matcherOf(glob: string): PathMatcher {
  const shared = {dot: true, nonegate: true, nocomment: true}
  const literalStart = /^[^*?[{\\(!+@]*/.exec(glob)?.[0].replace(/\/+$/, '') ?? ''
  let asMinimatch: Minimatch | undefined
  let asFnmatch: Minimatch | undefined
  const matchesFlat = (text: string): boolean => {
    asFnmatch ??= new Minimatch(flatten(glob.replace(/\*+/g, '*').replaceAll('\\', '\\\\')), {
      ...shared,
      nobrace: true,
      noext: true,
    })
    return asFnmatch.match(flatten(text))
  }

  // Most paths are ruled out by their first letters, before anything is compiled.
  return (path) => {
    const name = path.slice(path.lastIndexOf('/') + 1)
    if (name !== path && name.startsWith(literalStart) && (name === glob || matchesFlat(name))) return true
    if (!path.startsWith(literalStart)) return false
    if (path === glob || matchesFlat(path)) return true
    asMinimatch ??= new Minimatch(glob, shared)
    return asMinimatch.match(path)
  }
}

function flatten(text: string): string {
  return text.replaceAll('/', SLASH)
}
