// What proposing and the loop work with, and how they look at the checkout.
import type {Agent} from '../agents/agent.ts'
import type {Budget} from '../agents/budget.ts'
import {gateCommands} from '../checks/project-commands.ts'
import {WerkError} from '../errors.ts'
import type {Repo} from '../git/repo.ts'
import {type Snapshot, snapshot} from '../git/snapshot.ts'
import type {Gap} from '../ledger/docs.ts'
import {type Ledger, readLedger} from '../ledger/ledger.ts'
import {type Line, lineOf} from '../ledger/line.ts'
import type {LedgerPlace} from '../ledger/place.ts'
import {ANDON_SETTINGS} from '../ledger/settings.ts'
import {findStage, globsOf, type Wire, wireOfGap} from '../ledger/stream.ts'
import {wireId} from '../ledger/terms.ts'
import type {Pool} from '../slots/pool.ts'
import {changedClaims} from './board/claims.ts'
import {staleWires} from './board/staleness.ts'
import {type Contract, parseContract} from './contract/contract.ts'
import {contractsDir, findContract, impliedContract} from './contract/contract-file.ts'
import {TreeContent} from './record/content.ts'
import type {LedgerWriter} from './record/record.ts'
import type {ProofRequest} from './verify/proof.ts'

export interface Site {
  readonly repo: Repo
  readonly place: LedgerPlace
  readonly writer: LedgerWriter
  readonly pool: Pool
  /** Who scans, proposes and sits on a tribunal. */
  readonly agent: Agent | undefined
  readonly budget: Budget
  readonly logs: string
  readonly signal: AbortSignal
  readonly onProgress: (line: string) => void
}

/** The ledger and the checkout at one moment. */
export interface Survey {
  readonly ledger: Ledger
  readonly line: Line
  readonly revision: Snapshot
  readonly content: TreeContent
  readonly stale: ReadonlySet<string>
}

export async function survey({place, pool}: Site): Promise<Survey> {
  const revision = await snapshot(pool.store)
  const content = await TreeContent.of(pool.store, revision.tree, place.settings)
  const ledger = readLedger(place)
  const line = lineOf(ledger)
  return {ledger, line, revision, content, stale: staleWires(ledger, line, content).union(changedClaims(ledger, line))}
}

/** The hook can go on with the strictest reading of a setting. Work that spends money should not. */
export function checkSettings({settings}: LedgerPlace): void {
  const [problem] = settings.problems
  if (problem === undefined) return
  throw new WerkError(`${ANDON_SETTINGS}: ${problem}`, {
    code: 'invalid-config',
    hint: 'Correct it, or remove that line.',
  })
}

/** A lone stage has no handoff, so its fixes are proven on a wire from itself to itself. */
export function wireToProve({stages, dir}: Ledger, gap: Gap): Wire {
  const stage = findStage(stages, gap.stage ?? '')
  const lone = stage && stages.length === 1 ? {id: wireId(stage.title, stage.title), from: stage, to: stage} : undefined
  const wire = stage && (wireOfGap(stages, gap) ?? lone)
  if (wire !== undefined) return wire
  throw new WerkError(`The gap ${gap.slug} is in no stage of the stream`, {
    code: 'invalid-doc',
    hint: `In ${dir}/gaps/${gap.slug}.md, set "stage" to one of: ${stages.map(({title}) => title).join(', ')}`,
  })
}

/** Without a file, a handoff is held to what any handoff promises, and a lone stage to the project's own checks. */
export function contractOf({place, repo, pool}: Site, {content}: Survey, {id, from, to}: Wire): Contract {
  const written = findContract(contractsDir(place), id)
  if (written !== undefined || from !== to) return written ?? impliedContract(id)
  const checks = gateCommands({root: repo.root, files: content.filesOf(from)}, pool.settings)
  const criteria = checks.length > 0 ? [] : [`\`${from.title}\` does what its types, tests and documents say`]
  return parseContract(JSON.stringify({checks, criteria}), id)
}

/** To prove a wire on the checkout, or to ask a role about it. */
export function requestFor(site: Site, seen: Survey, wire: Wire): ProofRequest {
  const {pool, agent, budget, logs, signal, onProgress} = site
  return {
    ...{wire: wire.id, contract: contractOf(site, seen, wire), pool, agent, budget, logs, signal},
    stages: Object.fromEntries(seen.ledger.stages.map((stage) => [stage.title, globsOf(stage)])),
    revision: seen.revision,
    usersOwn: seen.revision,
    onProgress: (line) => onProgress(`  ${line}`),
  }
}

export function describeContract({description, checks, criteria, edges, ...measured}: Contract): string {
  const {numeric, property, mutation, autonomy, claim} = measured
  const others = Object.entries({numeric, property, mutation, autonomy, claim}).filter(([, value]) => value)
  return [
    ...(description === undefined ? [] : [description]),
    ...edges.map(({text}) => `edge: ${text}`),
    ...checks.map(({criterion, run}) => (criterion === run ? `check: ${run}` : `check: ${criterion} (${run})`)),
    ...criteria.map((criterion) => `criterion: ${criterion}`),
    ...others.map(([key, value]) => `${key}: ${JSON.stringify(value)}`),
  ].join('\n')
}
