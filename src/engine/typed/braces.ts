// A glob has its own limits, but a small file can hold thousands that each stand for hundreds.
import {expandedLength} from '../globs.ts'
import type {Flaw} from './file.ts'

const MOST_EXPANDED_CHARACTERS = 1_000_000
const ALTERNATIVES = /\{[^{}"\n,]*(?:,|\.\.)/
/** The keys under which any of the formats has globs. */
const GLOBS =
  /^(?:paths?|skills?|commands|(?:write.?)?scope|protect|inputs|exempt|off.?limits|referee.?owned|changes.?tests|sources|outputs|edges|executables)$/i

/** The glob at which those of a file come to too much, once their braces are written out. */
export function braceExcess(text: string, value: unknown): Flaw[] {
  if (!ALTERNATIVES.test(text)) return []
  let characters = 0
  const find = (each: unknown, holdsGlobs: boolean): PropertyKey[] | undefined => {
    if (typeof each === 'string' && holdsGlobs && ALTERNATIVES.test(each)) characters += expandedLength(each)
    if (characters > MOST_EXPANDED_CHARACTERS) return []
    if (typeof each !== 'object' || each === null) return undefined
    for (const [key, member] of Object.entries(each)) {
      const path = find(member, Array.isArray(each) ? holdsGlobs : GLOBS.test(key))
      if (path !== undefined) return [Array.isArray(each) ? Number(key) : key, ...path]
    }
    return undefined
  }
  const path = find(value, false)
  const message = `the braces of its globs stand for more than ${MOST_EXPANDED_CHARACTERS} characters. Use * instead`
  return path === undefined ? [] : [{path, message}]
}
