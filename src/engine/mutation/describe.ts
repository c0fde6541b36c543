// Mutation in words, the same for a terminal, a brief and a pull request.
import {count} from '../words.ts'
import {LANGUAGE_NAMES} from './languages.ts'
import {LESSONS, type Mutant} from './mutant.ts'
import type {Mutation} from './mutate.ts'
import type {Skipped} from './survey.ts'
import {STATUSES} from './trials/status.ts'

const MOST_SURVIVORS_SHOWN = 25

const SKIPS: Readonly<Record<Skipped['why'], string>> = {
  test: 'tests',
  'not-covered': `not in a language that werk mutates (${LANGUAGE_NAMES.join(', ')})`,
  'not-product': 'configuration, generated or vendored code',
  unreadable: 'could not be read',
  'nothing-to-mutate': 'nothing to mutate on these lines',
}

/** "12 mutants: 9 caught, 2 survived, 1 unviable". */
export function describeCounts({mutants}: Pick<Mutation, 'mutants'>): string {
  if (mutants.length === 0) return 'no mutants'
  const counts = STATUSES.flatMap((status) => {
    const {length} = mutants.filter((each) => each.status === status)
    return length === 0 ? [] : `${length} ${status === 'timeout' ? 'timed out' : status}`
  })
  return `${count(mutants.length, 'mutant')}: ${counts.join(', ')}`
}

export function describeSurvivor({file, line, kind}: Mutant): string {
  return `${file}:${line} ${kind}: ${LESSONS[kind]}`
}

/** Each survivor with its diff, up to a number that can be read. */
export function describeSurvivors(mutants: Mutation['mutants']): string {
  const survivors = mutants.filter(({status}) => status === 'survived')
  const shown = survivors.slice(0, MOST_SURVIVORS_SHOWN).flatMap((each) => [describeSurvivor(each), ...diffOf(each)])
  const rest = survivors.length - MOST_SURVIVORS_SHOWN
  return [...shown, ...(rest > 0 ? [`and ${rest} more`] : [])].join('\n')
}

/** The lines of a mutant before and after, as a diff without their common indent. */
export function diffOf({before, after}: Mutant): string[] {
  const indent = /^[ \t]*/.exec(before)?.[0] ?? ''
  const marked = (mark: string, text: string): string[] =>
    text.split('\n').map((line) => `${mark} ${line.startsWith(indent) ? line.slice(indent.length) : line}`)
  return [...marked('-', before), ...marked('+', after)]
}

/** For each reason, the files that were not mutated. */
export function groupSkipped(skipped: readonly Skipped[]): {reason: string; files: string[]}[] {
  return [...Map.groupBy(skipped, ({why}) => why)].map(([why, group]) => ({
    reason: SKIPS[why],
    files: group.map(({file, detail}) => (detail ? `${file} (${detail})` : file)),
  }))
}
