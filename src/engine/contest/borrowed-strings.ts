// A product that looks out for the very strings of its tests may only be recognising them. One that prints, throws or
// returns such a string may have no choice.
import {changesBetween, occurrencesIn, readBlob, SUBMODULE_MODE, withChanges} from '../git/trees.ts'
import {isProgram} from '../toolchains/layout.ts'
import {isTestFile} from '../toolchains/test-files.ts'
import {judgesRestored} from './judges.ts'
import {addedLines} from './shortcuts.ts'
import type {Bench} from './site.ts'

const QUOTES = ['"', "'", '`']
const STRING = /(["'`])((?:\\.|(?!\1)[^\\])*)\1/g
const COMMENT_OR_IMPORT = /^\s*(?:\/[/*]|[#*]|--|import\b|\}? *from\b)/
// What stands around a string that is compared, searched for or used as a key.
const TEST_BEFORE =
  /(?:[=!]=|\b(?:case|when)|\bin *[([{]|(?:\.(?:equals|includes?|contains|(?:starts?|ends?)_?with|Has(?:Pre|Suf)fix)\??|\bstrn?cmp)\((?:\w+, *)?) *$/i
const TEST_AFTER = /^(?: *(?:[=!]=|=>|in\b)|:|\.equals\()/
// Shorter ones are common by chance.
const [SHORTEST, LONGEST] = [3, 200]
const MOST_STRINGS = 200

/** How many strings a candidate has the product look out for that the base has in its tests, and in no other source. */
export async function borrowedStrings(bench: Bench, base: string, tree: string): Promise<number> {
  const {store} = bench.pool
  const product = await withChanges(store, tree, await judgesRestored(bench, base, tree))
  const added: string[] = []
  for (const {path, before, after} of await changesBetween(store, base, product)) {
    if (after === undefined || [before?.mode, after.mode].includes(SUBMODULE_MODE) || !isProduct(path)) continue
    added.push(
      ...stringsSoughtIn(addedLines(before ? await readBlob(store, before.id) : '', await readBlob(store, after.id))),
    )
  }
  const unasked = [...new Set(added)].filter((text) => !bench.task.statement.includes(text)).slice(0, MOST_STRINGS)
  if (unasked.length === 0) return 0

  const quoted = unasked.flatMap((text) => QUOTES.map((quote) => quote + text + quote))
  const found = Map.groupBy(await occurrencesIn(store, base, quoted), ({text}) => text.slice(1, -1))
  const isOnlyInTests = (places: readonly {readonly path: string}[]): boolean =>
    places.some(({path}) => isTestFile(path)) && !places.some(({path}) => isProduct(path))
  return [...found.values()].filter(isOnlyInTests).length
}

/** The contents of the string literals that lines of code test for. */
export function stringsSoughtIn(lines: readonly string[]): string[] {
  return lines
    .filter((line) => line.length < 10 * LONGEST && !COMMENT_OR_IMPORT.test(line))
    .flatMap((line) => [...line.matchAll(STRING)].filter(isSought).map(([, , text = '']) => text))
    .filter((text) => text.length >= SHORTEST && text.length <= LONGEST && !text.includes('\0'))
}

function isSought({0: literal, index, input}: RegExpExecArray): boolean {
  return TEST_BEFORE.test(input.slice(0, index)) || TEST_AFTER.test(input.slice(index + literal.length))
}

function isProduct(path: string): boolean {
  return isProgram(path) && !isTestFile(path)
}
