// What a person does to the tree.

import {requirePortable} from '../checks/portable.ts'
import {badUsage} from '../errors.ts'
import type {Repo} from '../git/repo.ts'
import {globProblem} from '../globs.ts'
import {namesRoadmap, ROADMAP_IS_OFF_LIMITS, writesRoadmap} from '../plan/rules/roadmap.ts'
import {answerQuestion} from './accept.ts'
import {takeOffer} from './recalibrate/apply.ts'
import {block, close, freeId, learn, link, openAbove, refused, requireOpen, startAfresh} from './tree/edits.ts'
import type {NodeChange} from './tree/history.ts'
import {type Criterion, ID, ID_RULE, isClosed, type Link, type Node, newNode, termsOf} from './tree/node.ts'
import {readTree} from './tree/read.ts'
import type {Tree} from './tree/tree.ts'
import {requireRevisions, writeTree} from './tree/write.ts'

type Fields = Partial<
  Pick<Node, 'title' | 'goal' | 'kind' | 'exit' | 'estimate' | 'scope' | 'protect' | 'changesTests' | 'dependsOn'>
>

export interface Update {
  readonly action: Action
  readonly node: string
  readonly text?: string | undefined
  /** The revision of the node that the person has read. */
  readonly revision?: number | undefined
  readonly fields?: Fields
  /** These replace the criteria that have a check, and `criteria` those that have none. */
  readonly checks?: readonly string[] | undefined
  readonly criteria?: readonly string[] | undefined
  readonly id?: string | undefined
  readonly parent?: string | undefined
  readonly before?: string | undefined
  readonly after?: string | undefined
  readonly question?: number | undefined
  readonly linkKind?: Link['kind'] | undefined
}

export interface Updated {
  readonly node: Node
  readonly changes: readonly NodeChange[]
}

type Handler = (tree: Tree, node: Node, update: Update, repo: Repo) => unknown

const HANDLERS = {
  add,
  edit,
  move,
  close: (tree, node, update) =>
    close(tree, node, {status: 'done', by: 'person', outcome: textOf(update, 'what came of it')}),
  drop: (tree, node, {text}) => close(tree, node, {status: 'dropped', by: 'person', outcome: text || undefined}),
  reopen,
  answer,
  learn: (_, node, update) => learn(node, textOf(update, 'what was learned')),
  link: (_, node, update) => link(node, {kind: update.linkKind ?? 'document', ref: textOf(update, 'a path or URL')}),
  block: (_, node, update) => {
    requireApproved(node)
    if (node.status === 'blocked') throw refused(`${node.id} is blocked already`, 'To see why, run: werk roadmap board')
    startAfresh(node)
    block(node, {kind: 'failed', reason: textOf(update, 'what it waits for')})
  },
  retry,
  build: (tree, node, update) => {
    if (node.level !== 'step') throw refused(`${node.id} is a ${node.level}, and only a step is built`, 'Name a step.')
    retry(tree, node, update)
    node.mustBuild = true
  },
  choose: (tree, node, update, repo) => takeOffer(repo, tree, node, Number(textOf(update, 'the number of the option'))),
  approve: (_, node) => {
    requireProposed(node)
    Object.assign(node, {criteria: node.proposedCriteria ?? node.criteria, proposedCriteria: undefined})
    startAfresh(node)
  },
  reject: (tree, node, {text}) => {
    requireProposed(node)
    node.proposedCriteria = undefined
    if (node.status === 'proposed') close(tree, node, {status: 'dropped', by: 'person', outcome: text || 'Turned down'})
  },
} satisfies Record<string, Handler>

export type Action = keyof typeof HANDLERS
export const ACTIONS = Object.keys(HANDLERS) as Action[]

export async function updateTree(repo: Repo, update: Update): Promise<Updated> {
  const {action, revision} = update
  requireUsable(repo, update)
  readTree(repo)
  const {result, changes} = await writeTree(repo, {by: 'person', action}, (tree) => {
    const node = tree.get(update.node)
    if (revision !== undefined) requireRevisions(tree, {[node.id]: revision})
    if (action === 'add') return add(tree, node, update)
    const handler: Handler = HANDLERS[action]
    handler(tree, node, update, repo)
    return node
  })
  return {node: result, changes}
}

function add(tree: Tree, parent: Node, update: Update): Node {
  if (parent.level === 'step')
    throw refused(`${parent.id} is a step, and holds nothing`, `Add to its phase, ${parent.parent}.`)
  const level = parent.level === 'root' ? 'phase' : 'step'
  const {id = freeId(tree, level === 'phase' ? 'p' : 's')} = update
  if (!ID.test(id)) throw badUsage(`"${id}" cannot be an id`, `Choose another: ${ID_RULE}.`)
  const node = {
    ...newNode({id, level, parent: parent.id, goal: '-'}),
    goal: update.fields?.goal ?? textOf(update, 'its goal'),
  }
  setTerms(tree, node, update)
  if (node.kind !== 'execute' && node.criteria.length === 0)
    node.criteria = [{criterion: 'A person has given the answer'}]
  if (level === 'step' && node.criteria.length === 0)
    throw badUsage('A step needs criteria', 'Give --check or --criterion.')
  if (level === 'phase' && node.exit === undefined) throw badUsage('A phase needs an exit', 'Give --exit.')
  tree.place([node], siblingFor(tree, node, update))
  const siblings = tree.childrenOf(parent)
  const previous = siblings[siblings.indexOf(node) - 1]
  if (level === 'phase' && previous && update.fields?.dependsOn === undefined) node.dependsOn = [previous.id]
  openAbove(tree, node)
  return node
}

