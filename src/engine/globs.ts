import type {Minimatch} from 'minimatch'
import {WerkError} from './errors.ts'
import {fnmatch} from './fnmatch.ts'
import {clip} from './words.ts'

export interface GlobOptions {
  /** Set where the file system folds case. */
  readonly ignoreCase?: boolean
}

export type PathMatcher = (path: string) => boolean

/** Stands for a part of a path or a word that cannot be known in advance, such as the value of `$1`. */
export const UNKNOWN = '\ufffc'

const MAX_GLOB_LENGTH = 1024
const MAX_GROUPS = 64
// Past a limit of its own, minimatch drops alternatives without a word.
export const MAX_ALTERNATIVES = 1000
// Without one of these, fnmatch matches all that minimatch would, and compiling the glob can be spared.
const BEYOND_FNMATCH = /\*\*\/|[([\\]/
// What every match starts and ends with. A slash after a wildcard is left out, as `**/` may match nothing.
const FIXED_START = /^[^*?[\\!+@]*/
const FIXED_END = /[^*?\])\\/][^*?\])\\]*$/
const SPECIAL = /[*?[\\]|[!+@]\(/
// Any other wildcard, or anything that `normalizeGlob` changes.
const NOT_ONLY_STARS = /[^\w.*/-]|[./]\/|^\/|^$|[./]$/
const UNTIDY = /(?:^|\/)\.?(?:\/|$)/

/**
 * The one matcher for every glob. A path matches if it is the glob to the letter (`app/[id]/page.tsx`), matches it
 * as minimatch reads it, or matches it as Python's fnmatch does, whole or by its last segment. Braces are
 * alternatives under either reading.
 */
export function globMatcher(globs: readonly string[], options: GlobOptions = {}): PathMatcher {
  const matchers = globs.flatMap((glob) => readingsOf(glob, options)).map(matcherOf)
  return (path) => {
    const folded = fold(path, options)
    return matchers.some((matches) => matches(folded))
  }
}

/** Tells most globs that cannot match `path`, in far less time than it takes to build their matcher. */
export function ruledOutFor(path: string, options: GlobOptions = {}): (glob: string) => boolean {
  const folded = fold(path, options)
  return (typed) => {
    if (NOT_ONLY_STARS.test(typed) || path.includes(UNKNOWN)) return false
    const glob = options.ignoreCase ? typed.toLowerCase() : typed
    const first = glob.indexOf('*')
    if (first === -1) return !folded.endsWith(glob)
    const last = glob.lastIndexOf('*')
    return (
      !folded.includes(glob.slice(0, first)) || !folded.endsWith(glob.slice(last + (glob[last + 1] === '/' ? 2 : 1)))
    )
  }
}

/**
 * Whether one of `globs` may match a path that has `UNKNOWN` parts.
 * Only the two ends are compared, so a "no" is certain and a "yes" is not.
 */
export function mayMatch(globs: readonly string[], path: string, options: GlobOptions = {}): boolean {
  if (!path.includes(UNKNOWN)) return globMatcher(globs, options)(path)
  const parts = fold(path, options).split(UNKNOWN)
  const [start = '', end = ''] = [parts[0], parts.at(-1)]
  return globs
    .flatMap((glob) => readingsOf(glob, options))
    .some((glob) => {
      const fixed = fixedEnds(glob)
      // A glob without a slash also matches the last segment, wherever the path starts.
      const startsAlike = !glob.includes('/') || fixed.start.startsWith(start) || start.startsWith(fixed.start)
      return startsAlike && (fixed.end.endsWith(end) || end.endsWith(fixed.end))
    })
}

/** Whether one of `globs` may match a path that `glob` matches. As with `mayMatch`, only a "no" is certain. */
export function mayOverlap(globs: readonly string[], glob: string, options: GlobOptions = {}): boolean {
  const outlines = outlinesOf(glob, options)
  return globs.some((each) => outlinesOf(each, options).some((a) => outlines.some((b) => outlinesMeet(a, b))))
}

/**
 * The pairs of claims whose globs may overlap, each at least once and in either order. Only those that start alike are
 * compared. With `ignoreCase`, it answers for either kind of file system.
 */
export function* overlappingPairs<Claim extends {readonly glob: string}>(
  claims: readonly Claim[],
  options: GlobOptions = {},
): Generator<[Claim, Claim]> {
  const readings = claims.flatMap((claim) => outlinesOf(claim.glob, options).map((outline) => ({claim, outline})))
  const byStart = Map.groupBy(readings, ({outline}) => outline.start)
  for (const {claim, outline} of readings) {
    for (let length = 0; length <= outline.start.length; length++) {
      for (const other of byStart.get(outline.start.slice(0, length)) ?? [])
        if (other.claim !== claim && outlinesMeet(outline, other.outline)) yield [claim, other.claim]
    }
  }
}

/** What all the matches of one reading of a glob have in common. */
interface Outline {
  /** Empty if it can match a last segment, in any folder. */
  readonly start: string
  readonly end: string
  /** If it has no wildcard: the path, or the name in any folder. */
  readonly plain: string | undefined
  readonly isAnchored: boolean
  readonly matches: PathMatcher
}

function outlinesOf(glob: string, options: GlobOptions): Outline[] {
  return readingsOf(glob, {}).map((reading) => outlineOf(reading, options))
}

function outlineOf(glob: string, options: GlobOptions): Outline {
  const plain = SPECIAL.test(glob) ? undefined : glob
  // A slash in a set or an extglob need not be in the path.
  const isAnchored = glob.replace(/[[(].*/s, '').includes('/') || (plain?.includes('/') ?? false)
  const {start, end} = fixedEnds(fold(glob, options))
  const [exact, folded] = [matcherOf(glob), matcherOf(fold(glob, options))]
  return {
    ...{start: isAnchored ? start : '', end, plain, isAnchored},
    matches: (path) => exact(path) || folded(fold(path, options)),
  }
}

function outlinesMeet(a: Outline, b: Outline): boolean {
  if (!a.start.startsWith(b.start) && !b.start.startsWith(a.start)) return false
  if (!a.end.endsWith(b.end) && !b.end.endsWith(a.end)) return false
  if (a.plain !== undefined && b.plain !== undefined) return a.matches(b.plain) || b.matches(a.plain)
  const [exact, wild] = a.plain === undefined ? [b, a] : [a, b]
  return exact.plain === undefined || !exact.isAnchored || wild.matches(exact.plain)
}

/** Reads `./src/*` and `/src/*` as `src/*`, and `src/` as everything below `src`. */
export function normalizeGlob(glob: string): string {
  if (!UNTIDY.test(glob)) return glob
  const path = glob
    .split('/')
    .filter((name) => name !== '' && name !== '.')
    .join('/')
  if (path === '') return '**'
  return glob.endsWith('/') ? `${path}/**` : path
}

/** The first `most` alternatives of `a.{ts,js}`. */
export function expandBraces(text: string, most: number): string[] {
  return text.includes('{') ? minimatch().braceExpand(text, {braceExpandMax: most}) : [text]
}

export function hasWildcard(glob: string): boolean {
  return /[*?]|\{.*,.*\}/.test(glob)
}

/** Why a glob that someone typed cannot be used, if it cannot. */
export function globProblem(glob: string, {mayLeaveRoot = false} = {}): string | undefined {
  if (glob.trim() === '') return 'is empty'
  if (glob.startsWith('!')) return 'starts with "!", and globs cannot be negated'
  if (!mayLeaveRoot && glob.split('/').includes('..')) return 'leads out of the repository'
  return sizeProblem(glob)
}

/** How much text a glob stands for, as far as its own limits let it be written out. */
export function expandedLength(glob: string): number {
  return glob.length > MAX_GLOB_LENGTH ? 0 : alternativesOf(glob).reduce((sum, each) => sum + each.length + 1, 0)
}

export function sizeProblem(glob: string): string | undefined {
  if (glob.length > MAX_GLOB_LENGTH) return `is longer than ${MAX_GLOB_LENGTH} characters`
  if (glob.split('(').length - 1 > MAX_GROUPS) return `has more than ${MAX_GROUPS} groups in parentheses`
  if (glob.includes('{') && alternativesOf(glob).length > MAX_ALTERNATIVES)
    return `has more than ${MAX_ALTERNATIVES} alternatives in braces`
  return undefined
}

/** The glob as it stands, and each alternative of its braces. */
function readingsOf(typed: string, options: GlobOptions): string[] {
  const problem = sizeProblem(typed)
  if (problem !== undefined) {
    throw new WerkError(`The glob ${clip(typed, 60)} ${problem}`, {code: 'bad-glob', hint: 'Use simpler globs.'})
  }
  const glob = fold(normalizeGlob(typed), options)
  const readings = glob.includes('{') ? [glob, ...alternativesOf(glob).map(normalizeGlob)] : [glob]
  return glob.includes('[') ? [...new Set([...readings, ...readings.map(withPlainFolders)])] : readings
}

/** Reads the brackets in `app/[id]/**` as part of the folder's name. */
function withPlainFolders(glob: string): string {
  return glob.replace(/^.*\//s, (folders) => folders.replaceAll('[', '[[]'))
}

function matcherOf(glob: string): PathMatcher {
  const {start, end} = fixedEnds(glob)
  let compiled: Minimatch | undefined
  // Most globs are a folder and all that is in it.
  const takesTheRest = /^\*+$/.test(glob.slice(start.length))
  const isInFolder = start.includes('/')
  const matchesFlat = (text: string): boolean =>
    text.startsWith(start) && (takesTheRest || text === glob || fnmatch(text, glob))

  return (path) => {
    if (!path.endsWith(end) || (isInFolder && !path.startsWith(start))) return false
    if (matchesFlat(path) || matchesFlat(path.slice(path.lastIndexOf('/') + 1))) return true
    if (!path.startsWith(start) || !BEYOND_FNMATCH.test(glob)) return false
    compiled ??= new (minimatch().Minimatch)(glob, {dot: true, nonegate: true, nocomment: true, nobrace: true})
    return compiled.match(path)
  }
}

function fixedEnds(glob: string): {start: string; end: string} {
  return {start: FIXED_START.exec(glob)?.[0] ?? '', end: FIXED_END.exec(glob)?.[0] ?? ''}
}

function alternativesOf(glob: string): string[] {
  return expandBraces(glob, MAX_ALTERNATIVES + 1)
}

/** Loaded on first use: most calls of the hook never need it, and it would cost them a tenth of their time. */
function minimatch(): typeof import('minimatch') {
  return require('minimatch')
}

function fold(text: string, {ignoreCase = false}: GlobOptions): string {
  return (ignoreCase ? text.toLowerCase() : text).normalize()
}
