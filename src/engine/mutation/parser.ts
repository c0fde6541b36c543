import {readFile} from 'node:fs/promises'
import type {Language as Grammar, Node} from 'web-tree-sitter'
import runtime from 'web-tree-sitter/web-tree-sitter.wasm' with {type: 'file'}

let started: Promise<void> | undefined
const grammars = new Map<string, Promise<Grammar>>()

/** Hands the syntax tree of a text to `read`. Its nodes live in WebAssembly's memory, and only until `read` returns. */
type SyntaxReader = <T>(source: string, read: (root: Node) => T) => T

export async function readSyntax<T>(grammarFile: string, source: string, read: (root: Node) => T): Promise<T> {
  return (await syntaxReader(grammarFile))(source, read)
}

export async function syntaxReader(grammarFile: string): Promise<SyntaxReader> {
  const grammar = grammars.get(grammarFile) ?? loadGrammar(grammarFile)
  grammars.set(grammarFile, grammar)
  const [{Parser}, language] = await Promise.all([treeSitter(), grammar])
  return (source, read) => {
    using cleanup = new DisposableStack()
    const parser = cleanup.adopt(new Parser().setLanguage(language), (each) => each.delete())
    const tree = cleanup.adopt(parser.parse(source), (each) => each?.delete())
    if (tree === null) throw new Error(`The grammar ${grammarFile} gave no tree`)
    return read(tree.rootNode)
  }
}

async function loadGrammar(file: string): Promise<Grammar> {
  const {Language, Parser} = await treeSitter()
  started ??= readFile(runtime).then((wasmBinary) => Parser.init({wasmBinary}))
  await started
  return Language.load(await readFile(file))
}

/** Loaded on first use, so that a command which might parse and does not pays nothing. */
function treeSitter(): Promise<typeof import('web-tree-sitter')> {
  return import('web-tree-sitter')
}
