// Reads as much of a SCIP index as edges need. The field numbers are those of scip.proto.
import {PbfReader} from 'pbf'

const DEFINITION_ROLE = 1

export interface Occurrence {
  readonly row: number
  readonly column: number
  readonly symbol: string
  readonly isDefinition: boolean
}

interface ScipDocument {
  readonly occurrences: Occurrence[]
  /** For each symbol that it defines, the ones that it implements. */
  readonly implemented: Map<string, string[]>
}

export interface ScipIndex {
  readonly tool: string
  /** By their paths from the project's root. */
  readonly documents: ReadonlyMap<string, ScipDocument>
}

/** Undefined if the bytes are no index. */
export function parseScip(bytes: Uint8Array): ScipIndex | undefined {
  const tool: string[] = []
  const documents = new Map<string, ScipDocument>()
  const pbf = new PbfReader(bytes)
  const message = (read: (field: number) => unknown): void => pbf.readMessage(read, undefined)

  const readOccurrence = (): Occurrence => {
    const range: number[] = []
    let [symbol, roles] = ['', 0]
    message((field) => {
      if (field === 1) pbf.readPackedVarint(range, true)
      else if (field === 2) symbol = pbf.readString()
      else if (field === 3) roles = pbf.readVarint()
    })
    const [row, column] = range
    if (row === undefined || column === undefined) throw new Error('An occurrence has no range')
    return {row, column, symbol, isDefinition: (roles & DEFINITION_ROLE) !== 0}
  }
  const readSymbol = (): [string, string[]] => {
    let symbol = ''
    const related: string[] = []
    message((field) => {
      if (field === 1) symbol = pbf.readString()
      else if (field === 4) message((inner) => inner === 1 && related.push(pbf.readString()))
    })
    return [symbol, related]
  }
  const readDocument = (): void => {
    const document: ScipDocument = {occurrences: [], implemented: new Map()}
    message((field) => {
      if (field === 1) documents.set(pbf.readString(), document)
      else if (field === 2) document.occurrences.push(readOccurrence())
      else if (field === 3) document.implemented.set(...readSymbol())
    })
  }

  try {
    pbf.readFields((field) => {
      if (field === 2) readDocument()
      else if (field === 1)
        message((inner) => inner === 2 && message((part) => part <= 2 && tool.push(pbf.readString())))
    }, undefined)
  } catch {
    return undefined
  }
  return documents.size === 0 || pbf.pos !== bytes.length ? undefined : {tool: tool.join(' '), documents}
}

/** A local symbol means nothing outside its document. */
export function isGlobal(symbol: string): boolean {
  return symbol !== '' && !symbol.startsWith('local ')
}

/** `accept` for ``…/`intake.ts`/accept().``, and the class for its constructor. Undefined for a parameter. */
export function nameOfSymbol(symbol: string): string | undefined {
  const named = symbol.replace(/#`?(?:<constructor>|<init>|__init__)`?\([^()]*\)\.$/, '#')
  const [, quoted, bare] = /(?:`([^`]+)`|([\p{L}\d_$+-]+))(?:(?:\([^()]*\))?\.|[#/!]|(:))$/u.exec(named) ?? []
  // scip-typescript numbers the keys of object literals, as in `accept0:`.
  return quoted ?? (named.endsWith(':') ? bare?.replace(/\d+$/, '') : bare)
}
