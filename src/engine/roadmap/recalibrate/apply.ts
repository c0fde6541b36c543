// A recalibration as it is recorded, and how it reaches the tree.
import {join} from 'node:path'
import * as z from 'zod'
import {EXIT, WerkError} from '../../errors.ts'
import type {Repo} from '../../git/repo.ts'
import {readText} from '../../store/files.ts'
import {tryJson} from '../../values.ts'
import {clip} from '../../words.ts'
import {activityOf, isInFlight} from '../next/activity.ts'
import {triggerOf} from '../next/standing.ts'
import {learn, link, refused, startAfresh} from '../tree/edits.ts'
import {digestOf, isClosed, LONGEST_PROSE, type Node} from '../tree/node.ts'
import {readRecord, recordIds, recordPath} from '../tree/records.ts'
import type {Tree} from '../tree/tree.ts'
import {requireRevisions} from '../tree/write.ts'
import {applyChanges, describeChange, diffSchema, revisionsFor, type Terms} from './diff.ts'

const recordSchema = diffSchema.extend({
  version: z.literal(1),
  id: z.string(),
  root: z.string(),
  /** The node that it was asked about. */
  node: z.string(),
  planner: z.string(),
  /** A digest of the question, unless the diff was only to be shown. */
  asked: z.string().optional(),
  /** Those of the nodes that its changes touch, when the planner was asked. */
  revisions: z.record(z.string(), z.int()),
  /** Of the same nodes. An edit to the file changes no revision. */
  digests: z.record(z.string(), z.string()),
})
export type Recalibration = z.output<typeof recordSchema>

export function readRecalibration(repo: Repo, id: string): Recalibration {
  return readRecord(repo, 'recalibration', id, recordSchema)
}

export function latestRecalibration(repo: Repo): Recalibration | undefined {
  const [id] = recordIds(repo, 'recalibration')
  const text = id && readText(join(repo.root, recordPath('recalibration', id)))
  return text ? recordSchema.safeParse(tryJson(text)).data : undefined
}

/** A step whose run has begun is in flight even while no process is on it: its candidates were built to its criteria. */
export function inFlightTest(repo: Repo, tree: Tree): Terms['isInFlight'] {
  const activity = activityOf(repo, tree)
  const hasFailed = ({id, stop}: Node): boolean => stop?.kind === 'failed' && !activity.rescued.has(id)
  return (node) => isInFlight(node, activity) || (node.run !== undefined && !hasFailed(node))
}

export function applyRecalibration(repo: Repo, tree: Tree, record: Recalibration, isApproved: boolean): void {
  const {id, summary, changes, learnings, options} = record
  const [root, node] = [tree.get(record.root), tree.get(record.node)]
  const ref = recordPath('recalibration', id)
  if (root.links.some((each) => each.ref === ref))
    throw refused(`Recalibration ${id} is applied already`, 'There is nothing to do.')
  requireRevisions(tree, record.revisions)
  const edited = Object.keys(record.digests).find((each) => digestOf(tree.get(each)) !== record.digests[each])
  if (edited !== undefined)
    throw outdated(`${edited} was edited after the planner read it`, 'To ask again, run: werk roadmap recalibrate')
  if (isClosed(root)) throw outdated(`${root.id} is ${root.status}`, 'To see what is open, run: werk roadmap board')
  settleTrigger(node)
  applyChanges(tree, changes, {root: root.id, isApproved, isInFlight: inFlightTest(repo, tree)})
  for (const learning of learnings) learn(root, learning)
  link(root, {kind: 'recalibration', ref, label: clip(summary, 200)})
  if (node.stop === undefined || options.length === 0) return

  const labels = options.map(({label, changes}) =>
    clip([label, ...changes.map(describeChange)].join('\n'), LONGEST_PROSE),
  )
  // What the options do to nodes that this write leaves alone. A change to the stopped node itself ends its stop.
  const touched = revisionsFor(tree, changes)
  const rest = Object.entries(
    revisionsFor(
      tree,
      options.flatMap((each) => each.changes),
    ),
  )
  const revisions = Object.fromEntries(rest.filter(([each]) => each !== node.id && !Object.hasOwn(touched, each)))
  node.stop = {...node.stop, offers: {recalibration: id, labels, revisions}}
}

function outdated(message: string, advice: string): WerkError {
  return new WerkError(message, {code: 'stale', hint: `Nothing was changed. ${advice}`, exit: EXIT.refused})
}

/** So that it fires once. */
export function settleTrigger(node: Node): void {
  const trigger = triggerOf(node)
  if (trigger !== undefined) node.recalibratedFor.push(trigger)
}

/** Makes the changes of one option of a stop, and lets the node go on. */
export function takeOffer(repo: Repo, tree: Tree, node: Node, number: number): void {
  const offers = node.stop?.offers
  const record = offers && readRecalibration(repo, offers.recalibration)
  const option = record?.options[number - 1]
  if (offers === undefined || option === undefined)
    throw refused(`${node.id} has no such option`, `To see its options, run: werk roadmap show ${node.id}`)
  requireRevisions(tree, offers.revisions)
  startAfresh(node)
  learn(node, `It was blocked, and a person chose: ${clip(option.label, 2000)}`)
  applyChanges(tree, option.changes, {
    root: tree.rootOf(node).id,
    isApproved: true,
    isInFlight: inFlightTest(repo, tree),
  })
  // A step that is added to get another past its stop has to come first.
  const added = option.changes.flatMap((change) => (change.op === 'add' ? [tree.get(change.step.id)] : []))
  const isAhead = (step: Node): boolean => step.parent === node.parent && step.dependsOn.length === 0
  node.dependsOn.push(...added.filter(isAhead).map(({id}) => id))
}
