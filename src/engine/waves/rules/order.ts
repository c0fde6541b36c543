// The rules for how nodes stand to each other.

import {globProblem, overlappingPairs} from '../../globs.ts'
import {type Graph, graphOf, inDependencyOrder} from '../../graph.ts'
import {type Problem, repeated} from '../../problems.ts'
import {suggestion} from '../../suggest.ts'
import {someOf} from '../../words.ts'
import {fieldsOf} from '../design/design.ts'
import {type Draft, type LinkedNode, placeOf} from './draft.ts'

const MOST_UNKNOWN_NAMED = 100

type Order = Graph<LinkedNode>

export function* orderProblems(draft: Draft): Generator<Problem> {
  const nodes = (draft.nodes ?? []).filter((node): node is LinkedNode => !!node.id && !!node.depends_on)
  const twice = repeated(nodes.map(({id}) => id))
  for (const id of twice) yield {where: 'nodes', message: `the id "${id}" is used twice`}
  if (nodes.some(({id}) => id === '__proto__')) yield {where: 'nodes', message: 'the id "__proto__" is reserved'}
  if (twice.length > 0 || nodes.length !== draft.nodes?.length) return

  const byId = new Map(nodes.map((node) => [node.id, node]))
  const unknown = nodes.flatMap((node) => node.depends_on.filter((id) => !byId.has(id)).map((id) => ({node, id})))
  // A guess compares with every id.
  for (const {node, id} of unknown.slice(0, MOST_UNKNOWN_NAMED)) {
    const message = `it depends on "${id}", which is no node${guess(id, [...byId.keys()])}`
    yield {rule: 'AP-DEPENDS-UNKNOWN', where: placeOf(node), message}
  }
  if (unknown.length > 0) return
  const order = graphOf(nodes)
  if (order.sorted.length < nodes.length) {
    yield {rule: 'AP-DEPENDS-CYCLE', where: 'nodes', message: `they wait for each other: ${cycleIn(byId)}`}
    return
  }
  yield* conditionProblems(nodes, byId)
  yield* humanGateProblems(order)
  if (nodes.some(({wave}) => wave !== undefined)) yield* waveProblems(order, draft)
  yield* agentProblems(nodes)
}

function guess(typed: string, known: readonly string[]): string {
  const hint = suggestion(typed, known)
  return hint === undefined ? '' : `. ${hint}`
}

function cycleIn(byId: ReadonlyMap<string, LinkedNode>): string {
  const {cycle = []} = inDependencyOrder(byId.keys(), (id) => byId.get(id)?.depends_on)
  return [...cycle, cycle[0]].join(' → ')
}

function* conditionProblems(nodes: readonly LinkedNode[], byId: ReadonlyMap<string, LinkedNode>): Generator<Problem> {
  for (const node of nodes) {
    const {when, depends_on} = node
    if (when === undefined) continue
    const where = placeOf(node)
    const fields = fieldsOf(byId.get(when.node) ?? {})
    if (!depends_on.includes(when.node)) yield {where, message: `when: "${when.node}" must be in its depends_on`}
    else if (!fields.includes(when.field))
      yield {where, message: `when: the output of "${when.node}" has no "${when.field}"${guess(when.field, fields)}`}
  }
}

function* humanGateProblems({sorted, descends}: Order): Generator<Problem> {
  for (const gate of sorted.filter(({kind}) => kind === 'human-gate')) {
    const beside = sorted.filter((node) => node !== gate && !descends(node, gate) && !descends(gate, node))
    if (beside.length === 0) continue
    const message = `a human gate cuts the design in two, but these are neither before nor after it: ${idsOf(beside)}`
    yield {rule: 'AP-HUMAN-GATE-INSIDE', where: placeOf(gate), message}
  }
}

