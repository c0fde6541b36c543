import {fenced, fillBrief} from '../../agents/brief.ts'
import {Budget, NOTHING_SPENT} from '../../agents/budget.ts'
import type {Role} from '../../agents/role.ts'
import {requirePortable} from '../../checks/portable.ts'
import {loadSettings} from '../../config/settings.ts'
import {WerkError} from '../../errors.ts'
import type {Repo} from '../../git/repo.ts'
import {waitForLock} from '../../store/lock.ts'
import {clip} from '../../words.ts'
import {triggerOf} from '../next/standing.ts'
import {proposerOf} from '../propose/cast.ts'
import {openDesk} from '../propose/desk.ts'
import {link, refused, requireOpen} from '../tree/edits.ts'
import {checksOf, digestOf, isClosed, type Node} from '../tree/node.ts'
import {lockOf} from '../tree/place.ts'
import {readTree} from '../tree/read.ts'
import {newRecordId, recordPath, saveRecord} from '../tree/records.ts'
import {Tree} from '../tree/tree.ts'
import {refuseAgents, requireRevisions, requireSound, withoutEmpties, writeTree} from '../tree/write.ts'
import {
  applyRecalibration,
  inFlightTest,
  latestRecalibration,
  type Recalibration,
  readRecalibration,
  settleTrigger,
} from './apply.ts'
import {applyChanges, type Change, type Diff, diffSchema, revisionsFor} from './diff.ts'
import template from './planner.md' with {type: 'text'}

const LIMITS = {dispatches: 2, usd: 3, minutes: 20}

export interface RecalibrateRequest {
  /** Defaults to the node for which one is due, or else the first open root. */
  readonly node?: string | undefined
  readonly planner?: string | undefined
  /** `shown` changes nothing. `unattended` holds new steps and commands for approval. */
  readonly mode: 'shown' | 'unattended' | 'approved'
  /** The revision at which `node` was seen to need it. Someone else may have seen to it since. */
  readonly revision?: number
  /** That of a `run`. Without one, `usd` and `minutes` make it. */
  readonly budget?: Budget
  readonly usd?: number | undefined
  readonly minutes?: number | undefined
  readonly signal: AbortSignal
  readonly onProgress: (line: string) => void
}

export interface Recalibrated extends Recalibration {
  readonly applied: boolean
  readonly record: string
  readonly awaitingApproval: readonly string[]
}

/** Has the planner read a plan against what has happened, records its diff, and applies that. */
export async function recalibrate(repo: Repo, request: RecalibrateRequest): Promise<Recalibrated> {
  refuseAgents()
  using _alone = await waitForLock(lockOf(repo, 'recalibrate'), request.signal)
  const tree = readTree(repo)
  const node = subjectOf(tree, request.node)
  if (request.revision !== undefined) requireRevisions(tree, {[node.id]: request.revision})
  const root = tree.rootOf(node)
  requireOpen(root)
  const settings = loadSettings(repo)
  const planner = proposerOf(settings, request.planner)
  const {usd = LIMITS.usd, minutes = LIMITS.minutes} = request
  const {budget = new Budget({...LIMITS, usd, minutes}, NOTHING_SPENT)} = request
  const brief = briefFor(repo, tree, node)
  // The brief holds every revision, so a record of the same question is one that a kill kept from being applied.
  const asked = request.mode === 'shown' ? undefined : digestOf([planner.name, request.mode, brief])
  const unapplied = asked && latestRecalibration(repo)
  if (unapplied && unapplied.asked === asked) return applied(repo, unapplied, request.mode === 'approved')
  const id = newRecordId()
  using desk = await openDesk(repo, settings, {...request, id, budget, agents: [planner]})
  const diff = await desk.ask(planner, plannerRole(repo, tree, root, request.mode !== 'unattended'), brief)

  const revisions = revisionsFor(tree, diff.changes)
  const record: Recalibration = {
    version: 1,
    id,
    root: root.id,
    node: node.id,
    planner: planner.name,
    asked,
    revisions,
    digests: Object.fromEntries(Object.keys(revisions).map((each) => [each, digestOf(tree.get(each))])),
    ...diff,
  }
  saveRecord(repo, 'recalibration', record)
  desk.forget()
  if (request.mode !== 'shown') return applied(repo, record, request.mode === 'approved')
  return {...record, applied: false, record: recordPath('recalibration', id), awaitingApproval: []}
}

