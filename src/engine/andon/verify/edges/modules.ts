import {posix} from 'node:path'
import {isOwnCode} from '../../../toolchains/layout.ts'
import {isTestFile} from '../../../toolchains/test-files.ts'
import type {TreeFiles} from '../tree-files.ts'

/** The files that an import leads to. None means that it leads out of the repository. */
export interface Resolution {
  readonly files: readonly string[]
  /** False if only the end of the path fits, as with an alias that a bundler defines. */
  readonly isSure: boolean
}

const NOWHERE: Resolution = {files: [], isSure: true}
const SCRIPT_ENDINGS = ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs', '.d.ts', '.json']
const PACKAGE_NAMES: Readonly<Record<string, RegExp>> = {
  'package.json': /"name"\s*:\s*"([^"]+)"/,
  'go.mod': /^module\s+"?([^\s"]+)/m,
  'Cargo.toml': /^name\s*=\s*"([^"]+)"/m,
}

interface Package {
  readonly manifest: string
  readonly name: string
  readonly folder: string
}

/** Finds the files that imports name, by each language's usual layout. */
export class Modules {
  readonly #byName: ReadonlyMap<string, readonly string[]>
  readonly #byFolder: ReadonlyMap<string, readonly string[]>
  readonly #packageFiles = new Map<string, readonly string[]>()

  private constructor(
    private readonly files: TreeFiles,
    private readonly packages: readonly Package[],
  ) {
    this.#byName = Map.groupBy(files.paths, (path) => posix.basename(path))
    this.#byFolder = Map.groupBy(files.paths, (path) => posix.dirname(path))
  }

  static async of(files: TreeFiles): Promise<Modules> {
    const texts = await files.read(
      files.paths.filter((path) => Object.hasOwn(PACKAGE_NAMES, posix.basename(path)) && isOwnCode(path)),
    )
    const packages = [...texts].flatMap(([path, text]) => {
      const manifest = posix.basename(path)
      const name = PACKAGE_NAMES[manifest]?.exec(text)?.[1]
      return name === undefined ? [] : {manifest, name, folder: posix.dirname(path)}
    })
    return new Modules(
      files,
      packages.sort((a, b) => b.name.length - a.name.length),
    )
  }

