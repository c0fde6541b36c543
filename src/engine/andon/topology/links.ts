// Which folder depends on which.

import {posix} from 'node:path'
import {inDependencyOrder} from '../../graph.ts'
import {Modules} from '../verify/edges/modules.ts'
import {outlineOf} from '../verify/edges/outline.ts'
import type {TreeFiles} from '../verify/tree-files.ts'
import {isSource, MANIFEST} from './units.ts'

/** For each folder, those that it needs, in the order in which it names them. */
export type Links = ReadonlyMap<string, ReadonlySet<string>>

/** Stands for the files that are in none of the folders, such as the one that runs the stages in turn. */
const REST = ''
// Enough to see which folders lean on which, and few enough to parse in seconds.
const MOST_FILES_PARSED = 2000
const MAY_IMPORT = /^[ \t]*(?:import|from|(?:pub\S* )?use|source|\.)\s|\bfrom ?['"]|(?:require|import\w*)\(/gm
const LONGEST_IMPORT = 2000
const OWN_NAME = /^\s*"?name"?\s*[:=]\s*["']([^"']+)|^\s*\{\s*"name"\s*:\s*"([^"]+)|^module\s+"?([^\s"]+)/m

export async function importsAmong(folders: readonly string[], files: TreeFiles): Promise<Links> {
  if (folders.length < 2) return new Map()
  const known = new Set(folders)
  const ownerOf = (path: string): string =>
    path === '.' ? REST : known.has(path) ? path : ownerOf(posix.dirname(path))
  const share = Math.ceil(MOST_FILES_PARSED / (folders.length + 1))
  const sources = [...Map.groupBy(files.paths.filter(isSource), ownerOf).values()].flatMap((own) => own.slice(0, share))
  const [modules, texts] = await Promise.all([Modules.of(files), files.read(sources)])

  const links: [string, string][] = []
  for (const [file, text] of texts) {
    const {language = '', imports = []} = (await outlineOf(file, headOf(text))) ?? {}
    for (const {module} of imports) {
      const [target] = module === undefined ? [] : modules.resolve(language, file, module).files
      if (target !== undefined) links.push([ownerOf(file), ownerOf(target)])
    }
  }
  return linksOf(links)
}

/** Parsing is most of the time, and most of a file comes after its last import. */
function headOf(text: string): string {
  const last = [...text.matchAll(MAY_IMPORT)].at(-1)
  if (last === undefined) return ''
  const [line = ''] = text.slice(last.index, last.index + LONGEST_IMPORT).split('\n', 1)
  const goesOn = /[({][^(){}]*$|\\\r?$/.test(line)
  return text.slice(0, last.index + (goesOn ? LONGEST_IMPORT : line.length + 1))
}

/** A package needs another if its manifest has that one's name, or a path to it. */
export async function manifestsAmong(packages: readonly string[], files: TreeFiles): Promise<Links> {
  const known = new Set(packages)
  const paths = files.paths.filter((path) => known.has(posix.dirname(path)) && MANIFEST.test(posix.basename(path)))
  const manifests = [...(await files.read(paths))].map(([path, text]) => ({folder: posix.dirname(path), text}))
  const named = new Map(
    manifests.map(({folder, text}) => [OWN_NAME.exec(text)?.slice(1).find(Boolean) ?? posix.basename(folder), folder]),
  )
  return linksOf(
    manifests.flatMap(({folder, text}) =>
      dependencyWords(text).flatMap((word): [string, string][] => {
        const needed = word.startsWith('../')
          ? posix.join(folder, word).replace(/\/(?:[^/]+proj)?$/, '')
          : named.get(word)
        return needed !== undefined && known.has(needed) ? [[folder, needed]] : []
      }),
    ),
  )
}

export function merged(...all: readonly Links[]): Links {
  return linksOf(
    all.flatMap((links) => [...links].flatMap(([from, needs]) => [...needs].map((to) => [from, to] as const))),
  )
}

/** Each folder after all that it needs. `cycles` are the links that had to be passed over for that. */
export function folderOrder(folders: readonly string[], links: Links): {order: string[]; cycles: string[]} {
  const {order, backLinks} = inDependencyOrder([...(links.get(REST) ?? []), ...folders], (folder) => links.get(folder))
  return {order, cycles: backLinks.map(([folder, needed]) => `${folder} needs ${needed}`)}
}

/** Descriptions and scripts are prose, in which a package named `core` or `test` would be found all the time. */
function dependencyWords(manifest: string): string[] {
  const prose =
    /"(?:scripts|keywords|files)"\s*:\s*[{[][^}\]]*|"?(?:description|keywords)"?\s*[:=].*?(?:",|$)|^\s*#.*/gm
  return (
    manifest
      .replace(prose, '')
      .replaceAll('\\', '/')
      .match(/[\w@./-]+/g) ?? []
  )
}

function linksOf(pairs: readonly (readonly [from: string, to: string])[]): Links {
  const real = pairs.filter(([from, to]) => from !== to && to !== REST)
  return new Map(
    [...Map.groupBy(real, ([from]) => from)].map(([from, own]) => [from, new Set(own.map(([, to]) => to))]),
  )
}
