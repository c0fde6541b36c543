// A design as a graph, with how its run stands. A design that the rules reject is drawn too, where it can be.
import {describeAgent} from '../../agents/agent.ts'
import {loadSettings} from '../../config/settings.ts'
import {EXIT, WerkError} from '../../errors.ts'
import type {Repo} from '../../git/repo.ts'
import {type Graph, graphOf} from '../../graph.ts'
import {isBusy, runDir} from '../../plan/record/runs.ts'
import {type Problem, repeated} from '../../problems.ts'
import {hintQuote} from '../../words.ts'
import {type Design, designSchema, type Node, stepsOf, tidied} from '../design/design.ts'
import {type Outline, outlinesOf} from '../design/outline.ts'
import {readSpec} from '../design/read-spec.ts'
import {probeToolchains, type ToolchainProbe} from '../design/toolchains.ts'
import {castOf} from '../record/cast.ts'
import {designRun, latestOf, readState} from '../record/runs.ts'
import {stateSchema} from '../record/state.ts'
import {collisionsIn} from '../rules/order.ts'
import {validateDesign} from '../rules/validate.ts'
import {type DesignView, type NodeView, viewOf} from './view.ts'

const MOST_OVERLAPS = 200

export interface NodeReport extends NodeView, Outline {
  /** What it depends on, less what it reaches through another of those. */
  readonly after: readonly string[]
  readonly runtimes: readonly string[]
  /** Its wave. A node outside the waves is half a wave after the last that it follows. */
  readonly band: number
  /** The longest path to it within its band. */
  readonly layer: number
}

/** Two rows that run side by side, and a glob of each that can match the same file. */
export interface Overlap {
  readonly rows: readonly [string, string]
  readonly globs: readonly [string, string]
}

export interface DesignReport extends DesignView {
  readonly nodes: readonly NodeReport[]
  readonly gates: readonly {readonly id: string; readonly command: string; readonly runtime: string}[]
  readonly offLimits: readonly string[]
  readonly overlaps: readonly Overlap[]
  readonly toolchains: readonly ToolchainProbe[]
  readonly problems: readonly Problem[]
  readonly warnings: readonly Problem[]
}

/** A run's design as it is now, edits included. */
export function designReportOf(repo: Repo, id: string): Promise<DesignReport> {
  const {file, typed} = latestOf(repo, id, readState(runDir(repo, id)) ?? stateSchema.parse({version: 1}))
  return draftReportOf(repo, file, typed)
}

/** The design in a file, with the results of its run if it has one. */
export async function draftReportOf(repo: Repo, file: string, typed = readSpec(file)): Promise<DesignReport> {
  const validation = validateDesign(typed)
  const {problems = [], warnings = []} = {problems: undefined, warnings: undefined, ...validation}
  const compile = `werk plan compile --spec ${hintQuote(file)}`
  const design = 'design' in validation ? validation.design : drawable(typed, problems)
  if (design === undefined) {
    throw new WerkError(`${file} is no design that can be drawn`, {
      code: 'invalid-design',
      reason: problems[0] && `${problems[0].where}: ${problems[0].message}`,
      hint: `To see all that is wrong, run: ${compile}`,
      exit: EXIT.refused,
    })
  }

  const {runId: id} = design
  const dir = runDir(repo, id)
  const stored = readState(dir)
  const state = stored ?? stateSchema.parse({version: 1})
  const run = designRun(repo, design, typed, state)
  const view = viewOf(run, state.status === 'running' && isBusy(run))
  const cast = castOf(loadSettings(repo), state.casting)
  const outlines = outlinesOf(design, (node) => describeAgent(cast.agentOf(node)))
  const graph = graphOf(design.nodes)
  const places = placesIn(graph)
  const toolchains = await probeToolchains(repo, design)
  return {
    ...view,
    file,
    // An edit clears the view's halt, and a person who revises a design still wants to see where it stopped.
    halt: view.halt ?? (view.state !== 'running' && state.halt ? state.halt : null),
    next: problems.length > 0 || stored === undefined ? compile : view.next,
    nodes: view.nodes.map((node, at) => ({...node, ...outlines[at], ...places.get(node.id)}) as NodeReport),
    gates: design.gates ?? [],
    offLimits: design.offLimits,
    overlaps: problems.length === 0 ? [] : overlapsIn(graph).take(MOST_OVERLAPS).toArray(),
    // An unknown runtime has no probe.
    toolchains: toolchains.map((probe) =>
      probe.command ? probe : {name: probe.name, command: '', status: 'not-probed'},
    ),
    problems,
    warnings,
  }
}

/** It has the shape of a design, and its nodes have an order. */
function drawable(typed: unknown, problems: readonly Problem[]): Design | undefined {
  if (problems.some(({where}) => where === 'the file')) return undefined
  const design = designSchema.safeParse(tidied(typed)).data
  if (design === undefined || repeated(design.nodes.map(({id}) => id)).length > 0) return undefined
  return graphOf(design.nodes).sorted.length === design.nodes.length ? design : undefined
}

type Place = Pick<NodeReport, 'after' | 'runtimes' | 'band' | 'layer'>

function placesIn({sorted, descends}: Graph<Node>): Map<string, Place> {
  const byId = new Map(sorted.map((node) => [node.id, node]))
  const places = new Map<string, Place>()
  for (const node of sorted) {
    const parents = [...new Set(node.depends_on)].flatMap((id) => byId.get(id) ?? [])
    const above = parents.flatMap(({id}) => places.get(id) ?? [])
    const band = node.wave ?? Math.floor(Math.max(0, ...above.map((place) => place.band))) + 0.5
    places.set(node.id, {
      after: parents.filter((parent) => !parents.some((other) => descends(other, parent))).map(({id}) => id),
      runtimes: [...new Set(stepsOf(node).map(({runtime}) => runtime))],
      band,
      layer: Math.max(0, ...above.flatMap((place) => (place.band === band ? place.layer + 1 : []))),
    })
  }
  return places
}

/** One for each two rows that can collide. */
function* overlapsIn({sorted, descends}: Graph<Node>): Generator<Overlap> {
  const rows = sorted.filter(({kind, wave}) => kind === 'agent' && wave !== undefined)
  const seen = new Set<string>()
  for (const wave of Map.groupBy(rows, (row) => row.wave).values()) {
    for (const [rival, claim] of collisionsIn(wave, descends)) {
      const ids = [rival.row.id, claim.row.id] as const
      if (!seen.has(ids.join(' '))) yield {rows: ids, globs: [rival.glob, claim.glob]}
      seen.add(ids.join(' '))
    }
  }
}
