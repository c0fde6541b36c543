import type {Agent} from '../agents/agent.ts'
import {fenced, fillBrief} from '../agents/brief.ts'
import type {Cost, Role, Setback} from '../agents/role.ts'
import {describeReading} from '../checks/finding.ts'
import {patchSections, readablePatch} from '../git/patch.ts'
import type {Revision} from '../git/trees.ts'
import {maskSecrets} from '../secrets.ts'
import type {Slot} from '../slots/pool.ts'
import {clip, lastLines} from '../words.ts'
import {consult} from './consult.ts'
import {type Measurement, type Probe, type Review, reviewSchema} from './records.ts'
import template from './referee.md' with {type: 'text'}
import type {Site} from './site.ts'
import {taskForBrief} from './task.ts'

const REFEREE: Role<Review> = {name: 'referee', access: 'read', answer: reviewSchema}
export const LONGEST_DIFF = 300_000
const LONGEST_EVIDENCE = 2000

export interface Hearing {
  readonly name: string
  readonly agent: Agent
  /** Holds the base. A candidate's own files could otherwise instruct the referee, or be its script. */
  readonly slot: Slot
  readonly base: Revision
  readonly tree: string
  readonly measurement: Measurement
  readonly probe: Probe
  readonly wantedUsd: number
}

export type Heard = Cost & ({readonly review: Review} | {readonly setback: Setback})

/** Has one diff judged blind: the referee gets criteria, diff and measurements, and nothing about who built it. */
export async function referee(site: Site, hearing: Hearing): Promise<Heard> {
  const {name, agent, slot, base, tree} = hearing
  const brief = fillBrief(template, {
    ...taskForBrief(site.task),
    measurements: describeMeasurements(hearing),
    diff: fenced(fitDiff(await readablePatch(site.pool.store, base.tree, tree)), 'diff'),
  })
  const {wantedUsd} = hearing
  const outcome = await consult(site, {name: `${name}.referee`, agent, role: REFEREE, brief, slot, wantedUsd})
  const cost = {usd: outcome.usd, uncounted: outcome.uncounted}
  if ('answer' in outcome) return {...cost, review: tidy(outcome.answer)}
  if (outcome.setback.kind === 'budget') return outcome
  return {...cost, setback: {...outcome.setback, reason: `its referee failed: ${outcome.setback.reason}`}}
}

function describeMeasurements({measurement, probe}: Hearing): string {
  const rows = measurement.results.map((result, at) => {
    const onBase = probe.results[at]
    const before = onBase === undefined ? '' : `, before it: ${describeReading(onBase, onBase.exit)}`
    return `${result.criterion}: ${result.command}\nwith the diff: exit ${result.exit}${before}\n${lastLines(result.tail, 15)}`
  })
  const showsNothing = probe.results.every(({status}) => status === 'passed')
  const warning = showsNothing
    ? '\n\nEvery check passed before the diff too, so only your reading can show the change.'
    : ''
  return fenced(rows.join('\n\n')) + warning
}

/** Cuts the longest files first, so that a lockfile cannot push the code out. */
export function fitDiff(patch: string, most = LONGEST_DIFF): string {
  if (patch.length <= most) return patch
  const sections = patchSections(patch)
  let room = most
  let share = most
  for (const [at, size] of sections
    .map(({length}) => length)
    .sort((a, b) => a - b)
    .entries()) {
    share = Math.floor(room / (sections.length - at))
    if (size > share) break
    room -= size
  }
  const fitted = sections.map((section) =>
    section.length <= share
      ? section
      : `${section.slice(0, share).toWellFormed()}\n[${section.length - share} more characters are not shown]\n`,
  )
  return clip(fitted.join(''), 2 * most)
}

function tidy({verdict, perCriterion, note}: Review): Review {
  const safe = (text: string): string => clip(maskSecrets(text), LONGEST_EVIDENCE)
  return {
    verdict,
    perCriterion: perCriterion.map((row) => ({...row, evidence: safe(row.evidence)})),
    note: note && safe(note),
  }
}
