import type {ParameterRemoveOperation, ParameterReplaceOperation} from 'unbash'
import {fnmatch} from '../../engine/fnmatch.ts'
import {UNKNOWN} from '../../engine/globs.ts'
import type {Scope} from './scope.ts'

// Each way to cut the value is tried, and no path is longer.
const MAX_LENGTH = 1024
const MAX_PATTERN_LENGTH = 256

/** `${file%.md}` and its kin. */
export function trimmed(
  value: string,
  operator: ParameterRemoveOperation['operator'],
  pattern: string,
  {budget}: Scope,
): string {
  if (value.length > MAX_LENGTH || pattern.length > MAX_PATTERN_LENGTH || (value + pattern).includes(UNKNOWN))
    return UNKNOWN
  const isPrefix = operator.startsWith('#')
  for (let step = 0; step <= value.length; step += 1) {
    budget.spend('steps', 1 + ((value.length * (pattern.length + 16)) >> 7))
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
  // Since Bash 5.2, "&" stands for what was matched.
  if (replacement.includes('&')) return UNKNOWN
  if (operator === '/') return value.replace(pattern, () => replacement)
  return operator === '//' && replacement.length <= MAX_LENGTH ? value.split(pattern).join(replacement) : UNKNOWN
}
