import type {TreeFiles} from '../tree-files.ts'
import type {Import} from './imports.ts'
import {Modules, type Resolution} from './modules.ts'
import {type Outline, outlineOf} from './outline.ts'
import {type Search, type Sighting, unparsed} from './sighting.ts'
import {type Followed, importsIn, type Lead, mentionsIn, type TargetNames} from './trace.ts'

const MOST_RE_EXPORTS = 6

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

  namesDefinedIn(paths: Iterable<string>): ReadonlySet<string> {
    return this.#namesIn(paths).defined
  }

  async find(search: Search): Promise<Sighting[]> {
    let known: TargetNames | undefined
    const targetNames = (): TargetNames => (known ??= this.#namesIn(search.targets))
    const sightings: Sighting[][] = []
    for (const file of search.sources) {
      const outline = this.outline(file)
      if (outline === undefined || outline.hasError) sightings.push([unparsed(file)])
      if (outline === undefined) continue
      const imports: Followed[] = []
      for (const each of outline.imports) imports.push({...each, ...(await this.#follow(file, each, search.targets))})
      const leadsThere = (module: string): boolean =>
        this.#resolve(file, module).files.some((each) => search.targets.has(each))
      const scope = {file, outline, imports, targetNames, leadsThere}
      sightings.push(search.verb === 'import' ? importsIn(scope) : mentionsIn(scope, search))
    }
    return sightings.flat()
  }

  #namesIn(paths: Iterable<string>): TargetNames {
    const definitions = [...paths].flatMap((path) => this.outline(path)?.definitions ?? [])
    const members = new Set(definitions.flatMap(({name, isMember}) => (isMember ? name : [])))
    return {defined: new Set(definitions.map(({name}) => name)), members}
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
