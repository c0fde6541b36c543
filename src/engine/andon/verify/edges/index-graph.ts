import type {Point} from 'web-tree-sitter'
import {contains, type Outline} from './outline.ts'
import {isGlobal, nameOfSymbol, type Occurrence, type ScipIndex} from './scip.ts'
import {isInScope, type Search, type Sighting} from './sighting.ts'

/**
 * Tier 1: edges as a compiler resolved them. An index says what each name refers to, but not what is done with it, so
 * the syntax tree tells an import or a call from any other mention.
 */
export function findInIndex(
  index: ScipIndex,
  search: Search,
  outlineOf: (file: string) => Outline | undefined,
): Sighting[] {
  const {verb, to, sources, targets} = search
  const documents = [...targets].flatMap((file) => index.documents.get(file) ?? [])
  const defined = documents.flatMap(({occurrences}) =>
    occurrences.filter((each) => each.isDefinition && isGlobal(each.symbol)),
  )
  const wanted = new Set(
    defined.map(({symbol}) => symbol).filter((symbol) => to.symbol === undefined || nameOfSymbol(symbol) === to.symbol),
  )
  const interfaces = new Set(
    documents.flatMap(({implemented}) =>
      [...implemented].flatMap(([symbol, related]) => (wanted.has(symbol) ? related : [])),
    ),
  )

  return sources.flatMap((file) => {
    const outline = outlineOf(file)
    const calls = new Set(outline?.mentions.filter(({isCall}) => isCall).map(keyOf))
    return (index.documents.get(file)?.occurrences ?? []).flatMap((occurrence): Sighting[] => {
      const {symbol, isDefinition, row, column} = occurrence
      if (isDefinition || !(wanted.has(symbol) || interfaces.has(symbol)) || !isInScope(search, outline, occurrence))
        return []
      const name = nameOfSymbol(symbol) ?? 'it'
      const seen = (what: string, isSure: boolean): Sighting[] => [{file, at: {row, column}, what, isSure}]
      const isCall = calls.has(keyOf(occurrence))
      if (!wanted.has(symbol))
        return verb !== 'import' && isCall ? seen(`calls ${name} through an interface`, false) : []
      if (outline === undefined) return seen(`refers to ${name}`, verb === 'use')

      const isImport = outline.imports.some((span) => contains(span, occurrence))
      if (verb === 'import') return isImport ? seen(`imports ${to.place}`, true) : []
      if (isImport) return []
      if (isCall || verb === 'use') return seen(`${isCall ? 'calls' : 'uses'} ${name}`, true)
      // A function that is handed on may well be called. A type, a field or a module is not.
      return to.symbol !== undefined || symbol.endsWith(').')
        ? seen(`uses ${name} without calling it there`, false)
        : []
    })
  })
}

/** Whether the index knows what the name at a point refers to. It does not where a value has no type. */
export function resolves(index: ScipIndex, file: string, point: Point): boolean {
  const isThere = (each: Occurrence): boolean =>
    each.row === point.row && each.column === point.column && isGlobal(each.symbol)
  return index.documents.get(file)?.occurrences.some(isThere) ?? false
}

function keyOf({row, column}: Point): string {
  return `${row}:${column}`
}
