// Whether andon can work here. It runs every check, calls no model, and writes nothing in the checkout.
import {accessSync, constants, existsSync} from 'node:fs'
import {dirname, join} from 'node:path'
import {loadSettings} from '../config/settings.ts'
import {asWerkError} from '../errors.ts'
import {readWorkingTree, scratchFor} from '../gate/working-tree.ts'
import {openRepo, type Repo} from '../git/repo.ts'
import {readLedger} from '../ledger/ledger.ts'
import {andonCommand} from '../ledger/line.ts'
import type {LedgerPlace} from '../ledger/place.ts'
import {ANDON_SETTINGS} from '../ledger/settings.ts'
import {globsOf, type StagePaths, stageMatcher, wiresOf} from '../ledger/stream.ts'
import {isFolder, statOf} from '../store/links.ts'
import {someOf} from '../words.ts'
import {contractName, contractsDir, findContract} from './contract/contract-file.ts'
import {openAndon} from './record/open.ts'
import {readBrief} from './topology/brief.ts'
import {detectTopology, type Topology} from './topology/topology.ts'
import {availableStrategies, proofAgent, type StrategyState} from './verify/availability.ts'
import {TreeFiles} from './verify/tree-files.ts'

interface Readiness {
  readonly verdict: 'ready' | 'ready-with-gaps' | 'not-ready'
  readonly reasons: readonly string[]
}

export interface Preflight {
  readonly ledger: string
  readonly ledgerExists: boolean
  readonly ledgerDirWritable: boolean
  readonly houseRulesPresent: boolean
  /** Where the stages come from. Null if they cannot be told. */
  readonly source: Topology['source'] | 'ledger' | null
  readonly stageLegibility: string | null
  readonly stages: readonly (StagePaths & {readonly files: number})[]
  /** `contract` is where the wire's contract is, or belongs. */
  readonly wires: readonly {readonly wire: string; readonly contract: string; readonly hasContract: boolean}[]
  readonly strategies: readonly StrategyState[]
  readonly verdicts: Readonly<Record<'propose' | 'verify' | 'loop', Readiness>>
  readonly next: string | null
}

export async function preflight(cwd: string, named: readonly string[]): Promise<Preflight> {
  const repo = openRepo(cwd)
  const {place} = openAndon(cwd)
  const settings = loadSettings(repo)
  const agent = proofAgent(settings, settings.plan.agents?.[0])
  const blockers = place.settings.problems.map((problem) => `${ANDON_SETTINGS}: ${problem}.`)
  const blocked = (error: unknown): undefined => void blockers.push(`${asWerkError(error).message}.`)

  const [stream, {strategies}] = await Promise.all([
    streamOf(repo, place, named).catch(blocked),
    availableStrategies(repo, settings, agent),
  ])
  const {source = null, legibility = null, stages = [], notes = []} = stream ?? {}
  const wires = wiresOf(stages).map(({id}) => {
    const contract = join(contractsDir(place), contractName(id))
    try {
      return {wire: id, contract, hasContract: findContract(contractsDir(place), id) !== undefined}
    } catch (error) {
      return blocked(error) ?? {wire: id, contract, hasContract: true}
    }
  })

  const ledgerDirWritable = isWritable(place.dir)
  const houseRulesPresent = statOf(join(place.root, place.settings.houseRules))?.isFile() ?? false
  const empty = stages.filter(({files}) => files === 0).map(({title}) => title)
  const bare = wires.filter(({hasContract}) => !hasContract).map(({wire}) => wire)
  const loop = readiness(
    [
      ...blockers,
      !ledgerDirWritable && `${place.dir} cannot be written.`,
      empty.length > 0 && `No file belongs to ${someOf(empty)}.`,
    ],
    [
      ...notes,
      bare.length > 0 && `Without a contract, a wire takes a tribunal of models: ${someOf(bare)}.`,
      agent === undefined && 'Without an agent it proves wires, and neither scans nor fixes.',
    ],
  )
  return {
    ...{ledger: place.dir, ledgerExists: isFolder(place.dir), ledgerDirWritable, houseRulesPresent},
    ...{source, stageLegibility: legibility, stages, wires, strategies},
    verdicts: {
      propose: readiness(
        [agent === undefined && 'No agent is installed.'],
        [!houseRulesPresent && `There are no house rules in ${place.settings.houseRules}.`],
      ),
      verify: readiness([], shortcomingsOf(strategies)),
      loop,
    },
    next: loop.verdict === 'not-ready' ? null : andonCommand('loop', ...named.flatMap((stage) => ['--stage', stage])),
  }
}

interface Stream extends Pick<Preflight, 'source' | 'stages'> {
  readonly legibility: string | undefined
  readonly notes: readonly string[]
}

async function streamOf(repo: Repo, place: LedgerPlace, named: readonly string[]): Promise<Stream> {
  using scratch = scratchFor(repo)
  const files = await TreeFiles.of(scratch.store(), await (await readWorkingTree(scratch)).stored())
  const own = named.length === 0 ? readLedger(place).stages : []
  if (place.settings.gapSource === 'befund-brief') readBrief(place)
  const {source, stages, notes} =
    own.length > 0 ? {source: 'ledger' as const, stages: own, notes: []} : await detectTopology(place, files, named)
  const counted = stages.map(({title, paths}) => ({
    title,
    paths: paths.length > 0 ? paths : globsOf({title, paths}),
    files: files.paths.filter(stageMatcher({title, paths})).length,
  }))
  return {source, legibility: stages[0]?.confidence, stages: counted, notes}
}

/** One line for each reason, with the strategies that it holds back. */
function shortcomingsOf(strategies: readonly StrategyState[]): string[] {
  return [...Map.groupBy(strategies, ({reason}) => reason)].flatMap(([reason, alike]) =>
    reason === undefined ? [] : `${alike.map(({strategy, name}) => `${name} (${strategy})`).join(', ')}: ${reason}.`,
  )
}

function readiness(blockers: readonly (string | false)[], gaps: readonly (string | false)[]): Readiness {
  const [hard = [], soft = []] = [blockers, gaps].map((list) => list.filter((each) => each !== false))
  return {
    verdict: hard.length > 0 ? 'not-ready' : soft.length > 0 ? 'ready-with-gaps' : 'ready',
    reasons: [...hard, ...soft],
  }
}

/** Asks the nearest folder that exists, since a probe would have to create the rest. */
function isWritable(folder: string): boolean {
  if (!existsSync(folder)) return isWritable(dirname(folder))
  try {
    accessSync(folder, constants.W_OK | constants.X_OK)
    return isFolder(folder)
  } catch {
    return false
  }
}
