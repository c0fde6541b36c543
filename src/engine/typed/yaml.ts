// YAML as people type it.
import {
  Composer,
  type CST,
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  type Node,
  Parser,
  visit,
  type YAMLMap,
} from 'yaml'
import type * as z from 'zod'
import {messageOf, type WerkError} from '../errors.ts'
import {braceExcess} from './braces.ts'
import {type Flaw, type Mistake, refusal, refuseDamage, refuseExcess, type TypedFile} from './file.ts'
import {flawsIn, foldKey} from './keys.ts'

// The parser needs some hundred bytes for each token, and looks for each alias among all that came before it.
const MOST_TOKENS = 500_000
const MOST_ALIASES = 5000
const MOST_REPEATED_CHARACTERS = 1_000_000
const PASTED_SPACES = /^[ \u00a0-]+|:\u00a0/gm
const CURLY_QUOTED = /^[“„]([^“”]*)[”“]$|^‘([^‘’]*)’$/

/** Each mistake is reported with its line. */
export function parseTypedYaml<T>(file: TypedFile, schema: z.ZodType<T>): T {
  refuseDamage(file)
  const document = documentOf(file)
  const mistakes = [...settleAliases(document), ...settleScalars(document)]
  if (mistakes.length > 0) throw refusal(file, mistakes)
  let value: unknown
  try {
    value = document.toJS({maxAliasCount: -1})
  } catch (error) {
    throw refusal(file, [{offset: 0, message: messageOf(error)}])
  }
  const refused = (flaws: readonly Flaw[]): WerkError =>
    refusal(
      file,
      flaws.map(({path, message}) => ({offset: offsetOf(document, path), message})),
    )
  const excess = braceExcess(file.text, value)
  if (excess.length > 0) throw refused(excess)
  const parsed = schema.safeParse(value)
  if (parsed.success) return parsed.data
  throw refused(flawsIn(parsed.error))
}

function documentOf(file: TypedFile): Document.Parsed {
  // The library's own search for repeated keys takes the square of their number.
  const composer = new Composer({merge: true, uniqueKeys: false, stringKeys: true})
  const [document, second] = composer.compose(tokensOf(file), true)
  const errors = (document?.errors ?? []).map(({pos, code, message}) => ({
    offset: pos[0],
    message: code === 'NON_STRING_KEY' ? 'a key has to be text. If this is a value, put it in quotes' : message,
  }))
  if (second !== undefined) errors.push({offset: second.range[0], message: 'a second document starts here'})
  if (document === undefined || errors.length > 0) throw refusal(file, [...pastedIn(file.text), ...errors])
  return document
}

/** As `Parser.parse`, within the limits. Every character keeps its offset. */
function* tokensOf(file: TypedFile): Generator<CST.Token> {
  const text = file.text.replace(/\r(?!\n)/g, '\n').replace(PASTED_SPACES, (spaces) => spaces.replaceAll('\u00a0', ' '))
  const parser = new Parser()
  let tokens = 0
  for (const lexeme of new Lexer().lex(text)) {
    const finished = [...parser.next(lexeme)]
    yield* finished
    // Or each token that follows may be one more error.
    if (finished.some(({type}) => type === 'error')) break
    const {offset, stack} = parser
    const top = stack.at(-1)
    const items = top?.type === 'block-seq' || top?.type === 'flow-collection' ? top.items.length : 0
    // The document is on the stack too, and so is a scalar.
    refuseExcess(file, offset, stack.length - 2, items)
    if (++tokens > MOST_TOKENS) throw refusal(file, [{offset, message: `it has more than ${MOST_TOKENS} tokens`}])
  }
  yield* parser.end()
}

/** What comes along when YAML is copied from a page. The parser's own words for these name no cause. */
function pastedIn(text: string): Mistake[] {
  return [
    {offset: text.search(/^[ \t]*\/[/*]/m), message: 'a comment has to start with #, or be left out'},
    {offset: text.search(/^```/m), message: 'a Markdown fence (```) is not YAML'},
  ].filter(({offset}) => offset >= 0)
}

/** Counts the text that aliases stand for, without writing it out. An alias of a scalar becomes a copy of it. */
function settleAliases(document: Document): Mistake[] {
  const anchors = new Map<string, Node>()
  const repeatedIn = new Map<unknown, number>()
  let marks = 0
  let mistake: Mistake | undefined
  visit(document, {
    Node(_, node, path) {
      const stop = (message: string): symbol => {
        mistake = {offset: node.range?.[0] ?? 0, message}
        return visit.BREAK
      }
      if (!isAlias(node) && node.anchor === undefined) return undefined
      if (++marks > MOST_ALIASES) return stop(`it has more than ${MOST_ALIASES} anchors and aliases`)
      if (!isAlias(node)) return void anchors.set(node.anchor ?? '', node)
      const source = anchors.get(node.source)
      if (source === undefined) return stop(`there is no anchor &${node.source}. If this is a glob, put it in quotes`)
      if (path.includes(source)) return stop(`*${node.source} is inside what it stands for`)
      const [from = 0, to = 0] = source.range ?? []
      const size = to - from + (repeatedIn.get(source) ?? 0)
      for (const outer of path) repeatedIn.set(outer, (repeatedIn.get(outer) ?? 0) + size)
      if ((repeatedIn.get(document) ?? 0) > MOST_REPEATED_CHARACTERS)
        return stop(`its aliases stand for more than ${MOST_REPEATED_CHARACTERS} characters`)
      return isScalar(source)
        ? Object.assign(source.clone() as Node, {anchor: undefined, range: node.range})
        : undefined
    },
  })
  return mistake ? [mistake] : []
}

/** Reads each scalar as it was meant, and finds the keys that would be dropped without a word. */
function settleScalars(document: Document): Mistake[] {
  const mistakes: Mistake[] = []
  const variables = isMap(document.contents) ? pairOf(document.contents, 'env')?.value : undefined
  visit(document, {
    Scalar(place, node, path) {
      // The value of a variable is text. YAML would read `1.10` as 1.1, and `007` as 7.
      if (place === 'value' && path.at(-2) === variables) node.value = node.source ?? node.value
      const [, double, single] = (node.type === 'PLAIN' && CURLY_QUOTED.exec(node.source ?? '')) || []
      node.value = double ?? single ?? node.value
    },
    Map(_, {items}) {
      const seen = new Set<unknown>()
      for (const {key} of items) {
        if (!isScalar(key) || key.source === '<<') continue
        const offset = key.range?.[0] ?? 0
        if (key.value === '__proto__') mistakes.push({offset, message: '"__proto__" cannot be a key'})
        else if (seen.has(key.value)) mistakes.push({offset, message: `"${key.source}" is given twice`})
        seen.add(key.value)
      }
    },
  })
  return mistakes
}

/** Where the deepest key of `path` that the document has was typed. */
function offsetOf(document: Document, path: readonly PropertyKey[]): number {
  let node: unknown = document.contents
  let offset = 0
  for (const step of path) {
    const pair = isMap(node) ? pairOf(node, String(step)) : undefined
    const typed = isSeq(node) ? node.items[Number(step)] : pair?.key
    if (!isNode(typed)) break
    offset = typed.range?.[0] ?? offset
    node = pair ? pair.value : typed
  }
  return offset
}

function pairOf({items}: YAMLMap, name: string): YAMLMap['items'][number] | undefined {
  return items.find(({key}) => isScalar(key) && foldKey(String(key.value)) === foldKey(name))
}
