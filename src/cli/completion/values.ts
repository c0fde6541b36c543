// What an argument or a flag may hold. The sources only read, and each is loaded when it is asked.
import {WerkError} from '../../engine/errors.ts'
import {openRepo} from '../../engine/git/repo.ts'

const PATH_LIKE = /^(?:files?|dir|paths?|glob)$/i

export interface Suggestion {
  readonly value: string
  readonly description?: string | undefined
}
export type Suggestions = readonly Suggestion[] | 'files'

/** An argument or a flag, as the manifest has it. */
interface Parameter {
  readonly name: string
  readonly helpValue?: string | readonly string[]
  readonly options?: readonly string[]
}

interface Context {
  readonly cwd: string
  /** The arguments that have been typed. */
  readonly positionals: readonly string[]
}

type Source = (context: Context) => Promise<Suggestion[]>

/** By the name of the argument or flag, so that a new command which reuses a name is completed too. */
const SOURCES: Readonly<Record<string, Source>> = {
  run: runs,
  candidate: candidates,
  agent: agents,
  reviewer: agents,
  investigator: agents,
  planner: agents,
  node: nodes,
  parent: nodes,
  before: nodes,
  after: nodes,
  'depends-on': nodes,
  'test-writer': agents,
  referee: async (context) => [...(await agents(context)), {value: 'none', description: 'The checks decide alone'}],
  job: jobs,
  beat: beats,
  gap: (context) => ledger(context, ['gaps']),
  wire: (context) => ledger(context, ['wires']),
  target: (context) => ledger(context, ['gaps', 'wires']),
  base: refs,
  commit: refs,
}

export async function valuesOf({name, helpValue, options}: Parameter, context: Context): Promise<Suggestions> {
  if (options !== undefined) return options.map((value) => ({value}))
  if (PATH_LIKE.test(name) || PATH_LIKE.test(String(helpValue))) return 'files'
  try {
    return (await SOURCES[name]?.(context)) ?? []
  } catch (error) {
    if (error instanceof WerkError) return [] // No repository, or a broken file. The command itself will say so.
    throw error
  }
}

async function runs({cwd}: Context): Promise<Suggestion[]> {
  const {repoOfRuns} = await import('../../engine/plan/record/runs.ts')
  const {listAllRuns} = await import('../../engine/waves/view/view.ts')
  return (await listAllRuns(repoOfRuns(cwd))).flatMap((run) =>
    run.state === 'unreadable' ? [] : {value: run.runId, description: `${run.state}: ${run.statement}`},
  )
}

async function candidates({cwd, positionals}: Context): Promise<Suggestion[]> {
  const {repoOfRuns} = await import('../../engine/plan/record/runs.ts')
  const {statusOf} = await import('../../engine/plan/view/list.ts')
  const view = await statusOf(repoOfRuns(cwd), positionals[0])
  return view.candidates.map(({id, outcome}) => ({value: id, description: id === view.winner ? 'winner' : outcome}))
}

async function agents({cwd}: Context): Promise<Suggestion[]> {
  const {CLIS} = await import('../../engine/agents/built-in.ts')
  const {loadSettings, SETTINGS_FILE} = await import('../../engine/config/settings.ts')
  const {findRepo} = await import('../../engine/git/repo.ts')
  const repo = findRepo(cwd)
  const own = Object.keys(repo === undefined ? {} : loadSettings(repo).agents).filter((name) => !(name in CLIS))
  return [
    ...Object.entries(CLIS).map(([value, {title}]) => ({value, description: title})),
    ...own.map((value) => ({value, description: `From ${SETTINGS_FILE}`})),
  ]
}

async function nodes({cwd}: Context): Promise<Suggestion[]> {
  const {readTreeIfAny} = await import('../../engine/roadmap/tree/read.ts')
  const {titleOf} = await import('../../engine/roadmap/tree/node.ts')
  return readTreeIfAny(openRepo(cwd)).nodes.map((node) => ({
    value: node.id,
    description: `${node.status}: ${titleOf(node)}`,
  }))
}

async function jobs({cwd}: Context): Promise<Suggestion[]> {
  const {listJobs} = await import('../../engine/jobs/jobs.ts')
  return listJobs(cwd).map(({id, state, command}) => ({value: id, description: `${state}: ${command}`}))
}

async function beats({cwd}: Context): Promise<Suggestion[]> {
  const {taktStatus} = await import('../../engine/takt/status.ts')
  return taktStatus(cwd).beats.map(({id, state}) => ({value: id, description: state}))
}

async function ledger({cwd}: Context, kinds: readonly ('gaps' | 'wires')[]): Promise<Suggestion[]> {
  const {openAndon} = await import('../../engine/andon/record/open.ts')
  const {readBoard} = await import('../../engine/andon/board/board.ts')
  const board = await readBoard(openAndon(cwd))
  const found = {
    gaps: board.openGaps.map(({slug, title}) => ({value: slug, description: title})),
    // The spelling that needs no quotes.
    wires: board.wires.map(({wire, status}) => ({value: wire.replace('->', '--'), description: status})),
  }
  return kinds.flatMap((kind) => found[kind])
}

async function refs({cwd}: Context): Promise<Suggestion[]> {
  const {git} = await import('../../engine/git/git.ts')
  const args = ['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads', 'refs/remotes', 'refs/tags']
  return ['HEAD', ...(await git(args, {cwd: openRepo(cwd).root})).split('\n')].map((value) => ({value}))
}
