import type {Point} from 'web-tree-sitter'
import type {EdgeClaim} from '../../contract/edge-claim.ts'
import {contains, type Outline} from './outline.ts'

/** A claim, with the files that its two ends stand for. */
export interface Search extends Pick<EdgeClaim, 'verb' | 'from' | 'to'> {
  readonly sources: readonly string[]
  readonly targets: ReadonlySet<string>
}

/** A place in the code that is the edge, or may be. */
export interface Sighting {
  readonly file: string
  readonly at?: Point
  /** In words, what is there. */
  readonly what: string
  readonly isSure: boolean
}

/** Whether a point lies in the function that the claim starts from, if it names one. */
export function isInScope({from}: Search, outline: Outline | undefined, point: Point): boolean {
  if (from.symbol === undefined) return true
  return outline?.definitions.some((each) => each.name === from.symbol && contains(each, point)) ?? false
}

export function unparsed(file: string): Sighting {
  return {file, what: 'cannot be parsed by werk', isSure: false}
}

export function describeSighting({file, at, what}: Sighting): string {
  return `${file}${at === undefined ? '' : `:${at.row + 1}`} ${what}`
}
