import type {Node, Point} from 'web-tree-sitter'
import {languageOfFile} from '../../../mutation/languages.ts'
import {syntaxReader} from '../../../mutation/parser.ts'
import {IMPORT_READERS, type Import} from './imports.ts'

export interface Span {
  readonly start: Point
  readonly end: Point
}

/** A name in the code, outside imports and other than where it is defined. Comments and strings have none. */
export interface Mention extends Point {
  readonly name: string
  /** What stands before the dot. */
  readonly receiver: string | undefined
  readonly isCall: boolean
}

interface Definition extends Span {
  readonly name: string
  /** It belongs to a class or an object, and so can be reached without importing its file. */
  readonly isMember: boolean
}

/** What the syntax tree of one file says about its edges. */
export interface Outline {
  readonly language: string
  readonly imports: readonly (Import & Span)[]
  readonly mentions: readonly Mention[]
  /** Its functions, methods, types and top-level variables. */
  readonly definitions: readonly Definition[]
  readonly defaultExport: string | undefined
  readonly hasError: boolean
}

const NAMES = [
  'identifier',
  'property_identifier',
  'field_identifier',
  'type_identifier',
  'shorthand_property_identifier',
  'command_name',
]
const DEFINITION =
  /^(?:(?:generator_)?function|method|(?:abstract_)?class|interface|enum|record|struct|trait|type(?:_alias)?|const|static|var)_(?:declaration|definition|item|spec|signature)$/
const FUNCTION_VALUE = /^(?:arrow_function|function_expression|class|lambda)$/
const TOP_LEVEL = /^(?:program|module|source_file|export_statement)$/

// The field that holds the name, and the one that holds what stands before it.
const MEMBERS: Readonly<Record<string, readonly [string, string]>> = {
  member_expression: ['property', 'object'],
  attribute: ['attribute', 'object'],
  selector_expression: ['field', 'operand'],
  qualified_type: ['name', 'package'],
  field_expression: ['field', 'value'],
  scoped_identifier: ['name', 'path'],
  scoped_type_identifier: ['name', 'path'],
  field_access: ['field', 'object'],
  method_invocation: ['name', 'object'],
}
// The field that holds what is called.
const CALLS: Readonly<Record<string, string>> = {
  call_expression: 'function',
  call: 'function',
  generic_function: 'function',
  new_expression: 'constructor',
  object_creation_expression: 'type',
  method_invocation: 'name',
  jsx_opening_element: 'name',
  jsx_self_closing_element: 'name',
  command: 'name',
}

type Imports = Pick<Outline, 'imports' | 'hasError'>
type Names = Omit<Outline, keyof Imports | 'language'>

/**
 * Undefined for a language that werk has no grammar for. The file is parsed when it is first asked about, and its names,
 * which cost twice what the parse does, are read only if they are asked for.
 */
export async function outlineOf(file: string, source: string): Promise<Outline | undefined> {
  const language = languageOfFile(file)
  const readers = IMPORT_READERS[language?.name ?? '']
  if (language === undefined || readers === undefined) return undefined
  const read = await syntaxReader(language.grammar)
  let imports: Imports | undefined
  let names: Names | undefined
  const importsIn = (root: Node): Imports =>
    (imports ??= {
      imports: root
        .descendantsOfType(Object.keys(readers))
        .flatMap((node) => (readers[node.type]?.(node) ?? []).map((each) => ({...each, ...spanOf(statementOf(node))}))),
      hasError: root.hasError,
    })
  const readImports = (): Imports => imports ?? read(source, importsIn)
  const readNames = (): Names => (names ??= read(source, (root) => namesIn(root, importsIn(root).imports)))
  return {
    language: language.name,
    get imports(): Outline['imports'] {
      return readImports().imports
    },
    get hasError(): Outline['hasError'] {
      return readImports().hasError
    },
    get mentions(): Outline['mentions'] {
      return readNames().mentions
    },
    get definitions(): Outline['definitions'] {
      return readNames().definitions
    },
    get defaultExport(): Outline['defaultExport'] {
      return readNames().defaultExport
    },
  }
}

