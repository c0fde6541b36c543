// The folders that could be stages.
import {posix} from 'node:path'
import type {StagePaths} from '../../ledger/stream.ts'
import {languageOfFile} from '../../mutation/languages.ts'
import {isSideProject} from '../../toolchains/layout.ts'
import {isTestFile} from '../../toolchains/test-files.ts'

export const MANIFEST =
  /^(?:package\.json|deno\.jsonc?|pyproject\.toml|setup\.py|Cargo\.toml|go\.mod|Gemfile|pom\.xml|build\.gradle(?:\.kts)?|composer\.json|mix\.exs|.+\.[cf]sproj)$/
const NO_STAGE = /(?:^|\/)(?:scripts?|tools?|bin|build|dist|config|analysis)\//

/** The folders that have a manifest. The root of a workspace only holds its packages, and is none itself. */
export function packagesIn(files: readonly string[]): string[] {
  const manifests = files.filter((file) => MANIFEST.test(posix.basename(file)))
  const folders = [...new Set(manifests.map(posix.dirname))].filter((folder) => !isSideProject(folder)).sort()
  const nested = folders.filter((folder) => folder !== '.')
  const outermost = nested.filter((folder) => !nested.some((other) => folder.startsWith(`${other}/`)))
  const holdsOthers = (folder: string): boolean => nested.filter((other) => other.startsWith(`${folder}/`)).length > 1
  const packages = nested.filter(
    (folder) =>
      !holdsOthers(folder) &&
      (outermost.includes(folder) || outermost.some((each) => holdsOthers(each) && folder.startsWith(`${each}/`))),
  )
  return packages.length > 1 || !folders.includes('.') ? packages : ['.']
}

export function isSource(file: string): boolean {
  return languageOfFile(file) !== undefined && !isTestFile(file) && !isSideProject(posix.dirname(file))
}

/** The folders at the first level below `root` where the sources fan out, as in `src/app/{ingest,score}`. */
export function sourceFoldersIn(root: string, files: readonly string[]): string[] {
  const sources = files.filter((file) => isSource(file) && !NO_STAGE.test(file))
  const below = (folder: string): string[] => {
    const prefix = folder === '.' ? '' : `${folder}/`
    const inside = sources.filter((file) => file.startsWith(prefix) && file.includes('/', prefix.length))
    return [...new Set(inside.map((file) => file.slice(0, file.indexOf('/', prefix.length))))].sort()
  }
  const fanOut = (folder: string): string[] => {
    const folders = below(folder)
    const [only] = folders
    if (only !== undefined && folders.length === 1) return fanOut(only)
    const isHolder = (each: string): boolean => /(?:^|\/)(?:src|lib|pkg|internal)$/.test(each) && below(each).length > 1
    return folders.flatMap((each) => (isHolder(each) ? below(each) : each))
  }
  return fanOut(root)
}

/** Each is named by its last folder, or by its whole path where two would be alike. */
export function titled(folders: readonly string[]): StagePaths[] {
  const alike = Map.groupBy(folders, (folder) => posix.basename(folder).toLowerCase())
  return folders.map((folder) => {
    const isUnique = alike.get(posix.basename(folder).toLowerCase())?.length === 1
    return {title: stageName(isUnique ? posix.basename(folder) : folder), paths: [`${folder}/`]}
  })
}

/** Fit for a wire's name, and for the name of its contract's file. */
export function stageName(typed: string): string {
  return typed.replace(/[^\p{L}\p{N}_.]+/gu, '-').replace(/^-|-$/g, '') || 'stage'
}
