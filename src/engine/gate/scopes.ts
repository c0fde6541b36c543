// Works out which files each command's result can depend on, so that a pass outlives a change to the others.

import {posix} from 'node:path'
import type {Job, Stage} from '../checks/stages.ts'
import {WerkError} from '../errors.ts'
import {type ObjectStore, storeGit} from '../git/object-store.ts'
import {entriesIn} from '../git/trees.ts'
import {globMatcher} from '../globs.ts'
import {reachableFrom} from '../graph.ts'
import {sha256} from '../store/hash.ts'
import {INSTALL_INPUTS} from '../toolchains/installs.ts'
import type {Member} from '../toolchains/stack.ts'
import {STACKS} from '../toolchains/stacks.ts'

const RELATIVE_PATH = String.raw`(\.\./)+[[:alnum:]@_./-]*`
/** The same path as the arguments of `join`. */
const JOINED_PATH = String.raw`(['"]\.\.['"], *)+['"][^'"]+['"](, *['"][^'"]+['"])*`
const SHARED_CODE = [
  '*.js',
  '*.[cm]js',
  '*.jsx',
  '*.ts',
  '*.[cm]ts',
  '*.tsx',
  '*.sh',
  '.eslintrc*',
  '.babelrc*',
  '.mocharc*',
]
const ODD = /[^\w@./-]/
const TEST_FILE = /[.-](?:test|spec)\.\w+$/
const SYMLINK = '120000 '

/** For each package's folder, the folders of all the packages that it uses, directly or not. */
export type Reach = ReadonlyMap<string, ReadonlySet<string>>

/** A package's name, or a path that leaves its folder, somewhere in a file. */
export interface Mention {
  readonly file: string
  readonly text: string
}