/** Applies a diff that a person has read. */
export function applyRecorded(repo: Repo, id: string): Promise<Recalibrated> {
  return applied(repo, readRecalibration(repo, id), true)
}

/** Does without the recalibration that is due, and says so on the root. */
export async function skipRecalibration(
  repo: Repo,
  id: string | undefined,
  by: 'person' | 'run',
  why: string,
): Promise<Node> {
  readTree(repo)
  const {result} = await writeTree(repo, {by, action: 'skip recalibration'}, (tree) => {
    const node = subjectOf(tree, id)
    if (triggerOf(node) === undefined)
      throw refused(`No recalibration is due for ${node.id}`, 'To see what is, run: werk roadmap next')
    link(tree.rootOf(node), {kind: 'recalibration', ref: `none for ${node.id}@${node.revision}`, label: clip(why, 500)})
    settleTrigger(node)
    return node
  })
  return result
}

async function applied(repo: Repo, record: Recalibration, isApproved: boolean): Promise<Recalibrated> {
  const {tree} = await writeTree(repo, {by: isApproved ? 'person' : 'planner', action: 'recalibrate'}, (now) =>
    applyRecalibration(repo, now, record, isApproved),
  )
  const waiting = tree
    .below(tree.get(record.root))
    .filter((each) => each.status === 'proposed' || each.proposedCriteria)
  return {
    ...record,
    applied: true,
    record: recordPath('recalibration', record.id),
    awaitingApproval: waiting.map(({id}) => id),
  }
}

function subjectOf(tree: Tree, id: string | undefined): Node {
  if (id !== undefined) return tree.get(id)
  const open = tree.roots.filter((root) => !isClosed(root))
  const node = open.flatMap((root) => tree.below(root)).find(triggerOf) ?? open[0]
  if (node !== undefined) return node
  throw refused('Every plan of the roadmap is closed', 'To make another, run: werk roadmap propose "your idea"')
}

/** A diff that could not be applied is an answer in the wrong shape, so that the planner hears why. */
function plannerRole(repo: Repo, tree: Tree, root: Node, isApproved: boolean): Role<Diff> {
  const terms = {root: root.id, isApproved: true, isInFlight: inFlightTest(repo, tree)}
  const tryOut = (changes: readonly Change[], chosen: readonly Change[] = []): void => {
    const copy = new Tree(structuredClone([...tree.nodes]))
    applyChanges(copy, changes, {...terms, isApproved})
    applyChanges(copy, chosen, terms)
    requireSound(copy)
    requirePortable(
      repo,
      [...changes, ...chosen].flatMap((each) => checksOf(each.op === 'add' ? each.step : {criteria: [], ...each})),
    )
  }
  const answer = diffSchema.superRefine(({changes, options}, context) => {
    if (context.issues.length > 0) return
    try {
      tryOut(changes)
      for (const option of options) tryOut(changes, option.changes)
    } catch (error) {
      if (!(error instanceof WerkError)) throw error
      context.addIssue({code: 'custom', path: ['changes'], message: error.message})
    }
  })
  return {name: 'planner', access: 'read', answer}
}

function briefFor(repo: Repo, tree: Tree, node: Node): string {
  const isInFlight = inFlightTest(repo, tree)
  const nodes = tree
    .below(tree.rootOf(node))
    .map((each) => withoutEmpties({...each, links: [], recalibratedFor: [], inFlight: isInFlight(each) || undefined}))
  const happened = node.stop
    ? `${node.id} is blocked: ${node.stop.reason}`
    : `${node.id} has closed: ${node.outcome ?? node.status}`
  return fillBrief(template, {
    occasion: fenced(node.stop || isClosed(node) ? happened : `A person asks for a look at ${node.id}.`),
    tree: fenced(nodes.map((each) => JSON.stringify(each)).join('\n'), 'json'),
  })
}
