import {type ParsedScript, parse} from 'unbash'
import {WerkError} from '../../engine/errors.ts'
import {clip} from '../../engine/words.ts'
import {type Budget, enforceLimit} from '../budget.ts'

// Less than this is parsed quickly, whatever it holds.
const SHORT = 4096
// After nothing but plain words, `<<'EOF'` can only open a here-document, in which nothing is parsed.
const PLAIN = String.raw`[\w \t./=>&|;,:+~*-]|"[\w ./-]*"|'[\w ./-]*'`
const OPENS_TEXT = String.raw`^(?:${PLAIN}|\n)*<<-? ?(['"])(\w+)\1(?:${PLAIN})*\n`

/** The parser cannot be stopped once it runs, so what it will cost is charged first. */
export function parseWithin(budget: Budget, source: string): ParsedScript {
  enforceLimit('characters in a shell command', source.length)
  const code = source.length > SHORT ? withoutLeadingText(source) : source
  enforceLimit('characters of shell code', code.length)
  budget.spend('steps', code.length)
  budget.spend('characters once expanded', source.length - code.length)
  if (code.length > SHORT) {
    enforceLimit('here-documents', code.split('<<').length - 1)
    // It reads the text once more for each level of nesting.
    budget.spend('steps', Math.ceil((code.length * nestingOf(code)) / 16))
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

/** Leaves out the file that `cat > file <<'EOF'` writes. */
function withoutLeadingText(source: string): string {
  const [opening, , delimiter] = source.slice(0, SHORT).match(OPENS_TEXT) ?? []
  if (opening === undefined) return source
  const rest = source.slice(opening.length)
  const end = rest.search(new RegExp(`^\\t*${delimiter}`, 'm'))
  return end === -1 ? source : opening + rest.slice(end)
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
