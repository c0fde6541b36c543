import {readFileSync} from 'node:fs'
import {join, posix} from 'node:path'
import {type ParseError, parse as parseJsonc, printParseErrorCode} from 'jsonc-parser'
import {parse as parseToml, TomlError} from 'smol-toml'
import {parseDocument} from 'yaml'
import {hasCode, messageOf, WerkError} from '../errors.ts'

const CI_FILE = /^(?:\.github\/workflows\/[^/]+|\.gitlab-ci|\.circleci\/config|\.travis|\.pre-commit-config)\.ya?ml$/

/** A project on disk, and the files that count as part of it. An ignored file has no say in what is detected. */
export interface Listing {
  readonly root: string
  readonly files: readonly string[]
}

interface Index extends Listing {
  readonly names: ReadonlyMap<string, readonly string[]>
}

/** One folder of a project, as detection sees it. */
export class Folder {
  private constructor(
    private readonly index: Index,
    /** From the root, which is `.` */
    readonly path: string,
  ) {}

  static rootOf(listing: Listing): Folder {
    const names = new Map<string, string[]>()
    for (const file of listing.files) {
      const slash = file.lastIndexOf('/')
      const folder = slash === -1 ? '.' : file.slice(0, slash)
      const siblings = names.get(folder)
      if (siblings === undefined) names.set(folder, [file.slice(slash + 1)])
      else siblings.push(file.slice(slash + 1))
    }
    return new Folder({...listing, names}, '.')
  }

  get onDisk(): string {
    return join(this.index.root, this.path)
  }

  get names(): readonly string[] {
    return this.index.names.get(this.path) ?? []
  }

  /** Every file below, by its path from here. */
  get files(): readonly string[] {
    if (this.path === '.') return this.index.files
    const prefix = `${this.path}/`
    return this.index.files.filter((file) => file.startsWith(prefix)).map((file) => file.slice(prefix.length))
  }

  /** This folder and those below it that hold files. */
  get folders(): Folder[] {
    return [...this.index.names.keys()]
      .filter((path) => this.path === '.' || `${path}/`.startsWith(`${this.path}/`))
      .map((path) => new Folder(this.index, path))
  }

  /** This folder, then each above it, up to the root and never beyond. */
  get lineage(): Folder[] {
    return this.path === '.' ? [this] : [this, ...this.at('..').lineage]
  }

  at(path: string): Folder {
    return new Folder(this.index, posix.join(this.path, path))
  }

  pathTo(other: Folder): string {
    return posix.relative(`/${this.path}`, `/${other.path}`) || '.'
  }

  /** The first of these files that is here. */
  has(...paths: readonly string[]): string | undefined {
    return paths.find((path) => this.at(posix.dirname(path)).names.includes(posix.basename(path)))
  }

  find(name: RegExp): string | undefined {
    return this.names.find((each) => name.test(each))
  }

  /** The first of these files whose text matches. */
  mentions(pattern: RegExp, ...paths: readonly string[]): string | undefined {
    return paths.find((path) => pattern.test(this.text(path)))
  }

  /** The CI or pre-commit file of the project that runs such a command. It opts in to a tool that needs no config. */
  ciRuns(command: RegExp): string | undefined {
    return this.ciMatch(command)?.file
  }

  /** The same, with the text that matched. */
  ciMatch(command: RegExp): {readonly file: string; readonly text: string} | undefined {
    const root = new Folder(this.index, '.')
    for (const file of root.files.filter((each) => each.startsWith('.') && CI_FILE.test(each))) {
      const text = command.exec(root.text(file).replace(/^\s*#.*/gm, ''))?.[0]
      if (text !== undefined) return {file, text}
    }
    return undefined
  }

  /** Empty if there is no such file. */
  text(path: string): string {
    if (this.has(path) === undefined) return ''
    try {
      return new TextDecoder().decode(readFileSync(join(this.onDisk, path))).replaceAll('\r\n', '\n')
    } catch (error) {
      if (hasCode(error, 'ENOENT', 'EISDIR')) return '' // Left out of a sparse checkout, or a submodule.
      throw error
    }
  }

  /** The parsed manifest; undefined if there is none. One that cannot be parsed is an error, never "not configured". */
  data(path: string): unknown {
    if (this.has(path) === undefined) return undefined
    try {
      return parseManifest(path, this.text(path))
    } catch (error) {
      const line = error instanceof TomlError ? `:${error.line}` : ''
      throw corruptManifest(posix.join(this.path, path) + line, messageOf(error).split('\n')[0])
    }
  }
}

export function corruptManifest(where: string, reason: string | undefined): WerkError {
  const hint = 'Correct it: without it werk cannot tell what to run.'
  return new WerkError(`${where} cannot be read`, {code: 'corrupt-manifest', reason, hint})
}

/** The value at a path of keys in parsed data. */
export function dig(data: unknown, ...keys: readonly string[]): unknown {
  return keys.reduce((value, key) => (isTable(value) && Object.hasOwn(value, key) ? value[key] : undefined), data)
}

/** The members of a table whose values are text that is not blank. */
export function textsIn(table: unknown): Map<string, string> {
  const entries = Object.entries(isTable(table) ? table : {})
  return new Map(
    entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string' && /\S/.test(entry[1])),
  )
}

function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null
}

function parseManifest(name: string, text: string): unknown {
  if (name.endsWith('.toml')) return parseToml(text, {integersAsBigInt: 'asNeeded'})
  if (name.endsWith('.yaml')) {
    const document = parseDocument(text)
    if (document.errors[0] !== undefined) throw document.errors[0]
    return document.toJS()
  }
  const allowsComments = /^(?:deno|tsconfig)\./.test(name)
  const errors: ParseError[] = []
  const data: unknown = parseJsonc(text, errors, {
    disallowComments: !allowsComments,
    allowTrailingComma: allowsComments,
  })
  const [first] = errors
  if (first !== undefined)
    throw new Error(`${printParseErrorCode(first.error)} on line ${text.slice(0, first.offset).split('\n').length}`)
  if (!isTable(data) || Array.isArray(data)) throw new Error('It holds no JSON object')
  return data
}
