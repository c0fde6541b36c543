import {posix} from 'node:path'
import {minimatch} from 'minimatch'
import {dig, type Folder, textsIn} from '../folder.ts'
import type {Member} from '../stack.ts'

const DEPENDENCY_KEYS = ['dependencies', 'devDependencies', 'peerDependencies', 'optionalDependencies']

// Nothing but one script in every package. werk does that itself, so that it can remember each package.
const PLAIN_FAN_OUTS = [
  /^npm(?: run(?:-script)?)? ([\w:.-]+) (?:--workspaces|--?ws)$/,
  /^npm (?:--workspaces|--?ws)(?: run)? ([\w:.-]+)$/,
  /^pnpm(?: run)? (?:-r|--recursive)(?: run)? ([\w:.-]+)$/,
  /^yarn workspaces(?: foreach(?: -[Aptv]+| --all| --topological)*)? run ([\w:.-]+)$/,
  /^bun(?: run)? (?:--workspaces|--filter[= ]['"]\*['"])(?: run)? ([\w:.-]+)$/,
]
const OTHER_FAN_OUT =
  /\b(?:turbo|nx|lerna|lage|moon|rush|wireit|workspaces?)\b|\bpnpm\b.* (?:-r|-F|--recursive)\b|--filter\b/

export function dependenciesOf(folder: Folder): Set<string> {
  const manifest = folder.data('package.json')
  return new Set(DEPENDENCY_KEYS.flatMap((key) => [...textsIn(dig(manifest, key)).keys()]))
}

/** The packages of the workspace whose root this is. */
export function packagesOf(root: Folder): Folder[] {
  const declared = dig(root.data('package.json'), 'workspaces')
  const listed = dig(root.data('pnpm-workspace.yaml'), 'packages') ?? dig(declared, 'packages') ?? declared
  const patterns = [...textsIn(listed).values()].map((pattern) => pattern.replace(/(?<=^!?)\.\/|\/+$/g, ''))
  if (patterns.length === 0) return []
  // These are the package manager's globs, with negation, and so not werk's own matcher.
  const isListed = (path: string): boolean =>
    patterns.findLast((pattern) => minimatch(path, pattern.replace(/^!/, '')))?.startsWith('!') === false
  return root.folders.filter(
    (each) => each.path !== root.path && each.has('package.json') && isListed(root.pathTo(each)),
  )
}

export function membersOf(root: Folder): Member[] {
  const named = packagesOf(root).map((folder) => {
    return {folder, name: textsIn(folder.data('package.json')).get('name') ?? folder.path}
  })
  const configs = named.length === 0 ? [] : root.names.filter((name) => /^tsconfig(?:\.base)?\.json$/.test(name))
  const paths = configs.flatMap((name) => Object.entries(dig(root.data(name), 'compilerOptions', 'paths') ?? {}))
  return named.map(({name, folder}) => {
    const dependencies = dependenciesOf(folder)
    const needs = named.filter((other) => dependencies.has(other.name)).map((other) => other.folder.path)
    return {names: [name, ...aliasesOf(root.pathTo(folder), paths)], folder: folder.path, needs}
  })
}

/** The names that the `paths` of a tsconfig give to a folder, with or without a wildcard. */
function aliasesOf(folder: string, paths: readonly [string, unknown][]): string[] {
  const ownName = posix.basename(folder)
  return paths.flatMap(([alias, targets]) =>
    [...textsIn(targets).values()].flatMap((target) => {
      const leadsThere = (path: string): boolean => `${posix.normalize(path)}/`.startsWith(`${folder}/`)
      if (leadsThere(target)) return alias.replace(/\/?\*$/, '')
      return leadsThere(target.replace('*', ownName)) ? alias.replace('*', ownName) : []
    }),
  )
}

/** The script that a root script runs in every package, if that is all it does. */
export function plainFanOut(body: string): string | undefined {
  const bare = body.replace(/ --(?:if-present|parallel|stream)\b/g, '')
  return PLAIN_FAN_OUTS.map((pattern) => pattern.exec(bare)?.[1]).find((name) => name !== undefined)
}

export function fansOut(body: string): boolean {
  return OTHER_FAN_OUT.test(body)
}