function edit(tree: Tree, node: Node, update: Update): void {
  requireOpen(node)
  const before = termsOf(node)
  setTerms(tree, node, update.text ? {...update, fields: {...update.fields, goal: update.text}} : update)
  // A run or a stop was about the old terms.
  if (termsOf(node) !== before && node.status !== 'proposed') startAfresh(node)
}

function setTerms(tree: Tree, node: Node, {fields = {}, checks, criteria}: Update): void {
  for (const [key, value] of Object.entries(fields)) {
    if (value !== undefined)
      Object.assign(node, {[key]: Array.isArray(value) ? value.filter(Boolean) : value || undefined})
  }
  node.dependsOn = node.dependsOn.map((id) => tree.get(id).id)
  if (checks === undefined && criteria === undefined) return
  node.proposedCriteria = undefined
  const measured = checks
    ?.filter(Boolean)
    .map(
      (check): Criterion => node.criteria.find((each) => each.check === check) ?? {criterion: `${check} passes`, check},
    )
  const judged = criteria?.filter(Boolean).map((criterion) => ({criterion}))
  node.criteria = [
    ...(measured ?? node.criteria.filter(({check}) => check !== undefined)),
    ...(judged ?? node.criteria.filter(({check}) => check === undefined)),
  ]
}

function move(tree: Tree, node: Node, update: Update): void {
  const {parent, before = update.after} = update
  if (parent === undefined && before === undefined)
    throw badUsage('It is not said where to', 'Give --before, --after or --parent.')
  node.parent = parent === undefined ? tree.get(before ?? '').parent : tree.get(parent).id
  tree.place([node], siblingFor(tree, node, update))
  if (!isClosed(node) && node.level === 'step' && tree.find(node.parent)?.level === 'phase') openAbove(tree, node)
}

/** The node before which it is to stand. */
function siblingFor(tree: Tree, node: Node, {before, after}: Update): Node | undefined {
  const named = before ?? after
  if (named === undefined) return undefined
  const sibling = tree.get(named)
  const siblings = tree.nodes.filter((each) => each !== node && tree.find(each.parent) === tree.find(node.parent))
  if (!siblings.includes(sibling))
    throw badUsage(`${node.id} cannot stand beside ${sibling.id}`, 'Name another node with the same parent.')
  return before === undefined ? siblings[siblings.indexOf(sibling) + 1] : sibling
}

function reopen(tree: Tree, node: Node, update: Update): void {
  if (node.status === 'blocked') retry(tree, node, update)
  else if (isClosed(node)) {
    if (update.text) learn(node, update.text)
    startAfresh(node)
    node.recalibratedFor = node.recalibratedFor.filter((each) => each !== 'closed')
  } else if (!tree.lineOf(node).some(isClosed))
    throw refused(`${node.id} is open`, 'To see how it stands, run: werk roadmap board')
  openAbove(tree, node)
}

/** The next builders are told why the last ones failed. */
function retry(_: Tree, node: Node, {text}: Update): void {
  requireApproved(node)
  if (node.stop?.kind === 'failed')
    learn(node, `An earlier try stopped: ${node.stop.reason}`.slice(0, 2000).toWellFormed())
  if (text) learn(node, text)
  startAfresh(node)
}

function answer(tree: Tree, node: Node, update: Update): void {
  const text = textOf(update, 'the answer')
  if (node.level === 'root') {
    const {question = node.questions.length === 1 ? 1 : undefined} = update
    if (question === undefined) throw badUsage('It is not said which question', 'Give --question N.')
    answerQuestion(node, question, text)
  } else if (node.kind === 'execute') {
    throw refused(`${node.id} asks nothing`, `To close it, run: werk roadmap update close ${node.id} 'OUTCOME'`)
  } else close(tree, node, {status: 'done', by: 'person', outcome: text})
}

function requireUsable(repo: Repo, {action, checks, criteria, fields = {}}: Update): void {
  const setsTerms = [checks, criteria, ...Object.values(fields)].some((each) => each !== undefined)
  if (setsTerms && action !== 'add' && action !== 'edit')
    throw badUsage(`"${action}" does not change the fields of a node`, 'Give those flags to: werk roadmap update edit')
  requirePortable(repo, checks ?? [])
  const globs = [fields.scope, fields.protect, fields.changesTests].flatMap((each) => each ?? []).filter(Boolean)
  const forbidden = globs.find(namesRoadmap) ?? checks?.find(writesRoadmap)
  if (forbidden !== undefined) throw badUsage(`"${forbidden}" ${ROADMAP_IS_OFF_LIMITS}`, 'Leave it out.')
  const bad = globs.find((glob) => globProblem(glob))
  if (bad !== undefined)
    throw badUsage(`The glob "${bad}" ${globProblem(bad)}`, 'Give globs from the root of the repository.')
}

function requireProposed({id, status, proposedCriteria}: Node): void {
  if (status !== 'proposed' && proposedCriteria === undefined)
    throw refused(`Nothing of ${id} waits for approval`, 'To see what does, run: werk roadmap board')
}

function requireApproved(node: Node): void {
  requireOpen(node)
  if (node.status === 'proposed')
    throw refused(`${node.id} waits for approval`, `First run: werk roadmap update approve ${node.id}`)
}

function textOf({action, node, text}: Update, what: string): string {
  if (text?.trim()) return text.trim()
  throw badUsage(`"${action}" needs ${what}`, `Give it in quotes: werk roadmap update ${action} ${node} '…'`)
}
