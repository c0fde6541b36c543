import type {ParameterRemoveOperation, ParameterReplaceOperation} from 'unbash'
import {fnmatch} from '../../engine/fnmatch.ts'
import {UNKNOWN} from '../../engine/globs.ts'

// Each way to cut the value is tried, and no path is longer.
const MAX_LENGTH = 1024

/** `${file%.md}` and its kin. */
export function trimmed(value: string, operator: ParameterRemoveOperation['operator'], pattern: string): string {
  if (value.length > MAX_LENGTH || (value + pattern).includes(UNKNOWN)) return UNKNOWN
  const isPrefix = operator.startsWith('#')
  for (let step = 0; step <= value.length; step += 1) {
    const length = operator.length === 1 ? step : value.length - step
    const cut = isPrefix ? length : value.length - length
    const [start, end] = [value.slice(0, cut), value.slice(cut)]
    if (fnmatch(isPrefix ? start : end, pattern)) return isPrefix ? end : start
  }
  return value
}

/** `${file/old/new}`, where the pattern is plain text. */
export function replaced(
  value: string,
  operator: ParameterReplaceOperation['operator'],
  pattern: string,
  replacement: string,
): string {
  if (value.length > MAX_LENGTH || (value + pattern).includes(UNKNOWN) || /^$|[*?[]/.test(pattern)) return UNKNOWN
  if (operator === '/') return value.replace(pattern, () => replacement)
  return operator === '//' && replacement.length <= MAX_LENGTH ? value.split(pattern).join(replacement) : UNKNOWN
}