function* waveProblems(order: Order, {integration}: Draft): Generator<Problem> {
  const {sorted, descends} = order
  const inWaves = sorted.filter(({wave}) => wave !== undefined)
  const waves = [...Map.groupBy(inWaves, ({wave = 0}) => wave)].sort(([a], [b]) => a - b)
  let previous: LinkedNode | undefined
  for (const [index, [number, members]] of waves.entries()) {
    const where = `wave ${number}`
    if (number !== (waves[index - 1]?.[0] ?? 0) + 1) yield {where, message: 'waves are numbered from 1, without gaps'}
    const rows = members.filter(({kind}) => kind === 'agent')
    const [gate, ...spare] = members.filter(({kind}) => kind === 'merge-gate')
    const loose = gate ? rows.filter((row) => !descends(gate, row)) : []
    if (rows.length === 0 || gate === undefined || spare.length > 0)
      yield {rule: 'AP-WAVE-NO-GATE', where, message: 'a wave needs at least one row, and exactly one merge-gate'}
    if (loose.length > 0)
      yield {rule: 'AP-WAVE-NO-GATE', where, message: `its merge-gate does not depend on ${idsOf(loose)}`}
    for (const row of rows.filter((each) => previous !== undefined && !descends(each, previous)))
      yield {rule: 'AP-WAVE-NO-BASE', where: placeOf(row), message: `it must come after "${previous?.id}"`}
    yield* overlapProblems(rows, order)
    previous = gate
  }

  const followsAWave = (node: LinkedNode): boolean => inWaves.some((member) => descends(node, member))
  for (const node of sorted.filter(({wave, kind}) => wave === undefined && kind !== 'human-gate')) {
    if (previous === undefined || descends(node, previous)) continue
    const where = placeOf(node)
    const message = `a node outside the waves comes before all of them, or after "${previous.id}"`
    if (followsAWave(node)) yield {rule: 'AP-WAVE-ORDER', where, message}
    else if (node.role === 'smoke' || (node.kind === 'agent' && node.where === 'worktree'))
      yield {where, message: `it must be in a wave, or come after "${previous.id}"`}
  }
  const preflight = sorted.find(({id}) => id === integration?.preflight)
  if (integration !== undefined && (preflight?.kind !== 'script' || followsAWave(preflight)))
    yield {where: 'integration.preflight', message: 'must name a script node that comes after no wave'}
}

type Claim = {readonly row: LinkedNode; readonly glob: string}

/** The globs by which two independent rows can match one file, the earlier row's first. `rows` are a sorted wave. */
export function* collisionsIn(rows: readonly LinkedNode[], descends: Order['descends']): Generator<[Claim, Claim]> {
  const claims = rows.flatMap((row, place) =>
    (row.writeScope ?? []).filter((glob) => globProblem(glob) === undefined).map((glob) => ({row, place, glob})),
  )
  for (const [one, other] of overlappingPairs(claims, {ignoreCase: true})) {
    const [earlier, later] = one.place < other.place ? [one, other] : [other, one]
    if (earlier.row !== later.row && !descends(later.row, earlier.row)) yield [earlier, later]
  }
}

/** Names, for each row, one earlier row that it can collide with. */
function* overlapProblems(rows: readonly LinkedNode[], {descends}: Order): Generator<Problem> {
  const reported = new Set<LinkedNode>()
  for (const [rival, {row, glob}] of collisionsIn(rows, descends)) {
    if (reported.has(row)) continue
    reported.add(row)
    const name = [glob, rival.glob].find((each) => !each.includes('/'))
    const why = name === undefined ? '' : `, since "${name}" matches in any folder`
    const message = `"${glob}" and "${rival.glob}" of "${rival.row.id}" can match the same file${why}. Narrow one, or have one row depend on the other`
    yield {rule: 'AP-WAVE-SCOPE-OVERLAP', where: placeOf(row), message}
  }
}

function* agentProblems(nodes: readonly LinkedNode[]): Generator<Problem> {
  const traitsOf = ({role = 'builder', tools, skills}: LinkedNode): string =>
    JSON.stringify([role, tools?.toSorted(), skills?.toSorted()])
  for (const [agentType, [first, ...others]] of Map.groupBy(nodes, (node) => node.agentType)) {
    const other = agentType && first && others.find((node) => traitsOf(node) !== traitsOf(first))
    if (!other) continue
    const message = `it shares the agentType "${agentType}" with "${first.id}", but differs in role, tools or skills`
    yield {rule: 'AP-AGENT-CONFLICT', where: placeOf(other), message}
  }
}

function idsOf(nodes: readonly LinkedNode[]): string {
  return someOf(nodes.map(({id}) => id))
}
