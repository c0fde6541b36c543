import type {Limits} from '../../agents/budget.ts'
import {type Design, jobOf, lastWaveOf, type Node} from '../design/design.ts'
import type {DesignRun} from './runs.ts'

// What a design gets that names no budget. The dispatches leave room to build each node again after an edit.
const TRIES_PER_NODE = 3
const USD_PER_DISPATCH = 5
const MINUTES_PER_WAVE = 60

export function limitsOf({design, state}: Pick<DesignRun, 'design' | 'state'>): Limits {
  const planned = plannedDispatches(design.nodes)
  const {
    dispatches = design.budget?.totalDispatches ?? planned * TRIES_PER_NODE,
    usd = design.budget?.usd ?? planned * USD_PER_DISPATCH,
    minutes = design.budget?.wallClockMinutes ?? (lastWaveOf(design) + 1) * MINUTES_PER_WAVE,
  } = state.limits
  return {dispatches, usd, minutes}
}

/** The most dispatches that can be under way at once. */
export function widthOf({nodes}: Design): number {
  const waves = Map.groupBy(nodes, ({wave}) => wave).values()
  const authors = nodes.filter(({script}) => script?.author).length
  return Math.max(1, ...waves.map(plannedDispatches)) + authors
}

function plannedDispatches(nodes: readonly Node[]): number {
  const dispatchesOf = (node: Node): number => {
    const {swarm = 1, script} = node
    if (jobOf(node) === 'write') return swarm > 1 ? 2 * swarm : 1
    return jobOf(node) === 'read' || script?.author ? 1 : 0
  }
  return nodes.reduce((sum, node) => sum + dispatchesOf(node), 0)
}
