import {existsSync, lstatSync, readFileSync, statSync} from 'node:fs'
import {delimiter, join} from 'node:path'
import {git} from '../../../git/git.ts'
import {changesBetween} from '../../../git/trees.ts'
import {languageOfFile} from '../../../mutation/languages.ts'
import {findProgram} from '../../../process/environment.ts'
import {remove} from '../../../store/files.ts'
import {someOf} from '../../../words.ts'
import type {Run} from '../proof.ts'
import type {Rig} from '../rig.ts'
import {parseScip, type ScipIndex} from './scip.ts'

const INDEX_FILE = 'index.scip'
const MOST_MEGABYTES = 512
const SHAPES_THE_INDEX = /(?:^|\/)(?:[jt]sconfig.*\.json|package\.json|go\.mod|Cargo\.toml|pyproject\.toml)$/

export type IndexSource = {readonly command: string} | {readonly file: string}

/** An index of the tree that is being proven, or why there is none. */
export interface Indexing {
  readonly index?: ScipIndex | undefined
  readonly note: string
  readonly run?: Run
}

/** An indexer that the checkout has, which is always of the right tree, or else an index that lies there. */
export function detectIndex(root: string): IndexSource | undefined {
  const hasIndexer = findProgram('scip-typescript', [join(root, 'node_modules/.bin'), process.env.PATH].join(delimiter))
  if (hasIndexer && existsSync(join(root, 'tsconfig.json'))) return {command: 'scip-typescript index --no-progress-bar'}
  if (hasIndexer && existsSync(join(root, 'package.json')))
    return {command: 'scip-typescript index --no-progress-bar --infer-tsconfig'}
  return existsSync(join(root, INDEX_FILE)) ? {file: INDEX_FILE} : undefined
}

export async function indexOf(rig: Rig): Promise<Indexing> {
  const {contract, pool} = rig.request
  const {index: typed} = contract
  if (typed === false) return {note: 'The contract asks for no index'}
  const source =
    typed === undefined
      ? detectIndex(pool.store.repo.root)
      : /^\S+\.scip$/i.test(typed)
        ? {file: typed}
        : {command: typed}
  if (source === undefined) return {note: 'There is no SCIP index or indexer'}
  return 'command' in source ? runIndexer(rig, source.command) : readUsersIndex(rig, source.file)
}

async function runIndexer(rig: Rig, command: string): Promise<Indexing> {
  const path = join(rig.slot.root, INDEX_FILE)
  // One that is committed must not be taken for the indexer's work.
  const {run, finding, ending} = await rig.run(command, {afresh: true, prepare: () => remove(path)})
  if (finding !== 'passed') return {run, note: `The indexer failed: ${ending}`}
  const index = readIndex(path)
  return {
    run,
    index,
    note: index ? `Indexed on this tree by ${index.tool}` : `The indexer left no readable ${INDEX_FILE}`,
  }
}

async function readUsersIndex(rig: Rig, file: string): Promise<Indexing> {
  const index = readIndex(join(rig.request.pool.store.repo.root, file))
  if (index === undefined) return {note: `${file} is missing, is no SCIP index, or is over ${MOST_MEGABYTES} MB`}
  const newer = await changedSince(rig, file, index)
  if (newer.length > 0) return {note: `${file} is older than the code (${someOf(newer, 3)}), so it was not used`}
  return {index, note: `Read from ${file}, by ${index.tool}, which is newer than the code`}
}

function readIndex(path: string): ScipIndex | undefined {
  const stats = statSync(path, {throwIfNoEntry: false})
  return stats?.isFile() && stats.size <= MOST_MEGABYTES * 2 ** 20 ? parseScip(readFileSync(path)) : undefined
}

/** The code that an index in the user's checkout cannot be known to describe. */
async function changedSince({request, files}: Rig, file: string, {documents}: ScipIndex): Promise<string[]> {
  const {pool, revision, usersOwn} = request
  const {root} = pool.store.repo
  const matters = (path: string): boolean =>
    documents.has(path) || languageOfFile(path) !== undefined || SHAPES_THE_INDEX.test(path)
  const changedFrom = async (tree: string): Promise<string[]> =>
    (await changesBetween(pool.store, tree, revision.tree)).map(({path}) => path).filter(matters)

  // A checkout gives every file a new time, so the age of a committed index is its commit's.
  const ask = (...args: string[]): Promise<string> => git(['--literal-pathspecs', ...args, '--', file], {cwd: root})
  const [commit, edits, isShallow] = await Promise.all([
    ask('rev-list', '--max-count=1', 'HEAD'),
    ask('status', '--porcelain', '--ignored'),
    git(['rev-parse', '--is-shallow-repository'], {cwd: root}),
  ])
  if (commit !== '' && edits === '')
    return isShallow === 'true' ? ['a shallow clone cannot tell its age'] : changedFrom(commit)

  const writtenAt = statSync(join(root, file)).mtimeMs
  // The change time, since a move or a copy keeps the other.
  const isNewer = (path: string): boolean =>
    (lstatSync(join(root, path), {throwIfNoEntry: false})?.ctimeMs ?? Number.POSITIVE_INFINITY) >= writtenAt
  const paths = new Set([...files.paths.filter(matters), ...documents.keys()])
  return [...new Set([...(await changedFrom(usersOwn.tree)), ...[...paths].filter(isNewer)])]
}
