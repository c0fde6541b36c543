import type {Listing} from '../../engine/evidence/mutate-checkout.ts'
import {describeCounts, describeSurvivor, diffOf, groupSkipped} from '../../engine/mutation/describe.ts'
import type {Mutant} from '../../engine/mutation/mutant.ts'
import type {Mutation, Tried} from '../../engine/mutation/mutate.ts'
import type {Survey} from '../../engine/mutation/survey.ts'
import {count, duration, someOf} from '../../engine/words.ts'
import {absent, bad, good, show, unsure} from '../marks.ts'
import {oneLine, paint, plain} from '../text.ts'

type Leftovers = Pick<Survey, 'equivalent' | 'skipped'>

export function describeProgress({file, line, kind, status}: Tried, done: number, total: number): string {
  return oneLine(`[${done}/${total}] ${status.padEnd(8)} ${file}:${line} ${kind}`)
}

export function renderMutation(mutation: Mutation): string {
  const survivors = mutation.mutants.filter(({status}) => status === 'survived')
  return paragraphs([
    ...survivors.map((mutant) => [
      `${show(bad('survived'))} ${oneLine(describeSurvivor(mutant))}`,
      ...diffLines(mutant),
    ]),
    leftovers(mutation),
    conclusion(mutation),
  ])
}

export function renderListing(listing: Listing): string {
  const {mutants, scope} = listing
  return paragraphs([
    ...mutants.map((mutant) => [oneLine(`${mutant.file}:${mutant.line} ${mutant.kind}`), ...diffLines(mutant)]),
    leftovers(listing),
    [oneLine(`${count(mutants.length, 'mutant')} of ${scope}. None was tried.`)],
  ])
}

function conclusion(mutation: Mutation): string[] {
  const {verdict, scope, skipped, ms} = mutation
  if (verdict === 'nothing-to-mutate') {
    const isTestsOnly = skipped.length > 0 && skipped.every(({why}) => why === 'test')
    return [
      `${show(absent('Nothing to mutate'))} in ${oneLine(scope)}. This says nothing about the tests.`,
      ...(isTestsOnly
        ? ['Only tests changed. To try them, name the source that they cover: werk gate mutate FILE']
        : []),
    ]
  }
  const counts = describeCounts(mutation)
  const where = `(${oneLine(scope)}, ${duration(ms)})`
  if (verdict === 'pass') return [`${show(good(counts))} ${where}`]
  if (verdict === 'unmeasured') {
    const why = mutation.mutants.length > 0 ? 'No mutant compiled' : 'The code could not be read'
    return [`${show(unsure(counts))} ${where}`, `${why}, so this says nothing about the tests.`]
  }
  return [
    `${show(bad(counts))} ${where}`,
    'Add a test that each survivor fails. If one can make no difference, comment its line with "werk-equivalent: the reason".',
  ]
}

function leftovers({equivalent, skipped}: Leftovers): string[] {
  const places = [...new Set(equivalent.map(({file, line}) => `${file}:${line}`))]
  return [
    ...groupSkipped(skipped).map(({reason, files}) => `Not mutated, ${reason}: ${someOf(files)}`),
    ...(places.length > 0 ? [`${count(equivalent.length, 'mutant')} marked as equivalent: ${someOf(places)}`] : []),
  ].map(oneLine)
}

function diffLines(mutant: Mutant): string[] {
  return diffOf(mutant).map((line) => `    ${paint(line.startsWith('-') ? 'red' : 'green', plain(line))}`)
}

function paragraphs(groups: readonly (readonly string[])[]): string {
  return groups
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')
}
