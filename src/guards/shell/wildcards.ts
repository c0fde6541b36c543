// Pathname expansion. `globSync` cannot be stopped, reads quoted braces, and knows nothing of files yet to be written.
import {fnmatch} from '../../engine/fnmatch.ts'
import {UNKNOWN} from '../../engine/globs.ts'
import {diskOf, type Scope} from './scope.ts'

const MAX_LENGTH = 1024
const QUOTED = /\[([*?[])\]/g
const WILDCARD = /\[([*?[])\]|[*?]+|\[.[^\]]*\]/gs

/** A glob that matches only `text`. */
export function quoteGlob(text: string): string {
  return text.replace(/[*?[]/g, '[$&]')
}

/** The words that a shell makes of `glob`, which was typed as `text`. */
export function expandGlob(glob: string, text: string, scope: Scope): string[] {
  if (glob.length > MAX_LENGTH) return [UNKNOWN]
  // A class such as [[:digit:]] is taken to match any character.
  const pattern = glob.replace(/\[[^\][]*(?:\[:\w+:\][^\][]*)+\]/g, '?').replaceAll('[^', '[!')
  const options = scope.variables.get('BASHOPTS') ?? ''
  const isRecursive = pattern.includes('**') && options.includes('globstar')
  const isLost = pattern.includes(UNKNOWN) || (!pattern.startsWith('/') && scope.folder.includes(UNKNOWN))
  if (isLost || isRecursive || options.includes('nocaseglob'))
    return [pattern.replace(/\*\*\//g, '*').replace(WILDCARD, (_, quoted?: string) => quoted ?? UNKNOWN)]

  const disk = diskOf(scope)
  const segments = pattern.split('/')
  let paths = ['']
  for (const [index, segment] of segments.entries()) {
    const plain = segment.replace(QUOTED, '$1')
    const showsHidden = segment.startsWith('.') || options.includes('dotglob')
    const matches = (name: string): boolean => {
      scope.budget.spend('steps', segment.length + 10)
      return (showsHidden || !name.startsWith('.')) && fnmatch(name, segment)
    }
    const slash = index < segments.length - 1 ? '/' : ''
    paths = paths.flatMap((folder) =>
      (segment === quoteGlob(plain) ? [plain] : disk.namesIn(folder).filter(matches)).map(
        (name) => folder + name + slash,
      ),
    )
  }
  const found = paths.filter((path) => disk.mayExist(path)).toSorted()
  return found.some((path) => !disk.isRemoved(path)) ? found : [...found, text]
}
