// Names the line of a mistake in a tree that someone edited or merged by hand.
import {type JSONPath, stripComments} from 'jsonc-parser'
import {CONFLICT_MARKER, CONFLICT_WORDS} from '../../config/conflicts.ts'
import {WerkError} from '../../errors.ts'
import {jsoncLocator, lineAt, parseJsonc, repeatedKeys} from '../../project/jsonc.ts'
import {TREE_FILE} from './place.ts'

const MOST_SHOWN = 10

/** Refuses what the next write would lose: a comment, or one of two values for a key, as a merge can leave. */
export function parseEdited(text: string): unknown {
  const marker = text.search(CONFLICT_MARKER)
  if (marker >= 0) fail(text, [{offset: marker, message: CONFLICT_WORDS}])
  const parsed = parseJsonc(text)
  if ('error' in parsed) fail(text, [{offset: parsed.offset, message: `this is not JSON: ${parsed.error}`}])
  const twice = repeatedKeys(text).map(({key, offset}) => ({offset, message: `"${key}" is given twice`}))
  if (twice.length > 0) fail(text, twice)
  const bare = stripComments(text, ' ')
  if (bare === text) return parsed.value
  let offset = 0
  while (bare[offset] === text[offset]) offset++
  return fail(text, [
    {offset, message: 'a comment would be lost at the next write. Make it one of the node\'s "learnings"'},
  ])
}

export function failAt(text: string, mistakes: readonly {path: readonly PropertyKey[]; message: string}[]): never {
  const locate = jsoncLocator(text)
  return fail(
    text,
    mistakes.slice(0, MOST_SHOWN).map(({path, message}) => ({offset: locate(path as JSONPath), message})),
  )
}

function fail(text: string, mistakes: readonly {offset: number; message: string}[]): never {
  const [first = TREE_FILE, ...more] = mistakes
    .slice(0, MOST_SHOWN)
    .map(({offset, message}) => `${TREE_FILE}:${lineAt(text, offset)}: ${message}`)
  throw new WerkError(first, {
    code: 'invalid-tree',
    reason: more.join('\n') || undefined,
    hint: `Nothing was changed. Correct the file. To see what was edited, run: git diff HEAD -- ${TREE_FILE}`,
  })
}
