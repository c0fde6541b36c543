// Tests that live in a source file: Rust's `#[test]`, examples in Rust's and Python's documentation, and Vitest's.
import pythonGrammar from 'tree-sitter-python/tree-sitter-python.wasm' with {type: 'file'}
import rustGrammar from 'tree-sitter-rust/tree-sitter-rust.wasm' with {type: 'file'}
import tsxGrammar from 'tree-sitter-typescript/tree-sitter-tsx.wasm' with {type: 'file'}
import typescriptGrammar from 'tree-sitter-typescript/tree-sitter-typescript.wasm' with {type: 'file'}
import type {Node} from 'web-tree-sitter'
import {readSyntax} from '../mutation/parser.ts'

interface Span {
  readonly start: number
  readonly end: number
}

interface InlineTest extends Span {
  /** The place that it goes back to if it was deleted. */
  readonly place: string
  /** For documentation, the part that judges. The prose around it may change. */
  readonly examples?: readonly string[]
  /** Code that exists only under test, and is no test itself. It could stand in for the product. */
  readonly isStandIn?: boolean
}

/** Both by a name that is the same before and after a change. */
interface Outline {
  readonly tests: Map<string, InlineTest>
  readonly places: Map<string, number>
}

interface Dialect {
  readonly files: RegExp
  readonly sign: RegExp
  readonly grammar: string
  readonly outline: (scope: Node, name: string, into: Outline) => void
}

const DIALECTS: readonly Dialect[] = [
  {files: /\.rs$/, sign: /#\[.*test|```/, grammar: rustGrammar, outline: outlineRust},
  {files: /\.py$/, sign: />>> /, grammar: pythonGrammar, outline: outlinePython},
  {files: /\.[cm]?ts$/, sign: /import\.meta\.vitest/, grammar: typescriptGrammar, outline: outlineVitest},
  {files: /\.(?:[cm]?js|[jt]sx)$/, sign: /import\.meta\.vitest/, grammar: tsxGrammar, outline: outlineVitest},
]

const RUST_TEST = /^#\[\s*(?:\w+::)*(?:test|rstest|test_case|quickcheck)\b/
const RUST_UNDER_TEST = /^#\[\s*cfg\(\s*(?:all\((?:[^()]*,)?\s*)?test\b/

export function mayHoldTests(path: string): boolean {
  return DIALECTS.some(({files}) => files.test(path))
}

/** A changed source file with the tests that it had before. Undefined if the change left those alone. */
export async function withInlineTestsOf(path: string, before: string, after: string): Promise<string | undefined> {
  const dialect = DIALECTS.find(({files}) => files.test(path))
  if (dialect === undefined || !(dialect.sign.test(before) || dialect.sign.test(after))) return undefined
  const outlineOf = (source: string): Promise<Outline> =>
    readSyntax(dialect.grammar, source, (root) => {
      const outline: Outline = {tests: new Map(), places: new Map([['', source.length]])}
      dialect.outline(root, '', outline)
      return outline
    })
  const [old, changed] = [await outlineOf(before), await outlineOf(after)]

  const edits = [...changed.tests].flatMap(([name, {start, end, isStandIn}]) =>
    isStandIn && !old.tests.has(name) ? [{start, end, text: ''}] : [],
  )
  for (const [name, {start, end, place, examples}] of old.tests) {
    const text = before.slice(start, end)
    const now = changed.tests.get(name)
    if (now === undefined) {
      // An example goes with what it documents. A test stays, even if its module is gone.
      const at = changed.places.get(place) ?? (examples === undefined ? after.length : undefined)
      if (at !== undefined) edits.push({start: at, end: at, text: `${text}\n${indentAt(after, at)}`})
    } else if (!examples?.every((example) => now.examples?.includes(example))) edits.push({...now, text})
  }

  let [restored, done] = ['', 0]
  for (const {start, end, text} of edits.sort((a, b) => a.start - b.start || a.end - b.end)) {
    restored += after.slice(done, start) + text
    done = Math.max(done, end)
  }
  restored += after.slice(done)
  return restored === after ? undefined : restored
}

function indentAt(source: string, at: number): string {
  return /^[ \t]*$/.exec(source.slice(source.lastIndexOf('\n', at - 1) + 1, at))?.[0] ?? ''
}

function childrenOf(node: Node): Node[] {
  return node.namedChildren.filter((child) => child !== null)
}

function outlineRust(scope: Node, within: string, into: Outline): void {
  const noteExamples = (name: string, docs: readonly Node[], place: number): void => {
    const [first, last] = [docs[0], docs.at(-1)]
    const text = docs.map((doc) => doc.text.trim()).join('\n')
    const examples = text.match(/```[\s\S]*?```/g)
    into.places.set(name, place)
    if (first === undefined || last === undefined || examples === null) return
    into.tests.set(name, {
      start: first.startIndex,
      end: last.startIndex + last.text.trimEnd().length,
      place: name,
      examples,
    })
  }
  const children = childrenOf(scope)
  if (within === '')
    noteExamples(
      '//!',
      children.filter(({text, type}) => type === 'line_comment' && text.startsWith('//!')),
      0,
    )

  let above: Node[] = []
  for (const node of children) {
    if (node.type === 'attribute_item' || node.type.endsWith('_comment')) {
      if (!node.text.startsWith('//!')) above.push(node)
      continue
    }
    const body = node.childForFieldName('body')
    const head = body === null ? node.text : node.text.slice(0, body.startIndex - node.startIndex)
    const name = `${within}/${node.type} ${node.childForFieldName('name')?.text ?? head.replace(/\s+/g, '')}`
    const attributes = above.filter(({type}) => type === 'attribute_item')
    const isTest = attributes.some(({text}) => RUST_TEST.test(text))
    if (isTest || attributes.some(({text}) => RUST_UNDER_TEST.test(text))) {
      const isStandIn = !isTest && /^(?:function_item|macro_definition|const_item|static_item)$/.test(node.type)
      const start = attributes[0]?.startIndex ?? node.startIndex
      into.tests.set(name, {start, end: node.endIndex, place: within, isStandIn})
    } else {
      noteExamples(
        `${name}///`,
        above.filter(({text}) => text.startsWith('///')),
        (above[0] ?? node).startIndex,
      )
      if (body?.type === 'declaration_list') {
        into.places.set(name, body.endIndex - 1)
        outlineRust(body, name, into)
      }
    }
    above = []
  }
}

function outlinePython(scope: Node, within: string, into: Outline): void {
  const statements = childrenOf(scope).filter(({type}) => type !== 'comment')
  const [first] = statements
  if (first === undefined) return
  into.places.set(within, first.startIndex)
  const isDocstring = first.type === 'expression_statement' && first.firstChild?.type === 'string'
  const examples = isDocstring ? first.text.match(/>>> .*(?:\n(?![ \t]*(?:>>> |"""|'''|\r?$)).*)*/gm) : null
  if (examples !== null) into.tests.set(within, {start: first.startIndex, end: first.endIndex, place: within, examples})
  for (const statement of statements) {
    const definition = statement.childForFieldName('definition') ?? statement
    const [name, body] = [definition.childForFieldName('name'), definition.childForFieldName('body')]
    if (name !== null && body !== null) outlinePython(body, `${within}/${name.text}`, into)
  }
}

function outlineVitest(scope: Node, within: string, into: Outline): void {
  const blocks = childrenOf(scope).filter((node) =>
    node.childForFieldName('condition')?.text.includes('import.meta.vitest'),
  )
  for (const [at, {startIndex, endIndex}] of blocks.entries())
    into.tests.set(String(at), {start: startIndex, end: endIndex, place: within})
}
