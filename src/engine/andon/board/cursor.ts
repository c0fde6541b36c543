// Where the loop stands. It is never stored: the board and the loop both work it out here.
import type {Gap} from '../../ledger/docs.ts'
import type {Ledger} from '../../ledger/ledger.ts'
import type {Line} from '../../ledger/line.ts'
import {findStage, findWire, wiresOf} from '../../ledger/stream.ts'
import {GAP_KINDS, RADII} from '../../ledger/terms.ts'

export interface Cursor {
  readonly stage: string
  /** The gap of that stage that is fixed next. */
  readonly gap: Gap | undefined
}

/** Undefined once the line has converged. `stale` are the wires whose stages changed after their evidence. */
export function cursorOf(ledger: Ledger, line: Line, stale: ReadonlySet<string>): Cursor | undefined {
  const stage = stageOf(ledger, line, stale)
  if (stage === undefined) return undefined
  return {stage, gap: byPriority(line.gaps.filter((gap) => (gap.stage ?? '') === stage))[0]}
}

export function describeCursor(cursor: Cursor | undefined): string {
  if (cursor === undefined) return 'converged'
  return cursor.gap === undefined ? cursor.stage : `${cursor.stage}::${cursor.gap.slug}`
}

/** On the constraint first; then wire, bug, feature; then the smaller blast radius; then as they are given. */
export function byPriority(gaps: readonly Gap[]): Gap[] {
  const rank = <T>(order: readonly T[], value: T | undefined): number =>
    value === undefined ? order.length : order.indexOf(value)
  return gaps.toSorted(
    (a, b) =>
      Number(b.onConstraint) - Number(a.onConstraint) ||
      rank(GAP_KINDS, a.kind) - rank(GAP_KINDS, b.kind) ||
      rank(RADII, a.radius) - rank(RADII, b.radius),
  )
}

function stageOf({stages, history}: Ledger, line: Line, stale: ReadonlySet<string>): string | undefined {
  const positions = new Map(stages.map(({title}, at) => [title, at]))
  const earliest = (titles: readonly string[]): string | undefined =>
    titles.toSorted((a, b) => (positions.get(a) ?? -1) - (positions.get(b) ?? -1))[0]
  const stoppedBy = (...kinds: readonly string[]): string[] =>
    line.stops.flatMap(({kind, target}) => (kinds.includes(kind) && findWire(stages, target)?.from.title) || [])
  const stagesOf = (gaps: readonly Gap[]): string[] => gaps.map(({stage = ''}) => stage)

  const constraint =
    earliest(stoppedBy('hold', 'reopened')) ?? earliest(stagesOf(line.gaps.filter(({onConstraint}) => onConstraint)))
  const work = constraint ?? earliest([...stagesOf(line.gaps), ...stoppedBy('verdict')])
  if (work !== undefined) return work

  if (history.isConverged)
    return wiresOf(stages).find(({id}) => line.wires.get(id)?.status !== 'green' || stale.has(id))?.from.title
  const [logged = ''] = history.passes.at(-1)?.bullets.next_cursor?.split('::') ?? []
  return (findStage(stages, logged) ?? stages[0])?.title
}
