// The board, with the whole tree and how each plan has moved from its proposal.
import {WerkError} from '../../errors.ts'
import type {Repo} from '../../git/repo.ts'
import {compare, type Difference} from '../plans/compare.ts'
import {lastRound, readHandOff} from '../plans/hand-off.ts'
import {proposedPlan} from '../plans/plans.ts'
import {readRecalibration} from '../recalibrate/apply.ts'
import {describeChange} from '../recalibrate/diff.ts'
import type {Link, Node} from '../tree/node.ts'
import {readTree} from '../tree/read.ts'
import {findRecordId} from '../tree/records.ts'
import type {Tree} from '../tree/tree.ts'
import {type Board, readBoard} from './board.ts'

interface RecalibrationReport {
  readonly root: string
  /** The node that called for it, unless it was skipped or its record is gone. */
  readonly node?: string
  readonly summary: string
  readonly changes: readonly string[]
}

export interface RoadmapReport extends Board {
  /** Each before its children. */
  readonly nodes: readonly Node[]
  /** Against the proposals that were accepted, with the ids that the tree has. */
  readonly differences: readonly Difference[]
  /** Oldest first. */
  readonly recalibrations: readonly RecalibrationReport[]
  readonly warnings: readonly string[]
}

export function roadmapReportOf(repo: Repo): RoadmapReport {
  const tree = readTree(repo)
  const warnings: string[] = []
  // One record that is gone or damaged must not hide the tree.
  const unlessUnreadable = <T>(read: () => T[]): T[] => {
    try {
      return read()
    } catch (error) {
      if (!(error instanceof WerkError)) throw error
      warnings.push(`${error.message}, so what changed is not all shown.`)
      return []
    }
  }
  return {
    ...readBoard(repo, tree),
    nodes: tree.inOrder(),
    differences: tree.roots.flatMap((root) => unlessUnreadable(() => differencesOf(repo, tree, root))),
    recalibrations: tree.roots.flatMap(({id, links}) =>
      links
        .filter(({kind}) => kind === 'recalibration')
        .flatMap((link) => unlessUnreadable(() => [recalibrationOf(repo, id, link)])),
    ),
    warnings,
  }
}

function differencesOf(repo: Repo, tree: Tree, root: Node): Difference[] {
  const ref = root.links.find(({kind}) => kind === 'proposal')?.ref
  if (ref === undefined) return []
  const proposed = proposedPlan(ref, lastRound(readHandOff(repo, ref)).proposal)
  const {differences} = compare(proposed, {name: root.id, isAccepted: true, tree, node: root})
  const idOf = (local: string): string =>
    local === '(plan)' ? root.id : (tree.find(`${root.id}.${local}`)?.id ?? local)
  return differences.map((each) => ({...each, id: idOf(each.id)}))
}

function recalibrationOf(repo: Repo, root: string, {ref, label = ''}: Link): RecalibrationReport {
  if (findRecordId(repo, 'recalibration', ref) === undefined) return {root, summary: label, changes: []}
  const {node, summary, changes, learnings} = readRecalibration(repo, ref)
  return {
    root,
    node,
    summary,
    changes: [...changes.map(describeChange), ...learnings.map((each) => `learned: ${each}`)],
  }
}