  resolve(language: string, file: string, module: string): Resolution {
    const here = posix.dirname(file)
    switch (language) {
      case 'Python':
        return this.#python(here, module)
      case 'Go':
        return sure(this.#filesIn(this.#inPackage('go.mod', module)?.join('/'), '.go'))
      case 'Rust':
        return this.#rust(file, module)
      case 'Java':
        return this.#java(module.replaceAll('.', '/'))
      case 'shell':
        return this.#first([posix.join(here, module), module]) ?? {files: this.#endingIn(module), isSure: false}
      default:
        return this.#script(here, module.replace(/\?.*/, ''))
    }
  }

  #script(here: string, module: string): Resolution {
    if (/^\.\.?(?:\/|$)/.test(module)) return this.#first(scriptNames(posix.join(here, module))) ?? NOWHERE
    const [folder, rest = ''] = this.#inPackage('package.json', module) ?? []
    if (folder !== undefined) {
      const entries = ['src', '.', 'lib'].flatMap((source) => scriptNames(posix.join(folder, source, rest)))
      return this.#first(entries) ?? {files: this.#allOf(folder), isSure: false}
    }
    if (module.startsWith('node:')) return NOWHERE
    const aliased = module.replace(/^[@~]\/|^#/, '')
    const roots = aliased === module ? ['.'] : ancestorsOf(here).flatMap((each) => [posix.join(each, 'src'), each])
    const found =
      module.includes('/') || aliased !== module
        ? this.#first(roots.flatMap((root) => scriptNames(posix.join(root, aliased))))
        : undefined
    const tail = aliased.replace(/^@[^/]+\/(?=.)|^[@~$]/, '')
    return found ?? {files: scriptNames(tail).flatMap((name) => this.#endingIn(name)), isSure: false}
  }

  #python(here: string, module: string): Resolution {
    const dots = /^\.*/.exec(module)?.[0].length ?? 0
    const path = module.slice(dots).replaceAll('.', '/')
    const below = (root: string): string[] => [`${posix.join(root, path)}.py`, posix.join(root, path, '__init__.py')]
    if (dots > 0) return this.#first(below(posix.join(here, '../'.repeat(dots - 1)))) ?? NOWHERE
    const isRoot = (folder: string): boolean => !this.files.has(posix.join(folder, '__init__.py'))
    const near = ancestorsOf(here).flatMap((each) => [each, posix.join(each, 'src')])
    const far = below('.').flatMap((name) => this.#endingIn(name).filter((each) => isRoot(each.slice(0, -name.length))))
    // A package elsewhere is installed under its name. A lone file of that name may be anything.
    const isPackage = path.includes('/') || far.every((each) => each.endsWith('/__init__.py'))
    return this.#first(near.filter(isRoot).flatMap(below)) ?? {files: far, isSure: isPackage && far.length === 1}
  }

  #rust(file: string, module: string): Resolution {
    const crates = this.packages.filter(({manifest}) => manifest === 'Cargo.toml')
    const home = ancestorsOf(posix.dirname(file)).find((each) => crates.some(({folder}) => folder === each)) ?? '.'
    const own = /(?:^|\/)(?:mod|lib|main)\.rs$/.test(file) ? posix.dirname(file) : file.replace(/\.rs$/, '')
    const [first = '', ...rest] = module.split('::')
    const crate = first === 'crate' ? home : crates.find(({name}) => name.replaceAll('-', '_') === first)?.folder
    const steps = (crate === undefined ? [first, ...rest] : rest).map((each) =>
      each === 'super' ? '..' : each === 'self' ? '.' : each,
    )
    const path = posix.join(crate === undefined ? own : `${crate}/src`, ...steps)
    return this.#first([`${path}.rs`, `${path}/mod.rs`, `${path}/lib.rs`, `${path}/main.rs`]) ?? NOWHERE
  }

  #java(path: string): Resolution {
    const folders = [...this.#byFolder.keys()].filter((folder) => `/${folder}`.endsWith(`/${path}`))
    return sure([...this.#endingIn(`${path}.java`), ...folders.flatMap((folder) => this.#filesIn(folder, '.java'))])
  }

  /** The folder of the repository's package that `module` starts with, and the rest of `module`. */
  #inPackage(kind: string, module: string): [string, string] | undefined {
    const found = this.packages.find(({manifest, name}) => manifest === kind && `${module}/`.startsWith(`${name}/`))
    return found && [found.folder, module.slice(found.name.length + 1)]
  }

  #first(paths: readonly string[]): Resolution | undefined {
    const found = paths.map((path) => posix.normalize(path)).find((path) => this.files.has(path))
    return found === undefined ? undefined : sure([found])
  }

  #allOf(folder: string): readonly string[] {
    const files = this.#packageFiles.get(folder) ?? this.files.at(folder)
    this.#packageFiles.set(folder, files)
    return files
  }

  #endingIn(tail: string): string[] {
    return (this.#byName.get(posix.basename(tail)) ?? []).filter((path) => `/${path}`.endsWith(`/${tail}`))
  }

  #filesIn(folder: string | undefined, ending: string): string[] {
    const paths = folder === undefined ? [] : this.#byFolder.get(posix.join(folder, '.').replace(/\/$/, ''))
    return (paths ?? []).filter((path) => path.endsWith(ending) && !isTestFile(posix.basename(path)))
  }
}

function sure(files: readonly string[]): Resolution {
  return {files, isSure: true}
}

/** TypeScript's sources are imported under the names of what they compile to. */
function scriptNames(path: string): string[] {
  const stem = path.replace(/\.[cm]?jsx?$|\/$/, '')
  return [path, ...[stem, `${stem}/index`].flatMap((each) => SCRIPT_ENDINGS.map((ending) => each + ending))]
}

function ancestorsOf(folder: string): string[] {
  return folder === '.' ? ['.'] : [folder, ...ancestorsOf(posix.dirname(folder))]
}
