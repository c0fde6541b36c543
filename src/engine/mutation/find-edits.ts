import type {Node} from 'web-tree-sitter'
import {isComment, lineOf} from './catalogue/nodes.ts'
import type {Language} from './language.ts'
import type {Edit} from './mutant.ts'
import {readSyntax} from './parser.ts'

/** First and last line, counted from 1. */
export type LineRange = readonly [first: number, last: number]

export interface Found {
  readonly edits: readonly Edit[]
  /** Those that a comment declares to make no difference. */
  readonly equivalent: readonly {readonly edit: Edit; readonly reason: string}[]
  /** The first of the lines that the grammar cannot read. */
  readonly unreadLine: number | undefined
}

interface Mark {
  readonly line: number
  /** Without any, it is about every mutant of the line. */
  readonly kinds: readonly string[]
  readonly reason: string
}

const MARK = /\bwerk-equivalent(?:\(([^)]*)\))?:?(.*?)(?:\*\/)?\s*$/m

/** The mutants of some lines of a source text, in the order of the text. */
export function findEdits(language: Language, source: string, ranges: readonly LineRange[]): Promise<Found> {
  const touches = (first: number, last: number): boolean => ranges.some(([from, to]) => from <= last && first <= to)
  const isInRange = (node: Node): boolean => touches(lineOf(node), node.endPosition.row + 1)
  let unreadLine: number | undefined

  const visit = (node: Node): Edit[] => {
    if (!isInRange(node) || language.isOffLimits(node)) return []
    if (node.isError) {
      // One construct that the grammar lacks can put a whole file in an error. Its intact statements are still code.
      const parts = node.childCount > 0 ? node.children.filter((part) => isInRange(part) && !isComment(part)) : [node]
      const broken = parts.find((part) => !isIntact(part))
      if (broken !== undefined) unreadLine ??= lineOf(broken)
      return parts.filter(isIntact).flatMap(visit)
    }
    const inner = node.namedChildren.flatMap(visit)
    const isFinest = ({start, end}: Edit): boolean => !inner.some((each) => start <= each.start && each.end <= end)
    const own = (language.mutators[node.type] ?? []).flatMap((mutate) => mutate(node))
    return [...own.filter((edit) => touches(edit.line, edit.line) && (!edit.isLastResort || isFinest(edit))), ...inner]
  }

  return readSyntax(language.grammar, source, (root) => {
    const marks = marksIn(root, source)
    const edits: Edit[] = []
    const equivalent: {edit: Edit; reason: string}[] = []
    for (const edit of visit(root).sort((a, b) => a.line - b.line || a.start - b.start)) {
      const mark = marks.find(
        ({line, kinds}) => line === edit.line && (kinds.length === 0 || kinds.includes(edit.kind)),
      )
      if (mark === undefined) edits.push(edit)
      else equivalent.push({edit, reason: mark.reason})
    }
    return {edits, equivalent, unreadLine}
  })
}

function isIntact({type, hasError}: Node): boolean {
  return !hasError && /_(?:statement|declaration|definition|item)$/.test(type)
}

/** A mark is about its own line, or about the next if it stands alone. The same words in a string are no mark. */
function marksIn(root: Node, source: string): Mark[] {
  return [...source.matchAll(/werk-equivalent/g)].flatMap(({index}) => {
    const node = root.namedDescendantForIndex(index)
    if (node === null || !isComment(node)) return []
    const [, kinds = '', reason = ''] = MARK.exec(node.text) ?? []
    const standsAlone = source.slice(source.lastIndexOf('\n', node.startIndex) + 1, node.startIndex).trim() === ''
    const line = standsAlone ? lineOf(node) + node.text.trimEnd().split('\n').length : lineOf(node)
    return {
      line,
      kinds: kinds
        .toLowerCase()
        .split(/[\s,]+/)
        .filter(Boolean),
      reason: reason.trim(),
    }
  })
}
