// Finds the source files that a run in place can use, and that a push would leave behind.
import {readdirSync, readFileSync, statSync} from 'node:fs'
import {join, posix} from 'node:path'
import {SETTINGS_NAME} from '../config/settings.ts'
import {hasCode} from '../errors.ts'
import {sha256} from '../store/hash.ts'
import {statOf} from '../store/links.ts'
import type {Folder} from '../toolchains/folder.ts'
import {DEPENDENCY_PATH} from '../toolchains/installs.ts'
import {isProgram} from '../toolchains/layout.ts'
import {STACKS} from '../toolchains/stacks.ts'

const OTHER_SOURCE = /\.(?:s?css|less|(?:ba)?sh|bats|sql|proto|graphql|mk|json|ya?ml|toml)$/i
const LOCKFILE = /(?:^|[.-])lock\.(?:json|yaml)$/
/** Nobody keeps source under these names. Hidden folders belong to editors and tools. */
const TOOL_FOLDER =
  /^(?:\..*|node_modules|__pycache__|.+\.egg-info|venv|htmlcov|test-results|playwright-report|storybook-static)$/
/** These are dependencies or build results only beside a manifest. `src/build/` is source that a pattern caught. */
const PROJECT_FOLDER = /^(?:vendor|deps|env|dist|_?build|out|target|obj|bin|coverage|cover|te?mp|logs?|cmake-build-.+)$/
const RUN_RECORDS = 'analysis/arbeitsplan'
const LARGEST_READ = 64 * 1024

/** The source files among `outside`, the paths that are on disk but in no tree. */
export function ignoredSources(root: Folder, outside: readonly string[]): string[] {
  const isProject = (folder: Folder): boolean =>
    folder.path === '.' || STACKS.some(({markers}) => markers !== undefined && folder.find(markers))
  const isPassedOver = (folder: string): boolean =>
    TOOL_FOLDER.test(posix.basename(folder)) ||
    folder === RUN_RECORDS ||
    (PROJECT_FOLDER.test(posix.basename(folder)) && isProject(root.at(posix.dirname(folder))))
  const isSource = (name: string): boolean =>
    isProgram(name)
      ? !DEPENDENCY_PATH.test(name)
      : OTHER_SOURCE.test(name) && !name.startsWith('.') && !LOCKFILE.test(name) && !SETTINGS_NAME.test(name)
  const liesInPassedOver = (path: string): boolean =>
    root.at(posix.dirname(path)).lineage.some((each) => each.path !== '.' && isPassedOver(each.path))

  const within = (path: string, isFolder: boolean): string[] => {
    if (!isFolder) return isSource(posix.basename(path)) ? [path] : []
    if (isPassedOver(path)) return []
    return entriesOf(join(root.onDisk, path)).flatMap((entry) => within(`${path}/${entry.name}`, entry.isDirectory()))
  }
  return outside
    .flatMap((path) => (liesInPassedOver(path) ? [] : within(path.replace(/\/$/, ''), path.endsWith('/'))))
    .sort()
}

/** Stands for the content of these files. A generated one is written anew by every run, so its time will not do. */
export function digestOfFiles(root: string, files: readonly string[]): string {
  const stamps = files.map((file) => {
    const stats = statOf(join(root, file), statSync)
    return [
      file,
      stats?.isFile() && stats.size <= LARGEST_READ ? sha256(readFileSync(join(root, file))) : stats?.mtimeMs,
    ]
  })
  return sha256(JSON.stringify(stamps))
}

function entriesOf(folder: string): {name: string; isDirectory(): boolean}[] {
  try {
    return readdirSync(folder, {withFileTypes: true})
  } catch (error) {
    if (hasCode(error, 'EACCES', 'ENOENT')) return [] // The data folder of a container, for one.
    throw error
  }
}
