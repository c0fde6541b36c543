// The board, with every doc of the ledger.
import {relative} from 'node:path'
import type {Evidence, Gap, Stage} from '../../ledger/docs.ts'
import {readLedger} from '../../ledger/ledger.ts'
import {gapTarget} from '../../ledger/line.ts'
import {wiresOf} from '../../ledger/stream.ts'
import {oldestFirst} from '../../ledger/wire-status.ts'
import type {Andon} from '../record/open.ts'
import {type Board, readBoard} from './board.ts'
import {byPriority} from './cursor.ts'

export type GapReport = Gap & {readonly isDeferred: boolean; readonly stopsLine: boolean}

/** Its `ledger` is named from the root of the checkout. */
export interface BoardReport extends Board {
  /** Each stage with the wire out of it. */
  readonly stream: readonly (Stage & {readonly wire: string | undefined})[]
  /** In the order in which they are fixed, and deferred ones last. */
  readonly gaps: readonly GapReport[]
  /** Wire by wire, newest first. */
  readonly evidence: readonly Evidence[]
}

export async function boardReportOf(andon: Andon): Promise<BoardReport> {
  const ledger = readLedger(andon.place)
  const board = await readBoard(andon, ledger)
  const wires = wiresOf(ledger.stages)
  const deferred = new Set(board.openGaps.flatMap((gap) => (gap.deferred ? gap.slug : [])))
  const stopping = new Set(board.stops.map(({target}) => target))
  return {
    ...board,
    ledger: relative(ledger.root, ledger.dir),
    stream: ledger.stages.map((stage, at) => ({...stage, wire: wires[at]?.id})),
    gaps: byPriority(ledger.gaps)
      .map((gap) => ({...gap, isDeferred: deferred.has(gap.slug), stopsLine: stopping.has(gapTarget(gap))}))
      .sort((a, b) => Number(a.isDeferred) - Number(b.isDeferred)),
    evidence: [...Map.groupBy(ledger.evidence, ({wire}) => wire).values()].flatMap((docs) =>
      oldestFirst(docs).reverse(),
    ),
  }
}
