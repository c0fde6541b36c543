import {posix} from 'node:path'
import type {TreeFiles} from '../tree-files.ts'
import {DEFAULT, type Import, WHOLE} from './imports.ts'
import {Modules, type Resolution} from './modules.ts'
import {type Mention, type Outline, outlineOf} from './outline.ts'
import {isInScope, type Search, type Sighting} from './sighting.ts'

const MOST_RE_EXPORTS = 6
const SHARES_ITS_FOLDER = ['Go', 'Java']

/** Where an import leads: to the target itself, to a file that passes the target's names on, or elsewhere. */
interface Lead {
  readonly via: 'directly' | 're-export' | undefined
  readonly isSure: boolean
  /** The target's default export, under its own name. */
  readonly defaultExport?: string | undefined
}

type Followed = Outline['imports'][number] & Lead

/** Tier 2: edges as the syntax trees show them, without types. */
export class SyntaxGraph {
  readonly #outlines = new Map<string, Outline | undefined>()

  private constructor(
    private readonly files: TreeFiles,
    private readonly modules: Modules,
  ) {}

  static async of(files: TreeFiles): Promise<SyntaxGraph> {
    return new SyntaxGraph(files, await Modules.of(files))
  }

  async load(paths: readonly string[]): Promise<void> {
    const texts = await this.files.read(paths.filter((path) => !this.#outlines.has(path)))
    for (const [path, text] of texts) this.#outlines.set(path, await outlineOf(path, text))
  }

  /** Of a file that was loaded. */
  outline(path: string): Outline | undefined {
    return this.#outlines.get(path)
  }

  namesDefinedIn(paths: Iterable<string>): Set<string> {
    return new Set([...paths].flatMap((path) => this.outline(path)?.definitions.map(({name}) => name) ?? []))
  }

  async find(search: Search): Promise<Sighting[]> {
    const defined = this.namesDefinedIn(search.targets)
    const sightings: Sighting[][] = []
    for (const file of search.sources) {
      const outline = this.outline(file)
      if (outline === undefined || outline.hasError)
        sightings.push([{file, what: 'cannot be parsed by werk', isSure: false}])
      if (outline === undefined) continue
      const imports: Followed[] = []
      for (const each of outline.imports) imports.push({...each, ...(await this.#follow(file, each, search.targets))})
      sightings.push(
        search.verb === 'import'
          ? importsIn(file, imports, defined)
          : this.#mentionsIn(file, outline, imports, search, defined),
      )
    }
    return sightings.flat()
  }

  #mentionsIn(
    file: string,
    outline: Outline,
    imports: readonly Followed[],
    search: Search,
    defined: ReadonlySet<string>,
  ): Sighting[] {
    const {verb, to, targets} = search
    const own = this.namesDefinedIn([file])
    const isNeighbour =
      SHARES_ITS_FOLDER.includes(outline.language) &&
      [...targets].some((each) => posix.dirname(each) === posix.dirname(file))
    const seesAll = isNeighbour || imports.some(({isWildcard, via, isSure}) => isWildcard && via && isSure)
    const binding = (local: string): Followed | undefined => {
      const bindings = imports.filter(({names}) => names.has(local))
      return bindings.find(({via}) => via) ?? bindings[0]
    }

    // The name that a mention has in the target, and whether it is the target's: true, false, or not to be told.
    const trace = ({name, receiver}: Mention): [string, boolean | undefined] => {
      const bound =
        receiver === undefined
          ? binding(name)
          : (binding(receiver) ?? binding(/^(?:new )?([\w$]*)/.exec(receiver)?.[1] ?? ''))
      const original = receiver === undefined ? bound?.names.get(name) : name
      const known = original === DEFAULT || original === WHOLE ? (bound?.defaultExport ?? name) : (original ?? name)
      if (bound?.via !== undefined) return [known, bound.isSure || undefined]
      // An object from elsewhere may be an instance of the target's class, but a module's own function is not.
      if (bound !== undefined)
        return [
          known,
          !bound.isSure || (receiver !== undefined && bound.names.get(receiver) !== WHOLE) ? undefined : false,
        ]
      if (receiver === undefined) return [name, own.has(name) ? targets.has(file) : seesAll || undefined]
      const isPath = outline.language === 'Rust' || outline.language === 'Java'
      const leadsThere =
        isPath && this.modules.resolve(outline.language, file, receiver).files.some((each) => targets.has(each))
      return [name, leadsThere || (seesAll && defined.has(receiver)) || undefined]
    }

    return outline.mentions.flatMap((mention): Sighting[] => {
      const [name, isTheirs] = trace(mention)
      const isWanted = defined.has(name) && (to.symbol ?? name) === name
      if (!isWanted || isTheirs === false || !isInScope(search, outline, mention)) return []
      // A parameter or a field that happens to share the name is no lead, unless it is called.
      if (isTheirs === undefined && !mention.isCall) return []
      const at = {row: mention.row, column: mention.column}
      if (isTheirs === undefined) return [{file, at, what: `calls a ${name} that werk cannot trace`, isSure: false}]
      if (mention.isCall || verb === 'use')
        return [{file, at, what: `${mention.isCall ? 'calls' : 'uses'} ${name}`, isSure: true}]
      return [{file, at, what: `uses ${name} without calling it there`, isSure: false}]
    })
  }

  async #follow(file: string, {module}: Import, targets: ReadonlySet<string>): Promise<Lead> {
    if (module === undefined) return {via: undefined, isSure: false}
    let {files, isSure}: Resolution = this.#resolve(file, module)
    const hit = files.find((each) => targets.has(each))
    if (hit !== undefined) return {via: 'directly', isSure, defaultExport: this.outline(hit)?.defaultExport}

    const seen = new Set([file])
    for (let depth = 0; depth < MOST_RE_EXPORTS && files.length > 0; depth++) {
      await this.load(files)
      for (const each of files) seen.add(each)
      files = [...new Set(files.flatMap((each) => this.#reExportedBy(each)))].filter((each) => !seen.has(each))
      if (files.some((each) => targets.has(each))) return {via: 're-export', isSure}
    }
    return {via: undefined, isSure: true}
  }

  #reExportedBy(file: string): readonly string[] {
    // Any Python module passes on what it imports, but only a package's is there to.
    if (file.endsWith('.py') && !file.endsWith('__init__.py')) return []
    const passedOn = this.outline(file)?.imports.filter(({isReExport}) => isReExport) ?? []
    return passedOn.flatMap(({module}) => (module === undefined ? [] : this.#resolve(file, module).files))
  }

  #resolve(file: string, module: string): Resolution {
    return this.modules.resolve(this.outline(file)?.language ?? '', file, module)
  }
}

function importsIn(file: string, imports: readonly Followed[], defined: ReadonlySet<string>): Sighting[] {
  return imports.flatMap(({module, names, isWildcard, start: at, via, isSure}): Sighting[] => {
    if (module === undefined) return [{file, at, what: 'imports a module whose name is computed', isSure: false}]
    if (via === undefined) return []
    const what = isSure ? `imports ${module}` : `imports ${module}, which werk cannot trace`
    if (via === 'directly' || [...names.values()].some((name) => defined.has(name))) return [{file, at, what, isSure}]
    const takesAll = isWildcard || [...names.values()].includes(WHOLE)
    return takesAll ? [{file, at, what: `imports all of ${module}, which passes it on`, isSure: false}] : []
  })
}
