import {join, relative, resolve} from 'node:path'
import {Budget, NOTHING_SPENT, type Spent} from '../../agents/budget.ts'
import {loadSettings} from '../../config/settings.ts'
import {WerkError} from '../../errors.ts'
import {temporaryStore} from '../../git/object-store.ts'
import {openRepo, werkDir} from '../../git/repo.ts'
import {snapshot} from '../../git/snapshot.ts'
import type {Stage} from '../../ledger/docs.ts'
import {readLedger} from '../../ledger/ledger.ts'
import {lineOf} from '../../ledger/line.ts'
import type {LedgerPlace} from '../../ledger/place.ts'
import {findWire, globsOf, type StagePaths, type Wire, wiresOf} from '../../ledger/stream.ts'
import {normalizeWire, wireId} from '../../ledger/terms.ts'
import {openPool} from '../../slots/pool.ts'
import {remove} from '../../store/files.ts'
import {isFolder} from '../../store/links.ts'
import {waitForLock} from '../../store/lock.ts'
import {didYouMean} from '../../suggest.ts'
import {someOf} from '../../words.ts'
import type {Contract} from '../contract/contract.ts'
import {contractName, contractsDir, findContract, readContract, wiresWithContracts} from '../contract/contract-file.ts'
import {TreeContent} from '../record/content.ts'
import {openAndon} from '../record/open.ts'
import {LedgerWriter, slugOf} from '../record/record.ts'
import {forgetAnswers} from './answers.ts'
import {proofAgent} from './availability.ts'
import {evidenceOf} from './describe.ts'
import type {Proof, ProofRequest} from './proof.ts'
import {proveWire} from './prove.ts'

// Six roles, each of which may be sent back once. No dispatch runs for more than a quarter of an hour.
const LIMITS = {dispatches: 12, usd: 5, minutes: 180}

export interface VerifyRequest extends Pick<ProofRequest, 'signal' | 'onProgress'> {
  readonly cwd: string
  readonly wire: string
  /** A file to use in place of the wire's own contract. */
  readonly contract?: string | undefined
  readonly agent?: string | undefined
  readonly budgetUsd?: number | undefined
  readonly record: boolean
}

export interface Verified extends Proof {
  readonly spent: Pick<Spent, 'dispatches' | 'usd'>
  /** The evidence document that was written. */
  readonly recorded: string | null
  /** A Tier 1 contradiction in the ledger that still stands. */
  readonly hold: string | null
  readonly hasLedger: boolean
}

/** Proves a wire on the working tree, uncommitted and untracked work included. */
export async function verifyCheckout(request: VerifyRequest): Promise<Verified> {
  const {cwd, signal, onProgress} = request
  const repo = openRepo(cwd)
  const {place} = openAndon(cwd)
  const hasLedger = isFolder(place.dir)
  if (request.record && !hasLedger) {
    const hint = 'Leave out --record, or start a ledger with: werk andon loop'
    throw new WerkError('There is no ledger to record the evidence in', {code: 'no-ledger', hint})
  }
  const stages = hasLedger ? readLedger(place).stages : []
  const wire = wireNamed(request.wire, stages, place)
  const contract = contractFor(wire.id, place, request)
  const settings = loadSettings(repo)
  const agent = proofAgent(settings, request.agent)
  const budget = new Budget({...LIMITS, usd: request.budgetUsd ?? LIMITS.usd}, NOTHING_SPENT)

  const logs = join(werkDir(repo), 'verify', slugOf(wire.id))
  using _logsAreOurs = await waitForLock(`${logs}.lock`, signal)
  remove(logs)
  using store = temporaryStore(repo)
  const [revision, pool] = await Promise.all([snapshot(store), openPool(store, settings)])
  const proof = await proveWire({
    ...{wire: wire.id, contract, pool, revision, usersOwn: revision, agent, budget, logs, signal, onProgress},
    stages: Object.fromEntries([...stages, wire.from, wire.to].map((stage) => [stage.title, globsOf(stage)])),
  })

  // An outage says nothing about the wire, and must not replace what is known of it.
  const isRecorded = request.record && proof.setback === undefined
  const content = isRecorded ? await TreeContent.of(store, revision.tree, place.settings) : undefined
  const slug =
    content && new LedgerWriter(repo, place).addEvidence(evidenceOf(proof, content.fingerprint(wire.from, wire.to)))
  if (proof.setback === undefined) forgetAnswers(repo, [wire.id])
  const {dispatches, usd} = budget.spent
  return {
    ...proof,
    spent: {dispatches, usd},
    recorded: slug === undefined ? null : join(place.dir, 'evidence', `${slug}.md`),
    hold: (hasLedger ? lineOf(readLedger(place)).wires.get(wire.id)?.hold?.slug : undefined) ?? null,
    hasLedger,
  }
}

/** Without a ledger, a stage is the folders and files of its name. */
function wireNamed(typed: string, stages: readonly Stage[], place: LedgerPlace): Wire<StagePaths> {
  const name = normalizeWire(typed.includes('->') ? typed : typed.replace('--', '->'))
  const [from, to, ...rest] = name.split('->').map((title) => ({title, paths: []}))
  const byName =
    from?.title && to?.title && rest.length === 0 ? {id: wireId(from.title, to.title), from, to} : undefined
  const wire = stages.length > 0 ? findWire(stages, name) : byName
  if (wire !== undefined) return wire

  const known = stages.length > 0 ? wiresOf(stages).map(({id}) => id) : wiresWithContracts(contractsDir(place))
  const guess = didYouMean(name, known)
  // A shell reads `a->b` as the word `a-` and a redirection to the file `b`.
  const hint = typed.endsWith('-')
    ? `Put the wire in quotes, as in '${typed}>next', or write ${typed}-next. Your shell has taken the ">" and made a file.`
    : guess
      ? `Did you mean: '${guess}'`
      : `Name two stages, as in 'enrich->score'.${known.length > 0 ? ` The wires here are ${someOf(known, 10)}.` : ''}`
  throw new WerkError(`There is no wire "${typed}"`, {code: 'no-such-wire', hint})
}

function contractFor(wire: string, place: LedgerPlace, {cwd, contract: typed}: VerifyRequest): Contract {
  const folder = contractsDir(place)
  const contract = typed === undefined ? findContract(folder, wire) : readContract(resolve(cwd, typed), wire)
  if (contract !== undefined) return contract
  if (typed !== undefined)
    throw new WerkError(`There is no file ${typed}`, {code: 'no-contract', hint: 'Check the path.'})

  const guess = didYouMean(wire, wiresWithContracts(folder))
  const [from, to] = wire.split('->')
  const hint = [
    ...(guess === undefined ? [] : [`Did you mean: '${guess}'`]),
    `Write ${relative(cwd, join(folder, contractName(wire)))}, with any of these. The first two need no model.`,
    `  edges: [${to} imports ${from}]`,
    '  checks: [npm test]',
    `  criteria: [Every record that reaches ${to} has an id]`,
  ]
  throw new WerkError(`${wire} has no contract`, {code: 'no-contract', hint: hint.join('\n')})
}
