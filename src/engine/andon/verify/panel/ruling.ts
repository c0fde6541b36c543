import type {Point} from '../proof.ts'

export type Side = 'defender' | 'challenger'

/** An advocate's claim whose quote is in the tree, and what its command showed. */
export interface Claim {
  /** d1, d2, … for the defender's, and c1, c2, … for the challenger's. */
  readonly id: string
  readonly side: Side
  readonly criterion: string
  readonly text: string
  readonly place: string
  readonly status: 'reproduced' | 'contradicted' | 'unverifiable'
}

export interface Ruling {
  readonly result: 'pass' | 'fail' | 'neither'
  readonly reason: string
}

/**
 * The verdict on one criterion. The adjudicator can withhold a green or a red, but cannot give one that no command
 * supports. By calling a measured objection `irrelevant` it makes the criterion unknown at best.
 */
export function settle(
  claims: readonly Claim[],
  ruling: Ruling | undefined,
  irrelevant: readonly string[],
): Omit<Point, 'claim'> {
  const having = (side: Side, status: Claim['status']): Claim[] =>
    claims.filter((claim) => claim.side === side && claim.status === status)
  const counts = ({id}: Claim): boolean => !irrelevant.includes(id)
  const cite = ({id, side, status, text, place}: Claim): string =>
    `the ${side}'s ${id} was ${status}: ${text} (${place})`
  const [objections, refuted] = [having('challenger', 'reproduced'), having('defender', 'contradicted')]
  const support = having('defender', 'reproduced').find(counts)

  if (ruling === undefined) return {verdict: 'unknown', detail: 'the adjudicator gave no single ruling on it'}
  const ruled = `ruled ${ruling.result}: ${ruling.reason}`
  const fault = objections.find(counts) ?? (ruling.result === 'fail' ? refuted.find(counts) : undefined)
  if (fault !== undefined) return {verdict: 'red', detail: `${cite(fault)}\n${ruled}`}
  if (ruling.result === 'neither') return {verdict: 'unknown', detail: ruled}
  if (ruling.result === 'fail') return {verdict: 'unknown', detail: `no objection was reproduced\n${ruled}`}
  const doubt = objections[0] ?? refuted[0]
  if (doubt !== undefined) return {verdict: 'unknown', detail: `${cite(doubt)}\n${ruled}`}
  if (support === undefined) return {verdict: 'unknown', detail: `no support was reproduced\n${ruled}`}
  return {verdict: 'green', detail: `${cite(support)}\n${ruled}`}
}
