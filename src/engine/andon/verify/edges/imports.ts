// How each language spells an import.
import type {Node} from 'web-tree-sitter'

export interface Import {
  /** As it is written. Undefined if it is computed when the code runs. */
  readonly module: string | undefined
  /** Each local name, and the name that it has in the module. The module itself is `WHOLE`. */
  readonly names: ReadonlyMap<string, string>
  /** All of the module's names come into scope. */
  readonly isWildcard?: boolean
  readonly isReExport?: boolean
}

export const WHOLE = '*'
export const DEFAULT = 'default'

type Readers = Readonly<Record<string, (node: Node) => Import[]>>

const field = (node: Node | null | undefined, name: string): Node | undefined =>
  node?.childForFieldName(name) ?? undefined
const lastOf = (path: string): string => path.split(/[./:]/).at(-1) ?? ''
const whole = (module: string | undefined, local?: string): Import => ({
  module,
  names: new Map(local === undefined ? [] : [[local, WHOLE]]),
})

function literal(node: Node | undefined): string | undefined {
  return /^(["'`])((?:(?!\$\{)[^"'`])*)\1$/.exec(node?.text ?? '')?.[2]
}

/** `a.b.c` may be the name `c` in the module `a.b`, or a module itself. */
function nameOrModule(parent: string, separator: string, name: string, local = name): Import[] {
  const joined = parent === '' || parent.endsWith(separator) ? parent + name : parent + separator + name
  return [{module: parent, names: new Map([[local, name]])}, whole(joined, local)]
}

function javascriptNames(holder: Node): Map<string, string> {
  const names = new Map<string, string>()
  const types = ['import_specifier', 'export_specifier', 'pair_pattern', 'shorthand_property_identifier_pattern']
  for (const each of holder.descendantsOfType(types)) {
    const name = (field(each, 'name') ?? field(each, 'key') ?? each).text
    names.set((field(each, 'alias') ?? field(each, 'value'))?.text ?? name, name)
  }
  for (const each of holder.descendantsOfType(['import_clause', 'namespace_import', 'import_require_clause'])) {
    const local = each.namedChildren.find(({type}) => type === 'identifier')?.text
    if (local !== undefined) names.set(local, each.type === 'import_clause' ? DEFAULT : WHOLE)
  }
  return names
}

const javascript: Readers = {
  import_statement: (node) => [{module: literal(node.descendantsOfType('string')[0]), names: javascriptNames(node)}],
  export_statement(node): Import[] {
    const module = literal(field(node, 'source'))
    return module === undefined ? [] : [{module, names: javascriptNames(node), isReExport: true}]
  },
  call_expression(node): Import[] {
    if (!/^(?:require|import)$/.test(field(node, 'function')?.text ?? '')) return []
    const module = literal(field(node, 'arguments')?.namedChildren[0])
    const holder = node.parent?.type === 'await_expression' ? node.parent.parent : node.parent
    const bound = holder?.type === 'variable_declarator' ? field(holder, 'name') : undefined
    return [bound?.type === 'object_pattern' ? {module, names: javascriptNames(bound)} : whole(module, bound?.text)]
  },
}

const pythonNames = (node: Node): {name: string; alias: string | undefined}[] =>
  node
    .childrenForFieldName('name')
    .map((each) => ({name: (field(each, 'name') ?? each).text, alias: field(each, 'alias')?.text}))

const python: Readers = {
  import_statement: (node) => pythonNames(node).map(({name, alias}) => whole(name, alias ?? name)),
  import_from_statement(node): Import[] {
    const module = field(node, 'module_name')?.text ?? ''
    if (node.descendantsOfType('wildcard_import').length > 0)
      return [{...whole(module), isWildcard: true, isReExport: true}]
    return pythonNames(node)
      .flatMap(({name, alias}) => nameOrModule(module, '.', name, alias))
      .map((each) => ({...each, isReExport: true}))
  },
  call: (node) =>
    /^(?:(?:importlib\.)?import_module|__import__)$/.test(field(node, 'function')?.text ?? '')
      ? [whole(literal(field(node, 'arguments')?.namedChildren[0]))]
      : [],
}

const go: Readers = {
  import_spec(node): Import[] {
    const module = literal(field(node, 'path')) ?? ''
    const local = field(node, 'name')?.text ?? lastOf(module)
    return [{...whole(module, local), isWildcard: local === '.'}]
  },
}

function rustUses(node: Node | undefined, prefix: readonly string[]): Import[] {
  if (node === undefined || node.type.endsWith('comment')) return []
  const pathOf = (path: Node | undefined): string[] => [...prefix, ...(path?.text.split('::') ?? [])]
  if (node.type === 'use_list') return node.namedChildren.flatMap((each) => rustUses(each, prefix))
  if (node.type === 'scoped_use_list') return rustUses(field(node, 'list'), pathOf(field(node, 'path')))
  if (node.type === 'use_wildcard') return [{...whole(pathOf(node.namedChildren[0]).join('::')), isWildcard: true}]
  const path = pathOf(node.type === 'use_as_clause' ? field(node, 'path') : node)
  if (path.at(-1) === 'self') path.pop()
  return nameOrModule(path.slice(0, -1).join('::'), '::', path.at(-1) ?? '', field(node, 'alias')?.text)
}

const rust: Readers = {
  use_declaration: (node) =>
    rustUses(field(node, 'argument'), []).map((each) => ({...each, isReExport: node.text.startsWith('pub')})),
  mod_item: (node) =>
    field(node, 'body') ? [] : [whole(`self::${field(node, 'name')?.text}`, field(node, 'name')?.text)],
}

const java: Readers = {
  import_declaration(node): Import[] {
    const path = node.namedChildren[0]?.text ?? ''
    if (node.descendantsOfType('asterisk').length > 0) return [{...whole(path), isWildcard: true}]
    const isStatic = /^import\s+static\b/.test(node.text)
    return [{module: isStatic ? path.replace(/\.\w+$/, '') : path, names: new Map([[lastOf(path), lastOf(path)]])}]
  },
}

const shell: Readers = {
  command(node): Import[] {
    if (!/^(?:source|\.)$/.test(field(node, 'name')?.text ?? '')) return []
    // Whatever comes before the last expansion is a folder that is only known when the script runs.
    const path = field(node, 'argument')
      ?.text.replace(/["']/g, '')
      .replace(/^.*(?:\$\w+|[)}`])\/?/s, '')
    return [{...whole(path || undefined), isWildcard: true}]
  },
}

/** By the language's name, and then by the type of node. */
export const IMPORT_READERS: Readonly<Record<string, Readers>> = {
  JavaScript: javascript,
  TypeScript: javascript,
  Python: python,
  Go: go,
  Rust: rust,
  Java: java,
  shell,
}
