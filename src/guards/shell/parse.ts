import {type ParsedScript, parse} from 'unbash'
import {WerkError} from '../../engine/errors.ts'
import {clip} from '../../engine/words.ts'
import {type Budget, enforceLimit} from '../budget.ts'

// Less than this is parsed quickly, whatever it holds.
const SHORT = 4096

/** The parser cannot be stopped once it runs, so what it will cost is charged first. */
export function parseWithin(budget: Budget, source: string): ParsedScript {
  enforceLimit('characters of shell code', source.length)
  budget.spend('steps', source.length)
  if (source.length > SHORT) {
    enforceLimit('here-documents', source.split('<<').length - 1)
    // It reads the text once more for each level of nesting.
    budget.spend('steps', Math.ceil((source.length * nestingOf(source)) / 16))
  }
  return parse(source)
}

/** A script inside a word is parsed only when it is looked at, so each has errors of its own. */
export function refuseErrors({errors = []}: ParsedScript): void {
  if (errors[0] === undefined) return
  throw new WerkError(`The shell command cannot be read: ${clip(errors[0].message, 200)}`, {
    code: 'bad-command',
    hint: 'Write it in Bash syntax.',
  })
}

/** How deep substitutions may lie in one another, by their brackets alone. */
function nestingOf(source: string): number {
  let [depth, deepest] = [0, 0]
  for (const [token] of source.matchAll(/[$<>]\(|\$\{|[)}]/g)) {
    depth = Math.max(0, depth + (token.length === 2 ? 1 : -1))
    deepest = Math.max(deepest, depth)
  }
  return deepest
}