function namesIn(root: Node, imports: readonly Span[]): Names {
  const mentions: Mention[] = []
  const definitions: Definition[] = []
  for (const node of root.descendantsOfType(NAMES)) {
    if (imports.some((span) => contains(span, node.startPosition))) continue
    const {parent} = node
    const defined = definedBy(node, parent)
    if (defined === undefined) mentions.push(mentionOf(node, parent))
    else definitions.push(definitionOf(node, defined))
  }
  // A shell function's name is a plain word.
  for (const node of root.descendantsOfType('word')) {
    const defined = definedBy(node, node.parent)
    if (defined !== undefined) definitions.push(definitionOf(node, defined))
  }
  const exported = root.namedChildren.map(({text}) =>
    /^(?:export default|module\.exports =) (?:async )?(?:function\*? |class )?([\w$]+)/.exec(text),
  )
  return {mentions, definitions, defaultExport: exported.find(Boolean)?.[1]}
}

export function contains({start, end}: Span, point: Point): boolean {
  const isBefore = (a: Point, b: Point): boolean => a.row < b.row || (a.row === b.row && a.column < b.column)
  return !isBefore(point, start) && isBefore(point, end)
}

function definitionOf({text}: Node, node: Node): Definition {
  const isVariable = /^(?:variable_declarator|assignment)$/.test(node.type)
  const isFree = !node.type.startsWith('method') && (isVariable || TOP_LEVEL.test(node.parent?.type ?? ''))
  return {name: text, isMember: !isFree, ...spanOf(node)}
}

function spanOf({startPosition, endPosition}: Node): Span {
  return {start: startPosition, end: endPosition}
}

/** `const {a} = require('b')` is an import as a whole. */
function statementOf(node: Node): Node {
  const holder = node.parent?.type === 'await_expression' ? node.parent.parent : node.parent
  return holder?.type === 'variable_declarator' ? holder : node
}

function holds(parent: Node | null, field: string | undefined, child: Node): boolean {
  return field !== undefined && (parent?.childForFieldName(field)?.equals(child) ?? false)
}

/** The definition that `name` is the name of, if it is one. */
function definedBy(name: Node, parent: Node | null): Node | undefined {
  if (parent === null) return undefined
  if (DEFINITION.test(parent.type)) return holds(parent, 'name', name) ? parent : undefined
  // As in `exports.accept = () => {}`.
  const target = holds(parent, MEMBERS[parent.type]?.[0], name) && parent.type !== 'method_invocation' ? parent : name
  const binding = target === name ? parent : parent.parent
  if (
    !binding ||
    !/^(?:variable_declarator|assignment(?:_expression)?|pair|(?:public_)?field_definition)$/.test(binding.type)
  )
    return undefined
  if (!binding.firstNamedChild?.equals(target) && !holds(binding, 'name', target)) return undefined
  const value = binding.childForFieldName('value') ?? binding.childForFieldName('right')
  const isTopLevel = target === name && TOP_LEVEL.test(binding.parent?.parent?.type ?? '')
  return isTopLevel || FUNCTION_VALUE.test(value?.type ?? '') ? binding : undefined
}

function mentionOf(node: Node, parent: Node | null): Mention {
  const [nameField, receiverField = ''] = MEMBERS[parent?.type ?? ''] ?? []
  const member = holds(parent, nameField, node) ? (parent ?? undefined) : undefined
  const isCalled = (callee: Node, call: Node | null): boolean => holds(call, CALLS[call?.type ?? ''], callee)
  return {
    ...node.startPosition,
    name: node.text,
    receiver: member?.childForFieldName(receiverField)?.text,
    isCall: isCalled(node, parent) || (member !== undefined && isCalled(member, member.parent)),
  }
}
