// Works out the stream of a repository that has no ledger yet.

import {posix} from 'node:path'
import {badUsage, WerkError} from '../../errors.ts'
import type {LedgerPlace} from '../../ledger/place.ts'
import {type StagePaths, stageMatcher, wiresOf} from '../../ledger/stream.ts'
import type {Confidence} from '../../ledger/terms.ts'
import {didYouMean} from '../../suggest.ts'
import {someOf} from '../../words.ts'
import type {NewStage} from '../record/schemas.ts'
import type {TreeFiles} from '../verify/tree-files.ts'
import {readBrief} from './brief.ts'
import {folderOrder, importsAmong, type Links, manifestsAmong, merged} from './links.ts'
import {isSource, packagesIn, sourceFoldersIn, stageName, titled} from './units.ts'

export interface Topology {
  readonly source: 'list' | 'brief' | 'packages' | 'imports' | 'single-package'
  readonly stages: readonly NewStage[]
  /** What a person should know before taking it. */
  readonly notes: readonly string[]
}

const SOURCES: Readonly<Record<Topology['source'], {confidence: Confidence; description: string}>> = {
  list: {confidence: 'heuristic', description: 'Named by a person.'},
  brief: {confidence: 'befund-backed', description: 'From the modernization brief.'},
  packages: {confidence: 'heuristic', description: 'A package, placed after those that it depends on.'},
  imports: {confidence: 'heuristic', description: 'A source folder, placed after those that it imports.'},
  'single-package': {confidence: 'single-package', description: 'The whole project.'},
}

/** `named` are the stages that a person listed, each `NAME`, `PATH` or `NAME=PATH,PATH`. They win. */
export async function detectTopology(
  place: LedgerPlace,
  files: TreeFiles,
  named: readonly string[],
): Promise<Topology> {
  if (named.length > 0) return topologyOf('list', listedStages(named, files.paths))
  if (place.settings.gapSource === 'befund-brief') {
    const stages = readBrief(place).stages.map(({title, paths}) => ({
      title,
      paths: paths.length > 0 ? paths : placesNamed(title, files.paths),
    }))
    return topologyOf('brief', stages)
  }

  const packages = packagesIn(files.paths)
  if (packages.length > 1) {
    const links = merged(await manifestsAmong(packages, files), await importsAmong(packages, files))
    return ordered('packages', packages, links, files.paths)
  }
  const folders = sourceFoldersIn(packages[0] ?? '.', files.paths)
  const links = await importsAmong(folders, files)
  const linked = folders.filter((folder) => links.has(folder) || [...links.values()].some((each) => each.has(folder)))
  if (linked.length > 1) return ordered('imports', linked, links, files.paths)
  return topologyOf('single-package', [{title: stageName(posix.basename(place.root)), paths: ['.']}])
}

export function listedStages(named: readonly string[], files: readonly string[]): StagePaths[] {
  const entries = named.flatMap((entry) => (entry.includes('=') ? entry : entry.split(',')))
  const stages = entries
    .filter((entry) => entry.trim() !== '')
    .map((entry) => {
      const [name = '', typed] = entry.split(/=(.*)/s).map((part) => part.trim())
      const title = stageName(posix.basename(name))
      const paths = typed?.split(/,(?![^{]*\})/).map((path) => path.trim()) ?? placesNamed(name, files)
      if (paths.length > 0 && paths.every((path) => path && files.some(stageMatcher({title, paths: [path]}))))
        return {title, paths}
      const guess = didYouMean(name, [...new Set(files.flatMap((file) => file.split('/').slice(0, -1)))])
      throw new WerkError(`No file belongs to the stage "${entry}"`, {
        code: 'empty-stage',
        hint: `${guess && !typed ? `Did you mean: ${guess}\n` : ''}Give its paths from the repository's root: --stage ${title}=src/${title}`,
      })
    })
  const twice = stages.find(({title}, at) =>
    stages.slice(0, at).some((each) => each.title.toLowerCase() === title.toLowerCase()),
  )
  if (twice === undefined) return stages
  throw badUsage(`Two stages are named ${twice.title}`, 'Name each: --stage NAME=PATH')
}

/** The path itself, or else the nearest folders of that name, or else the files. */
function placesNamed(name: string, files: readonly string[]): string[] {
  const path = posix.normalize(name).replace(/\/$/, '')
  if (files.some((file) => file === path || file.startsWith(`${path}/`))) return [path]
  const folders = files.flatMap((file) => {
    const at = `/${file}`.indexOf(`/${path}/`)
    return at === -1 ? [] : file.slice(0, at + path.length)
  })
  return folders.length > 0 ? [...new Set(folders)] : files.filter((file) => posix.parse(file).name === path)
}

function ordered(
  source: Topology['source'],
  folders: readonly string[],
  links: Links,
  files: readonly string[],
): Topology {
  const {order, cycles} = folderOrder(folders, links)
  const stages = titled(order)
  const isLinked = (a = '', b = ''): boolean => Boolean(links.get(b)?.has(a) || links.get(a)?.has(b))
  const unlinked = wiresOf(stages).flatMap(({id}, at) => (isLinked(order[at], order[at + 1]) ? [] : id))
  const sources = files.filter(isSource)
  const outside = sources.filter((file) => !folders.some((folder) => file.startsWith(`${folder}/`)))
  return topologyOf(source, stages, [
    ...(outside.length > sources.length / 2
      ? [`Most of the source is in no stage: ${someOf(outside)}. To name the stages yourself, add --stage NAME=PATH.`]
      : []),
    ...(cycles.length > 0 ? [`The order is a guess where dependencies go round: ${someOf(cycles)}.`] : []),
    ...(unlinked.length > 0 ? [`No import or dependency links the two stages of ${someOf(unlinked)}.`] : []),
  ])
}

function topologyOf(source: Topology['source'], stages: readonly StagePaths[], notes: string[] = []): Topology {
  return {source, stages: stages.map((stage, at) => ({...stage, order: at + 1, ...SOURCES[source]})), notes}
}