/** Manifests do not tell all: hoisting lets a package import a sibling that it never declared, and so does `../`. */
export async function mentionsIn(store: ObjectStore, tree: string, members: readonly Member[]): Promise<Mention[]> {
  if (members.length === 0) return []
  const names = members
    .flatMap(({names, folder}) => [...names, folder, `./${folder}`])
    .map((name) => name.replace(/[\\^$.*+?()[{|]/g, '\\$&').replaceAll('\n', '.'))
    .join('|')
  const pattern = `['"\`](${names})['"\`/]|${RELATIVE_PATH}|${JOINED_PATH}`
  const folders = [...members.map(({folder}) => `:(literal)${folder}`), ...SHARED_CODE]
  const flags = ['-z', '-I', '--only-matching', '--extended-regexp', '--no-color', '--no-line-number', '--no-column']
  const output = await storeGit(store, ['grep', ...flags, '-e', pattern, tree, '--', ...folders, ':(exclude)*.md'], {
    answers: [1],
  })
  return [...output.matchAll(/^\w+:([^\0]*)\0(.*)$/gm)].map(([, file = '', text = '']) => ({file, text}))
}

export function reachOf(members: readonly Member[], mentions: readonly Mention[] = []): Reach {
  const direct = new Map(members.map(({folder, needs}) => [folder, new Set(needs)]))
  const folderByName = new Map(
    members.flatMap(({names, folder}) => [...names, folder, `./${folder}`].map((name) => [name, folder])),
  )
  const oddFolders = [...direct.keys()].filter((folder) => ODD.test(folder))
  const usedBy = ({file, text}: Mention): string[] => {
    if (!/^['"]?\.\.[/'"]/.test(text)) return [folderByName.get(text.slice(1, -1)) ?? []].flat()
    const path = posix.join(posix.dirname(file), text.replace(/['"], *['"]/g, '/').replace(/['"]/g, ''), '.')
    const owner = ownerOf(path, direct)
    // The search for a path ends at a space or a quote, where the name of a folder may go on.
    const cutShort = oddFolders.filter((folder) => folder.startsWith(path) && ODD.test(folder.charAt(path.length)))
    if (owner !== undefined) return [owner, ...cutShort]
    // A path that stops short of the packages is completed when the code runs, and may lead to any of them.
    return [...cutShort, ...[...direct.keys()].filter((folder) => path === '.' || folder.startsWith(`${path}/`))]
  }
  for (const mention of mentions) {
    const owner = ownerOf(mention.file, direct)
    // Any package may load a config or a helper from outside the packages, and with it all that this uses.
    const users = owner !== undefined ? [owner] : isSharedCode(mention.file) ? direct.keys() : []
    const used = usedBy(mention)
    for (const user of users) for (const folder of used) direct.get(user)?.add(folder)
  }
  // A tool that runs in a folder also finds the packages nested in it.
  for (const {folder} of members) direct.get(ownerOf(posix.dirname(folder), direct) ?? '')?.add(folder)

  return new Map(members.map(({folder}) => [folder, reachableFrom([folder], (each) => direct.get(each))]))
}

function isSharedCode(file: string): boolean {
  return !TEST_FILE.test(file) && !/^(?:examples?|docs?|demos?|bench\w*|playgrounds?)\//.test(file)
}

/** For each job, a digest of its files. A package has its own, those of the packages it uses, and all shared ones. */
export async function digestsOf(
  store: ObjectStore,
  tree: string,
  stages: readonly Stage[],
  reach: Reach,
): Promise<Map<Job, string>> {
  const isNarrow = reach.size > 0 || stages.some(({inputs}) => inputs !== undefined)
  const entries = isNarrow ? await entriesIn(store, tree) : []
  const digest = (some: readonly {line: string}[] = []): string => sha256(some.map(({line}) => line).join('\0'))
  const byOwner = Map.groupBy(entries, ({path}) => ownerOf(path, reach) ?? '.')
  const owned = new Map([...byOwner].map(([folder, some]) => [folder, digest(some)]))
  // A link may lead into any other package.
  const links = entries.filter(({line, path}) => line.startsWith(SYMLINK) && !/(?:\.md|LICEN[CS]E)$/i.test(path))
  const linking = new Set(links.map(({path}) => ownerOf(path, reach)))

  return new Map(
    stages.flatMap(({name, jobs, inputs}) => {
      const named = inputs && jobs.length > 0 ? digest(entriesNamedBy(name, inputs, entries)) : undefined
      return jobs.map((job): [Job, string] => {
        const reached = job.stack?.members && reach.get(job.folder)
        const packages = reached?.isDisjointFrom(linking) ? reached : undefined
        const ofPackages =
          packages &&
          ['.', ...packages]
            .sort()
            .map((folder) => owned.get(folder))
            .join()
        return [job, named ?? ofPackages ?? tree]
      })
    }),
  )
}

/** The manifests always count, since they say what a command such as `npm test` means. */
function entriesNamedBy<T extends {path: string}>(
  stage: string,
  inputs: readonly string[],
  entries: readonly T[],
): T[] {
  const isInput = globMatcher(inputs.flatMap((glob) => [glob, `${glob.replace(/\/$/, '')}/**`]))
  if (!entries.some(({path}) => isInput(path))) {
    throw new WerkError(`werk.yaml: gate.${stage}.inputs matches no file`, {
      code: 'invalid-config',
      hint: 'Correct the globs, which start at the root of the repository. As they are, one pass would stand for ever.',
    })
  }
  const isLockfile = globMatcher(INSTALL_INPUTS)
  const isManifest = (path: string): boolean => STACKS.some(({markers}) => markers?.test(posix.basename(path)))
  return entries.filter(({path}) => isInput(path) || isManifest(path) || isLockfile(path))
}

/** The innermost package that holds a path. */
function ownerOf(path: string, packages: ReadonlyMap<string, unknown>): string | undefined {
  for (let end = path.length; end > 0; end = path.lastIndexOf('/', end - 1)) {
    if (packages.has(path.slice(0, end))) return path.slice(0, end)
  }
  return undefined
}
